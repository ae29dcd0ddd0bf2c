"""Follow joint trajectories as the UR driver's controllers do: clock, tolerances and results."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_controllers.joint_trajectory import JointTrajectory, at_rest
from armdraw_model.arrays import Array

PATH_TOLERANCE = 0.2
GOAL_TOLERANCE = 0.1
"""The driver's defaults for each joint, rad."""

REMOVED = -1.0
"""As a goal's tolerance, this lifts the default. Zero keeps it."""

FEEDBACK_PERIOD = 0.05
"""The time between two messages of a trajectory controller's feedback, s."""

_NANOSECOND = 1e-9


class Code(IntEnum):
    """The error codes that the driver returns."""

    SUCCESSFUL = 0
    INVALID_GOAL = -1
    PATH_TOLERANCE_VIOLATED = -4
    GOAL_TOLERANCE_VIOLATED = -5


class GoalEnd(NamedTuple):
    """How a goal ended. A cancelled one has the code of success, and an ``aborted`` one may."""

    code: Code
    text: str = ""
    cancelled: bool = False
    aborted: bool = False


CANCELLED = GoalEnd(Code.SUCCESSFUL, cancelled=True)


class JointTolerance(NamedTuple):
    """What a goal asks for one joint. With position commands, only ``position`` has an effect."""

    name: str
    position: float
    velocity: float = 0.0
    acceleration: float = 0.0


class Tolerances(NamedTuple):
    """Errors allowed on the way and at the end, (dof,), rad, and the time to get within, s."""

    path: Array
    goal: Array
    goal_time: float


def resolve_tolerances(
    joint_names: Sequence[str],
    path: Sequence[JointTolerance] = (),
    goal: Sequence[JointTolerance] = (),
    goal_time: float = 0.0,
) -> Tolerances:
    """Lay a goal's tolerances over the defaults. One that is invalid is a ``Refusal``."""

    def resolved(asked: float, default: float) -> float:
        if asked < 0 and asked != REMOVED:
            raise Refusal(f"A tolerance is positive, 0 for the default or -1 for none: {asked}.")
        return math.inf if asked == REMOVED else asked or default

    def per_joint(tolerances: Sequence[JointTolerance], default: float) -> Array:
        limits = dict.fromkeys(joint_names, default)
        for name, *asked in tolerances:
            if name not in limits:
                raise Refusal(f"A tolerance names the unknown joint {name}.")
            limits[str(name)], _, _ = (resolved(float(value), default) for value in asked)
        return np.array(list(limits.values()))

    return Tolerances(
        per_joint(path, PATH_TOLERANCE),
        per_joint(goal, GOAL_TOLERANCE),
        resolved(goal_time, math.inf),
    )


@dataclass
class Goal:
    """A trajectory that starts at ``stamp``, s on the robot's clock, or at once if that is 0.

    ``asked`` has the goal tolerances as they were given, with no defaults.
    """

    trajectory: JointTrajectory
    tolerances: Tolerances
    stamp: float = 0.0
    on_end: Callable[[GoalEnd], None] = lambda outcome: None
    asked: Sequence[JointTolerance] = ()


class Progress(NamedTuple):
    """One cycle of a goal: its stamp and its time along the trajectory, s, and the joints."""

    stamp: float
    elapsed: float
    desired: Array
    q: Array
    v: Array


class Follower:
    """One trajectory controller. Call ``update`` every ``period``, s, while it is ``active``.

    Attributes:
        goal: The running goal, or None while it holds a position.
        progress: That goal's last cycle, or None before its first.
    """

    def __init__(self, joint_names: Sequence[str], period: float) -> None:
        self.joint_names = tuple(joint_names)
        self.period = period
        self.active = False
        self.goal: Goal | None = None
        self.progress: Progress | None = None
        self._held: Array | None = None
        self._elapsed = self._tightest = 0.0
        self._next = np.zeros((3, len(joint_names)))

    @property
    def moving(self) -> bool:
        """Whether a goal has some of its trajectory left."""
        if self.goal is None:
            return False
        return self.progress is None or self.progress.elapsed < self.goal.trajectory.duration

    def check(self, goal: Goal, now: float) -> None:
        """Refuse a goal that cannot start at ``now``, s."""
        if not self.active:
            raise Refusal("The controller is not active.")
        if goal.stamp and goal.stamp + goal.trajectory.duration < now:
            raise Refusal("The trajectory ends in the past. Give it a later stamp, or zero.")

    def start(self, goal: Goal) -> None:
        """Follow a goal from the next cycle on, in place of any other."""
        self.hold(GoalEnd(Code.INVALID_GOAL, "A new goal took this one's place."))
        self.goal = goal

    def hold(self, outcome: GoalEnd | None) -> None:
        """Hold the position that is measured next. Any goal ends, with ``outcome`` if given."""
        goal, self.goal, self.progress, self._held = self.goal, None, None, None
        if goal and outcome:
            goal.on_end(outcome)

    def update(self, now: float, q: Array, v: Array, scaling: float = 1.0) -> tuple[Array, Array]:
        """Take the state measured at ``now``, s, and return the reference now and next cycle.

        Each is (3, dof): positions, velocities and accelerations, slowed by ``scaling``, 0 to 1.
        """
        if self.goal:
            self._judge(self.goal, now, q, v)
        if self.goal is None:
            if self._held is None:
                self._held = at_rest(q)
            return self._held, self._held
        desired = self._next
        self._elapsed += self.period * scaling
        self._next = self.goal.trajectory.sample(self._elapsed)
        if scaling == 1.0:
            return desired, self._next
        slowed = np.array([[1.0], [scaling], [scaling**2]])
        return slowed * desired, slowed * self._next

    def _judge(self, goal: Goal, now: float, q: Array, v: Array) -> None:
        first = self.progress is None
        if first:
            self._elapsed = now - goal.stamp if goal.stamp else 0.0
            self._tightest = float(goal.tolerances.path.min())
            goal.trajectory.approach_from(self._elapsed, q, v)
            self._next = goal.trajectory.sample(self._elapsed)
        self.progress = Progress(now, self._elapsed, self._next, q, v)
        overtime = self._elapsed - goal.trajectory.duration
        ended = overtime > -_NANOSECOND
        if not ended and math.dist(self._next[0].tolist(), q.tolist()) < self._tightest:
            return
        error = np.abs(self._next[0] - q)
        if (first or not ended) and (error > goal.tolerances.path).any():
            text = f"{self._worst(error, goal.tolerances.path)} the path tolerance."
            self.hold(GoalEnd(Code.PATH_TOLERANCE_VIOLATED, text))
        elif ended and not (error > goal.tolerances.goal).any():
            self.hold(GoalEnd(Code.SUCCESSFUL, "The goal was reached."))
            self._held = goal.trajectory.sample(math.inf)
        elif overtime > goal.tolerances.goal_time:
            text = f"{self._worst(error, goal.tolerances.goal)} the goal tolerance."
            self.hold(GoalEnd(Code.GOAL_TOLERANCE_VIOLATED, text))

    def _worst(self, error: Array, tolerance: Array) -> str:
        joint = int(np.argmax(error / tolerance))
        return f"{self.joint_names[joint]} is {error[joint]:.3g} rad off, which is past"
