"""The robot's modes, program and speed scaling: the reasons for which the arm cannot move."""

from collections.abc import Callable

START_PROGRAM = (
    "Start the External Control program: press Play on the teach pendant, or see "
    "docs/lab-ur5.md for Remote Control and headless mode."
)
PROGRAM_STOPPED = f"The robot's program has stopped. {START_PROGRAM}"
PAUSED = "The robot's speed scaling is zero: it is paused, or its slider is down."

SAFE_MODES = ("normal", "reduced")


class RobotStatus:
    """What the driver has said of the robot. Modes are named in lower case, with spaces.

    Args:
        on_stop: Is called with the cause whenever the robot stops.

    Attributes:
        program_running: None until the driver says. It says nothing before the first Play.
        program_stops: How often the program has stopped.
        has_played: Whether the robot has yet been seen to play.
        scaling: The speed scaling, 0 to 1. It is 1 until ``scaling_known``.
    """

    def __init__(self, on_stop: Callable[[str], None] = lambda cause: None) -> None:
        self._on_stop = on_stop
        self._stops = dict.fromkeys(("safety", "robot", "program"), "")
        self.program_running: bool | None = None
        self.program_stops, self.has_played = 0, False
        self.scaling, self.scaling_known = 1.0, False

    @property
    def stop(self) -> str:
        """Why the robot has stopped, with what to do; empty if it has not."""
        return next(filter(None, self._stops.values()), "")

    @property
    def paused(self) -> bool:
        """Whether the robot follows no command now, so that a person may jog it."""
        return self.scaling <= 0

    def hear_safety_mode(self, mode: str) -> None:
        """Take the safety mode."""
        cause = f"The robot is in {mode}. Clear it on the teach pendant."
        self._note("safety", mode in SAFE_MODES, cause)

    def hear_robot_mode(self, mode: str) -> None:
        """Take the robot's mode."""
        cause = f"The robot's mode is {mode}. Power it on and release its brakes."
        self._note("robot", mode == "running", cause)

    def hear_program(self, running: bool) -> None:
        """Take whether the External Control program runs."""
        self.program_running = running
        self.program_stops += not running
        self._note("program", running, PROGRAM_STOPPED)

    def hear_scaling(self, percent: float) -> None:
        """Take the speed scaling, 0 to 100. Mock hardware may give NaN, which is ignored."""
        if percent >= 0:
            self.scaling, self.scaling_known = min(percent / 100, 1.0), True
            self.has_played |= bool(self.program_running and percent)

    def _note(self, source: str, fine: bool, cause: str) -> None:
        self._stops[source] = "" if fine else cause
        if not fine:
            self._on_stop(self.stop)
