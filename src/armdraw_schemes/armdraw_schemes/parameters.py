"""The parameters of the scheme's node and of the watchdog's."""

from pydantic import NonNegativeFloat

from armdraw_core.parameters import CellParameters, NodeParameters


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
        plays_itself: The robot's program first starts by itself, with nobody pressing Play.
    """

    driver_wait_s: NonNegativeFloat = 6.0
    experiment: bool = False
    untuned: bool = False
    steady_readings: bool = False
    plays_itself: bool = False
