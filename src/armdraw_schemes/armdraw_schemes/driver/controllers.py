"""Takes the driver's controllers for one motion, and releases them after it.

An active controller keeps a target. If a person moves the arm while the robot is paused, Play
sends the arm back to that target at full speed. So between motions no controller is active.
"""

from collections.abc import Mapping, Sequence

from armdraw_common.errors import Refusal, RunFailure
from armdraw_core import names
from armdraw_core.robot_status import RobotStatus
from armdraw_core.stepper import Stepper, Task
from armdraw_schemes.driver.driver_port import Listed, ManagerPort, commanding, keeping_targets

RELEASING = 4.0
"""How long a release is tried for, s."""

STOP_NEWS = 0.1
"""How long the news that the program has stopped may take to reach us, s."""


def find_trajectory(listed: Mapping[str, Listed], given: str = "", last: str = "") -> str:
    """Name the trajectory controller of the arm's joints, or refuse.

    Args:
        given: The user's choice, if any.
        last: The one that was last seen active, which a release has deactivated since.
    """
    scaled = names.TRAJECTORY_CONTROLLERS[0]
    usual = [n for n in names.TRAJECTORY_CONTROLLERS if n in listed and not listed[n].follows]
    fitting = [n for n in listed if listed[n].fits and n != names.TORQUE_TRAJECTORY_CONTROLLER]
    active = [name for name in fitting if listed[name].state == "active"]
    if given:
        found = [given] * (given in listed and not listed[given].follows)
    elif scaled in usual:
        found = [scaled]
    else:
        found = active or [last] * (last in fitting) or usual or fitting
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            f"{' and '.join(found)} could each move the arm. Name one with --trajectory-controller."
        )
    others = "".join(
        f"{name} commands {', '.join(each.follows)}. "
        for name, each in listed.items()
        if each.follows and given in ("", name)
    )
    if others:
        raise Refusal(
            f"No trajectory controller commands exactly the arm's joints. {others}Give the arm a "
            "joint_trajectory_controller of its own, without a gripper's joints."
        )
    missing = f"{given} is not" if given else "No trajectory controller is"
    raise Refusal(
        f"{missing} loaded. Name it with --trajectory-controller. "
        f"Loaded: {', '.join(listed) or 'none'}."
    )


class Controllers:
    """The driver's controllers.

    Args:
        trajectory: The trajectory controller's name. If it is empty, one is found.

    Attributes:
        listed: The loaded controllers, as ``look`` last found them.
        trajectory: The one of them to send goals to, or empty.
        why_no_trajectory: If it is empty, the cause and the fix.
    """

    def __init__(
        self, manager: ManagerPort, stepper: Stepper, status: RobotStatus, trajectory: str = ""
    ) -> None:
        self._manager, self._stepper, self._status = manager, stepper, status
        self._given, self._last = trajectory, ""
        self.listed: dict[str, Listed] = {}
        self.trajectory = self.why_no_trajectory = ""
        self._held: set[str] = set()
        self._stops_before = status.program_stops
        self._switch: Task[bool] | None = None

    @property
    def active(self) -> list[str]:
        """The active controllers that are to be released."""
        return keeping_targets(self.listed)

    @property
    def holding(self) -> bool:
        """Whether a controller has been taken and not released."""
        return bool(self._held)

    async def look(self) -> bool:
        """Ask which controllers are loaded, and tell whether the manager has answered."""
        listed = await self._manager.controllers()
        if listed is None:
            return False
        self.listed = listed
        try:
            self.trajectory = find_trajectory(listed, self._given, self._last)
            self.why_no_trajectory = ""
        except Refusal as refusal:
            self.trajectory, self.why_no_trajectory = "", str(refusal)
        if self.trajectory in commanding(listed):
            self._last = self.trajectory
        return True

    def adopt(self) -> None:
        """Start counting the program's stops. Call this just before a controller is activated."""
        self._stops_before = self._status.program_stops

    async def configure(self, wanted: Sequence[str]) -> None:
        """Configure those of ``wanted`` that an earlier release left unconfigured."""
        await self.look()
        for name in wanted:
            if name in self.listed and self.listed[name].state == "unconfigured":
                await self._manager.change("configure", name)
                await self.look()

    async def take(self, wanted: Sequence[str]) -> bool:
        """Make ``wanted`` the only active controllers. Each starts at the measured joints."""
        self.adopt()
        await self.configure(wanted)
        self._held.update(wanted)
        on = [name for name in wanted if name not in commanding(self.listed)]
        off = [name for name in commanding(self.listed) if name not in wanted]
        if not on and not off:
            return True
        # The switch is a task of its own, so that a release can wait for it if we are cancelled.
        self._switch = switch = self._stepper.start(self._manager.switch(on, off, strict=True))
        await self._stepper.until(lambda: switch.done)
        return bool(switch.result)

    async def release(self) -> None:
        """Leave no controller active that commands joints, nor any that Play would bring back.

        Raises:
            RunFailure: A controller may still be active.
        """
        attempt = self._stepper.start(self._release())
        try:
            if await self._stepper.until(lambda: attempt.done, RELEASING):
                return
        finally:
            attempt.cancel()
        still = " and ".join(self.active or sorted(self._held)) or "A controller"
        raise RunFailure(
            f"{still} could not be deactivated, and may keep its target. Do not move the arm by "
            "hand until you have restarted the driver."
        )

    async def _release(self) -> None:
        await self._stepper.until(lambda: self._switch is None or self._switch.done)
        await self._deactivate()
        if self._held:
            await self._stepper.sleep(STOP_NEWS)
        if self._status.program_stops > self._stops_before:
            for name in sorted(self._held):
                await self._reload(name)
        self._held.clear()
        self.adopt()

    async def _deactivate(self) -> None:
        while not await self.look() or self.active:
            self._held.update(self.active)
            await self._manager.switch([], self.active, strict=False)

    async def _reload(self, name: str) -> None:
        """Load a controller afresh, and leave it unconfigured.

        When the program stops, the driver's controller stopper notes what is active, and at the
        next Play it activates that again. It cannot activate an unconfigured controller.
        """
        while name in self.listed and not await self._manager.change("unload", name):
            await self._deactivate()
        await self._manager.change("load", name)
