"""A plan as goals for a robot that plays them itself, and where on the plan that robot is.

The robot corrects its position at each point, so the points must be much further apart than its
joints trail their targets. A goal cannot be replaced or extended, so each runs from rest to rest.
"""

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning import check, moves
from armdraw_schemes.planning.joint_plan import JointPlan

SPACING = 0.04
"""The time between two points, s. The driver passes on five in that time, so they queue up."""

DWELL = 0.5
"""How long the arm stands at a goal's first point, s. That outlasts a stall before the second."""

TAIL = 0.24
"""How long it stands at the last, s, so that even a late driver finds it at rest."""

SHORTEST, LONGEST = 15.0, 30.0
"""How much of a long plan one goal holds, s. A robot plays that out even if armdraw is killed."""

ON_PAPER, IN_AIR = 6e-5, 3e-4
"""How far the robot's interpolation may take the tip from the checked plan, m."""

PACES = 0.85 ** np.arange(16)
"""The shares of the plan's pace that are tried in turn."""

HORIZON = np.arange(0, 2.0, 0.008)
"""Where the arm is looked for, s past its last known place. No plan rests for that long."""

AHEAD = 0.05
"""Where a plan passes the same joints again, each radian of the way there counts as this miss."""


def next_goal(cell: Cell, plan: JointPlan, since: float) -> tuple[Spline, float]:
    """Return the goal for an arm that rests on a plan at ``since``, s, and where it ends, s."""
    joints = plan.joints
    until = _next_rest(cell, joints, since)
    motion = joints.between(since, until)
    if since > joints.times[0]:
        duration = plan.limits(cell).restart(since)
        motion = moves.speed_up(motion, since, duration, motion.values[0])
    if until < joints.duration:
        duration = plan.limits(cell).arrive(until)
        motion = moves.brake(motion, motion.times[0], until - duration / 2, duration)
    return thinned(cell, motion), until


def _next_rest(cell: Cell, joints: Spline, since: float) -> float:
    """Choose where a goal ends: where the pen is highest or, within one stroke, slowest."""
    if joints.duration <= since + LONGEST:
        return joints.duration
    times = np.arange(since + SHORTEST, min(since + LONGEST, joints.duration - 3.0), 0.016)
    q, rates, _ = joints.sample(times)
    heights = cell.height_of(cell.pen_pose(q)[:, :3, 3])
    return float(times[np.argmax(heights - 1e-3 * np.linalg.norm(rates, axis=1))])


def thinned(cell: Cell, motion: Spline) -> Spline:
    """Put points ``SPACING`` apart on a motion, and slow it if they would not keep to its line."""
    for pace in PACES:
        span = motion.duration - motion.times[0]
        times = SPACING * np.arange(np.ceil(span / (pace * SPACING)) + 1)
        values, rates, _ = motion.sample(motion.times[0] + pace * times)
        rates[[0, -1]] = 0
        points = Spline(times, values, pace * rates)
        if _is_faithful(cell, points, motion, pace):
            return points.then(Spline(np.array([0, TAIL]), values[[-1, -1]], rates[[-1, -1]]))
    raise RunFailure("The robot cannot be given points that are this close. Lower --accel.")


def _is_faithful(cell: Cell, points: Spline, motion: Spline, pace: float) -> bool:
    times = np.arange(0, points.duration, SPACING / 4)
    played = cell.pen_pose(points.sample(times)[0])[:, :3, 3]
    planned = cell.pen_pose(motion.sample(motion.times[0] + pace * times)[0])[:, :3, 3]
    allowed = np.where(cell.height_of(planned) < INK_HEIGHT / 2, ON_PAPER, IN_AIR)
    if (np.linalg.norm(played - planned, axis=1) > allowed).any():
        return False
    try:
        check.check_joints(cell, points)
    except check.Fault:
        return False
    return True


def locate(joints: Spline, since: float, q: Array) -> tuple[float, Array]:
    """Find an arm at ``q`` on a motion, at or after ``since``, s.

    Returns:
        The time, s, and by how much each joint misses the motion there, (dof,), rad.
    """
    values = joints.sample(since + HORIZON)[0]
    steps, offsets = np.diff(values, axis=0), q - values[:-1]
    lengths = np.linalg.norm(steps, axis=1)
    along = np.clip((offsets * steps).sum(axis=1) / (lengths**2 + 1e-24), 0, 1)
    misses = offsets - along[:, None] * steps
    way = np.cumsum(lengths) - (1 - along) * lengths
    best = int(np.argmin(np.linalg.norm(misses, axis=1) + AHEAD * way))
    return since + float(HORIZON[best] + along[best] * HORIZON[1]), misses[best]
