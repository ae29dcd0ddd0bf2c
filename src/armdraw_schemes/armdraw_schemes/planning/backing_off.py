"""The way off the paper, or off an obstacle, for an arm that has stopped short."""

import dataclasses

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning import check, moves
from armdraw_schemes.planning.joint_plan import JointPlan

BACK = 0.01
"""The least that the tip backs off, m."""

GAP = 1.1
"""The time between a stop and its back-off on the plan's clock, s. A commander starts 1 s early."""


def backing_off(cell: Cell, plan: JointPlan, q: Array, time: float) -> JointPlan:
    """Return the plan for an arm that has left ``plan`` at ``time``, s, and rests at ``q``, rad.

    Over the sheet the pen rises along its normal, and in the approach it goes back the way it
    came. With no room for that, the arm stays where it is.
    """
    joints = Spline(np.array([0.0, 0.1]), np.array([q, q]), np.zeros((2, len(q))))
    try:
        if way := _rise(cell, q) if time > 0 else _retrace(cell, plan, q, time):
            check.check_joints(cell, way)
            joints = way
    except check.Fault:
        pass
    reached = float(plan.path_time(time))
    joints = dataclasses.replace(joints, times=joints.times + max(time, reached) + GAP)
    return JointPlan(plan.path, joints, joints, braking_from=reached, braking_time=1e-9)


def _rise(cell: Cell, q: Array) -> Spline | None:
    height = float(cell.height_of(cell.pen_pose(q)[:3, 3]))
    return moves.rise(cell, q, max(moves.CLEAR_HEIGHT, height + BACK))


def _retrace(cell: Cell, plan: JointPlan, q: Array, time: float) -> Spline:
    earlier = plan.joints.sample(np.linspace(time, plan.joints.times[0], 500))[0]
    gaps = np.linalg.norm(cell.pen_pose(earlier)[:, :3, 3] - cell.pen_pose(q)[:3, 3], axis=1)
    behind = np.arange(len(gaps)) > gaps.argmin()
    far = np.append(np.flatnonzero(behind & (gaps > BACK)), len(gaps) - 1)
    return moves.joint_move(cell, q, earlier[far[0]])
