"""The options of the scheme's node and of the watchdog's."""

from pydantic import NonNegativeFloat

from armdraw_common.options import Need, option
from armdraw_controllers.parameters import TorqueOptions
from armdraw_core import names
from armdraw_core.parameters import Playback, TargetOptions


def under(scheme: str) -> Need:
    """Say that an option is for one scheme."""
    return Need(f"--scheme {scheme}", lambda options, _: options.scheme == scheme)


PLAYABLE = Need(
    "--scheme ik, with no --controller or --trajectory-controller, and not on mock hardware",
    lambda options, _: options.playback != "robot" or options.robot_can_play,
)


class WatchdogOptions(TargetOptions):
    """Whose goals are to be cancelled."""

    trajectory_controller: str = option(
        "",
        "The driver's trajectory controller. Default: the one for the arm's joints.",
        inherited_by=["resume"],
    )


class WatchdogParameters(WatchdogOptions):
    """The watchdog's node is also told the arm's ``joints``, in JSON. With none, it takes any."""

    joints: str = "[]"


class SchemeOptions(TorqueOptions, WatchdogOptions):
    """How a pen path becomes the arm's commands."""

    scheme: str = option(
        "ik",
        "How the pen's path becomes joint commands: ik, resolved-rate, jacobian-transpose, or your "
        "own, as file.py:Class.",
    )
    playback: Playback | None = option(
        None,
        "ik: who plays the plan. The robot draws on through a computer's stalls. Default: robot "
        "where armdraw starts the driver without real-time priority, else computer.",
        needs=PLAYABLE,
    )
    force: float | None = option(
        None,
        "resolved-rate: hold the pen on the paper with this force.",
        unit="N",
        ge=1,
        le=50,
        needs=under("resolved-rate"),
    )
    untuned: bool = option(
        False, "Ignore the cell file's tuning.", needs=Need("a --cell", lambda o, _: o.cell)
    )
    steady_readings: bool = option(
        False,
        "The robot's readings have no noise, as URSim's. Never take them for frozen.",
        needs=Need("--target robot or virtual", lambda options, _: options.real),
        inherited_by=["resume"],
    )

    @property
    def robot_can_play(self) -> bool:
        """Whether the robot could play the plan itself, as nothing else has to keep time."""
        own_loop = self.controller == "servo" and self.target.has_dynamics
        return self.scheme == "ik" and own_loop and not self.trajectory_controller


class SchemeParameters(SchemeOptions):
    """The scheme's node also takes these, and each gain of a streaming law that is one number.

    Attributes:
        driver_wait_s: How long a goal waits for the robot to be ready.
        driver_is_ours: The graph starts the driver or the plant, so the user need not.
        experiment: A simulated arm may stray far from its plan.
        wrench: The force sensor's topic, or empty if no sensor can feel the paper.
        by_key: A streaming scheme lowers the pen at each stroke until /touch is called.
        plays_itself: The robot's program first starts by itself, with nobody pressing Play.
    """

    driver_wait_s: NonNegativeFloat = 6.0
    driver_is_ours: bool = False
    experiment: bool = False
    wrench: str = names.WRENCH
    by_key: bool = False
    plays_itself: bool = False

    @property
    def feels(self) -> bool:
        """Whether the pen finds the sheet's height as it goes."""
        return bool(self.force or self.by_key)
