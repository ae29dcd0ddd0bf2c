"""The watchdog's policy: it stops the arm when the node that commands it cannot.

Left alone, the driver would follow a dead scheme's goal to its end, keep its target while a person
moves the arm, and repeat a dead torque node's last torque for ever.
"""

from collections.abc import Callable

from armdraw_common.errors import RunFailure
from armdraw_core.robot_status import RobotStatus
from armdraw_core.stepper import Stepper, Task
from armdraw_core.supervisor import Activity, Role, Supervisor
from armdraw_schemes.driver.controllers import Controllers
from armdraw_schemes.driver.driver_port import ManagerPort


class Watchdog:
    """Acts only while armdraw moves the arm, so it leaves other users' goals alone.

    Args:
        alarm: Tells every node, and any other listener, why the arm was stopped.
    """

    def __init__(
        self,
        manager: ManagerPort,
        supervisor: Supervisor,
        stepper: Stepper,
        alarm: Callable[[str], None],
    ) -> None:
        self._manager, self._supervisor, self._stepper = manager, supervisor, stepper
        self._alarm = alarm
        self.status = RobotStatus(self.halt)
        self._controllers = Controllers(manager, stepper, self.status)
        self._guarding = self._under_torque = False
        self._told = ""
        self._release: Task[None] | None = None

    @property
    def busy(self) -> bool:
        """Whether it guards a motion, or is still stopping one."""
        return self._guarding or not (self._release is None or self._release.done)

    def halt(self, _cause: str = "") -> None:
        """Cancel the motion's goals, as on a robot's stop or an alarm. The scheme does the rest."""
        if self._guarding:
            self._manager.cancel_goals()

    def tick(self) -> None:
        """Stop the arm if the supervisor has lost a node, and tell the scheme whether we guard."""
        supervisor = self._supervisor
        scheme, cause = supervisor.activity(Role.SCHEME), supervisor.cause
        if self._under_torque and supervisor.gone(Role.TORQUE):
            self._manager.send_zero_torque()  # This acts sooner than any switch of controllers.
        self._under_torque = supervisor.activity(Role.TORQUE) is Activity.MOVING
        if cause and cause != self._told:
            self.halt()
            self._alarm(cause)
        self._told = cause
        if self._guarding and scheme is Activity.GONE:
            self._manager.cancel_goals()
            self._release = self._stepper.start(self._release_controllers())
        if scheme is Activity.MOVING and not self.busy:
            self._controllers.adopt()
            self._stepper.start(self._controllers.look())  # To learn whose goals to cancel.
            self._guarding = True
        self._guarding &= scheme is Activity.MOVING
        supervisor.tell(Activity.MOVING if self.busy else Activity.IDLE)

    async def _release_controllers(self) -> None:
        try:
            await self._controllers.release()
        except RunFailure as failure:
            self._alarm(str(failure))
