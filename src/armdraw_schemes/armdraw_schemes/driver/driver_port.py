"""What the scheme and the watchdog can ask of the driver. A node does it by ROS messages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from armdraw_controllers.following import GoalEnd
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array

ANSWERING = 3.0
"""How long the controller manager may take to answer, s."""

GOAL_TIME = 2.0
"""How long after a goal's last point the arm may take to get there, s."""


class Listed(NamedTuple):
    """A loaded controller. What it reads and commands is known only once it is configured.

    Attributes:
        state: ``unconfigured``, ``inactive`` or ``active``.
        moves_joints: It commands joints of the arm. A gripper's controller does not.
        follows: The joints of a trajectory controller, if they are not exactly the arm's.
        fits: It is a trajectory controller of the arm's joints, and of no others.
        carries: It is one that commands torques, so the arm may fall without it.
    """

    state: str
    moves_joints: bool
    reads_slider: bool = False
    follows: tuple[str, ...] = ()
    fits: bool = False
    carries: bool = False


def commanding(listed: Mapping[str, Listed]) -> list[str]:
    """Name the active controllers that command the arm's joints."""
    return [name for name, each in listed.items() if each.moves_joints and each.state == "active"]


def keeping_targets(listed: Mapping[str, Listed]) -> list[str]:
    """Name the controllers to release: each would pull a jogged arm back, and none holds it up."""
    return [name for name in commanding(listed) if not listed[name].carries]


class ManagerPort(Protocol):
    """The controller manager. A request that gets no answer has failed."""

    @property
    def reachable(self) -> bool:
        """Whether its services are there."""

    async def controllers(self) -> dict[str, Listed] | None:
        """List the loaded controllers."""

    async def switch(self, on: Sequence[str], off: Sequence[str], strict: bool) -> bool:
        """Activate some controllers and deactivate others, in one cycle."""

    async def change(self, step: Literal["load", "configure", "unload"], name: str) -> bool:
        """Take a controller that is not active through a step of its life cycle."""

    def cancel_goals(self) -> None:
        """Cancel every trajectory goal, whoever sent it."""

    def send_zero_torque(self) -> None:
        """Have the effort controller leave the arm to the robot's gravity compensation."""


@dataclass
class TrajectoryGoal:
    """A goal for a trajectory controller. The port fills in ``accepted`` and ``outcome``.

    Attributes:
        joints: The motion, rad.
        lead: The time from the goal's start to the motion's first knot, s.
        stamp: The goal's start on the robot's clock, s. With 0 it starts when it arrives.
        path_tolerances: (dof,), rad.
        goal_tolerance: For every joint, rad.
        on_feedback: Gets the feedback's stamp, the time into the goal, s, and the command.
        goal_speed: How fast a joint may still turn at the end, rad/s. 0 is the default.
        withdrawn: If this is set when the goal is accepted, the port cancels it.
    """

    joints: Spline
    lead: float
    stamp: float
    path_tolerances: Array
    goal_tolerance: float
    on_feedback: Callable[[float, float, Array], None] = lambda *feedback: None
    goal_speed: float = 0.0
    withdrawn: bool = False
    accepted: bool | None = None
    outcome: GoalEnd | None = None


class DriverPort(ManagerPort, Protocol):
    """The controller manager, the controllers' inputs, and the torque node.

    Attributes:
        law_status: The newest status of a C++ torque law in the driver.
    """

    law_status: str

    async def define(self, name: str, plugin: str, parameters: Mapping[str, Any]) -> bool:
        """Tell the manager a controller's name, type and parameters. True if it took them."""

    def find_other_arm(self, description: str) -> str:
        """Say why the arm is not the one simulation that it should be. Empty if it is."""

    def identified(self) -> bool:
        """Tell whether every publisher of joint states is known by name yet."""

    async def software_version(self) -> tuple[int, int] | None:
        """Ask for the major and minor version of the robot's software."""

    async def tcp_axes(self) -> Array | None:
        """Ask for the rotation (3, 3) in ``base`` of the TCP that is set on the pendant."""

    def listens(self, controller: str) -> bool:
        """Tell whether a controller's action, or its topic of commands, is connected."""

    def send_goal(self, controller: str, goal: TrajectoryGoal) -> None:
        """Send a trajectory controller a goal, in the place of the one that runs."""

    async def set_slider(self, fraction: float) -> bool:
        """Move the robot's speed slider, from 0.01 to 1."""

    def send_positions(self, q: Array) -> None:
        """Command the forward position controller, (dof,), rad."""

    async def engage_torque(self) -> tuple[bool, str]:
        """Ask the torque node to start. A failure with no message means "not yet"."""

    async def hold_simulation(self) -> bool:
        """Stop a fast simulation's clock, so that a goal takes no time to arrive. True if it is."""

    def resume_simulation(self) -> None:
        """Let a fast simulation run on."""
