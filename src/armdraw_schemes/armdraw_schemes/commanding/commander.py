"""What sets the schemes apart: how a checked plan becomes the arm's commands."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from armdraw_core.driver_timing import STREAMING_TIMEOUT
from armdraw_core.pen_path import PenPath
from armdraw_core.stepper import Stepper
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.guard import Bounds
from armdraw_schemes.planning.joint_plan import JointPlan, make_plan
from armdraw_schemes.planning.landings import careful_speed

CONNECTING = 10.0
"""How long a controller may take to connect, or to answer a goal, s."""


class Commander(ABC):
    """Commands the joints for ``Motion``, which does all the checking and watching.

    Attributes:
        plan: The motion that ``follow`` was given, or what has become of it.
        clock: Where on that plan the arm should have been at the newest joint state, s.
        planning_time: The processor time that the plan took to make and check, s.
        sends_torque: Whether the robot must take torque commands.
        notices: What the user should know before the arm moves.
        reaction: How long the arm goes on after ``stop_short`` is called, s.
        timeout: How long the robot waits for a late driver meanwhile, s.
        trace_step: If the arm keeps to its plan through a stall, how often to say where that
            went meanwhile, s. Else 0.
    """

    plan: JointPlan
    reaction = 0.03
    timeout, trace_step = STREAMING_TIMEOUT, 0.0
    sends_torque = False
    notices: tuple[str, ...] = ()

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        self.robot, self._stepper = robot, stepper
        self.bounds = Bounds.of(robot.cell, robot.parameters)
        self.clock, self.planning_time = 0.0, 0.0

    @property
    def landing_speed(self) -> float:
        """How fast the pen may come down where the sheet's height is not known, m/s."""
        return careful_speed(self.reaction + self.robot.sensor.latency)

    @property
    def lifted(self) -> bool:
        """Whether the pen is off the paper on purpose, whatever the plan says."""
        return False

    @abstractmethod
    def controllers(self) -> Sequence[str]:
        """Name the driver's controllers that must be active."""

    def remarks(self, plan: JointPlan) -> tuple[str, ...]:
        """Return ``notices``, and what the user should know of this plan or of its end."""
        return self.notices

    async def prepare(self) -> None:  # noqa: B027  Most commanders need nothing.
        """Load what the driver lacks, or raise ``Refusal``. This moves nothing."""

    @classmethod
    def checked_plan(cls, cell: Cell, path: PenPath, start: Array, real: bool) -> JointPlan:
        """Make a plan as ``make_plan`` does, and refuse one that this commander cannot follow."""
        return make_plan(cell, path, start, real)

    @abstractmethod
    async def take_control(self) -> None:
        """Activate the controllers, or raise ``Refusal``."""

    @abstractmethod
    async def follow(self, plan: JointPlan) -> None:
        """Move until the plan's end, or until ``brake`` has ended it. Raise on failure."""

    @abstractmethod
    def brake(self) -> None:
        """Have ``follow`` slow down along the line, and lift the pen."""

    @abstractmethod
    def on_state(self, elapsed: float) -> float:
        """Move ``clock`` on to a new joint state. Return the time spent on the arm's command, s."""

    def touch(self) -> bool:
        """Take a person's word that the pen touches the paper. False if none was asked for."""
        return False

    def stop_short(self) -> None:
        """Halt, and hold the arm where it is now. ``follow`` may then be called again."""
        self.halt()

    @abstractmethod
    def halt(self) -> None:
        """Stop commanding at once."""
