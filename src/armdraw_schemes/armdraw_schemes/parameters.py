"""The parameters of the scheme's node and of the watchdog's."""

from pydantic import NonNegativeFloat

from armdraw_core.parameters import CellParameters, NodeParameters
from armdraw_ros import names


class WatchdogParameters(NodeParameters):
    """``trajectory_controller`` names the driver's, if that is not the usual one."""

    trajectory_controller: str = ""


class SchemeParameters(CellParameters, WatchdogParameters):
    """A streaming scheme's node also takes each gain of its law as a parameter.

    Attributes:
        driver_wait_s: How long a goal waits for the robot to be ready.
        experiment: A simulated arm may stray far from its plan.
        untuned: Ignore the cell's tuning.
        steady_readings: The robot's sensors have no noise, so equal readings are not frozen ones.
        force: A streaming scheme holds the pen on the paper with this force, N, unless it is 0.
        wrench: The force sensor's topic, or empty if no sensor can feel the paper.
        by_key: A streaming scheme lowers the pen at each stroke until /touch is called.
        plays_itself: The robot's program first starts by itself, with nobody pressing Play.
    """

    driver_wait_s: NonNegativeFloat = 6.0
    experiment: bool = False
    untuned: bool = False
    steady_readings: bool = False
    force: NonNegativeFloat = 0.0
    wrench: str = names.WRENCH
    by_key: bool = False
    plays_itself: bool = False

    @property
    def feels(self) -> bool:
        """Whether the pen finds the sheet's height as it goes."""
        return bool(self.force or self.by_key)
