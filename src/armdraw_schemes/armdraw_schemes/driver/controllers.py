"""Takes the driver's controllers for one motion, and releases them after it.

An active controller keeps a target. If a person moves the arm while the robot is paused, Play
sends the arm back to that target at full speed. So between motions no controller is active.
"""

from collections.abc import Sequence

from armdraw_common.errors import RunFailure
from armdraw_core import names
from armdraw_core.robot_status import RobotStatus
from armdraw_core.stepper import Stepper, Task
from armdraw_schemes.driver.driver_port import Listed, ManagerPort, keeping_targets

RELEASING = 4.0
"""How long a release is tried for, s."""

STOP_NEWS = 0.1
"""How long the news that the program has stopped may take to reach us, s."""


class Controllers:
    """The driver's controllers.

    Args:
        trajectory: The trajectory controller's name. If it is empty, the driver's usual one.

    Attributes:
        listed: The loaded controllers, as ``look`` last found them.
    """

    def __init__(
        self, manager: ManagerPort, stepper: Stepper, status: RobotStatus, trajectory: str = ""
    ) -> None:
        self._manager, self._stepper, self._status = manager, stepper, status
        self._candidates = (trajectory,) if trajectory else names.TRAJECTORY_CONTROLLERS
        self.listed: dict[str, Listed] = {}
        self._held: set[str] = set()
        self._stops_before = status.program_stops
        self._switch: Task[bool] | None = None

    @property
    def trajectory(self) -> str:
        """The trajectory controller to use, or empty if none is loaded."""
        return next((name for name in self._candidates if name in self.listed), "")

    @property
    def active(self) -> list[str]:
        """The active controllers that command joints."""
        return keeping_targets(self.listed)

    @property
    def holding(self) -> bool:
        """Whether a controller has been taken and not released."""
        return bool(self._held)

    async def look(self) -> bool:
        """Ask which controllers are loaded, and tell whether the manager has answered."""
        listed = await self._manager.controllers()
        self.listed = self.listed if listed is None else listed
        return listed is not None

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
        on = [name for name in wanted if name not in self.active]
        off = [name for name in self.active if name not in wanted]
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
