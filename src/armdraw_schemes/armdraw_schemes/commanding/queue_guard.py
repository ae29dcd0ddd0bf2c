"""Keep a paused robot's queued points from moving the arm at Play.

The driver sends nothing to a paused robot, so a cancel reaches it only some time after Play. Until
then the robot would head for its next point, from wherever a person has jogged the arm. The speed
slider does reach a paused robot. With that at 1%, the arm has not moved when the cancel comes.
"""

from armdraw_core.stepper import Stepper, Task
from armdraw_schemes.driver.robot_view import RobotView

LOWEST = 0.01
"""The slider's lowest setting."""

DELIVERY = 0.5
"""How long a cancel may take to reach a robot whose program plays, s."""

LOWERED = (
    "armdraw has put the speed slider at 1%, as the robot still holds points of the motion. "
    "Raise it only after Play, or after Stop."
)


class QueueGuard:
    """Lowers the slider while a paused robot holds points, and puts it back afterwards.

    Attributes:
        lowered: Whether the slider is down for that reason.
    """

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        self._robot, self._stepper = robot, stepper
        self.lowered = False
        self._task: Task[None] | None = None
        self._slider = self._scaling = self._steady_for = 0.0

    @property
    def busy(self) -> bool:
        """Whether the robot may still hold cancelled points."""
        return not (self._task is None or self._task.done)

    def watch(self, elapsed: float) -> None:
        """Learn the slider's setting: the speed scaling, whenever that is on no ramp."""
        scaling = self._robot.scaling
        self._steady_for = self._steady_for + elapsed if scaling == self._scaling else 0.0
        self._scaling = scaling
        if not self.busy and scaling and (self._steady_for > DELIVERY / 2 or not self._slider):
            self._slider = scaling

    def cancelled(self) -> None:
        """Guard the points of a goal that has just been cancelled."""
        if not self.busy:
            self._task = self._stepper.start(self._guard())

    def _suspended(self) -> bool:
        return self._robot.halted and bool(self._robot.status.program_running)

    def _raised(self) -> bool:
        return self._robot.scaling > 1.5 * LOWEST

    async def _guard(self) -> None:
        robot = self._robot
        while await self._stepper.until(self._suspended, DELIVERY):
            self.lowered = True
            while self._suspended() and not await robot.port.set_slider(LOWEST):
                await self._stepper.sleep(0.1)
            if await self._stepper.until(lambda: not self._suspended(), DELIVERY):
                # The robot may not have been paused, but had its slider at zero. Leave it low.
                await self._stepper.until(lambda: self._raised() or robot.status.stop)
                self.lowered = False
            await self._stepper.until(lambda: not self._suspended())
        if self.lowered and not self._raised():
            await robot.port.set_slider(max(self._slider, LOWEST))
        self.lowered = False
