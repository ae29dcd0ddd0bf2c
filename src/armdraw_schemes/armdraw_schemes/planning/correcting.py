"""A checked plan with a learnt correction added to its commands, which are then checked too."""

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_core import correction
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning import check
from armdraw_schemes.planning.joint_plan import JointPlan
from armdraw_schemes.planning.lead import Correction

LEARN_ANEW = "Learn it anew, with a lower --speed or --accel."


def with_correction(cell: Cell, plan: JointPlan, offsets: Array) -> JointPlan:
    """Add the tip's ``offsets`` to a plan's commands, or refuse them. The plan's joints stay."""
    times = correction.sample_times(plan.path.duration)
    if offsets.shape != (len(times), 3) or len(times) < 3:
        raise Refusal(
            f"The correction has {len(offsets)} samples, and this path takes {len(times)}. It was "
            "learnt for another path, or with another force sensor. Learn it anew."
        )
    if not np.isfinite(offsets).all() or offsets[[0, -1]].any():
        raise Refusal("A correction must be finite, and zero at both ends of its path.")
    q, rates, _ = plan.joints.sample(times)
    tips = cell.pen_pose(q)[:, :3, 3]
    try:
        most = correction.furthest(cell, tips)
        why = f"it is over {1000 * most:.0f} mm from the plan"
        check.require(np.linalg.norm(offsets, axis=1) <= most, times, lambda _: why, LEARN_ANEW)
        turns = cell.joint_rates(q, offsets)
        turns += cell.joint_rates(q + turns, tips + offsets - cell.pen_pose(q + turns)[:, :3, 3])
        delay = np.clip(
            np.vdot(turns, rates) / (np.vdot(rates, rates) + 1e-12), 0, correction.LONGEST_LEAD
        )
        corrected = plan.corrected_by(Correction(correction.through(turns), float(delay)))
        command = corrected.corrected_joints().between(0.0, plan.path.duration)
        check.check_joints(cell, command)
        _check_tip(cell, command)
        check.check_commands(cell, corrected.commands)
    except check.Fault as fault:
        raise Refusal(f"The corrected command is refused. {fault.on(plan.path)}") from None
    return corrected


def _check_tip(cell: Cell, command: Spline) -> None:
    """Even an arm that obeyed at once must keep off singularities, and within the cell's bounds."""
    for times in check.samples(command):
        q, rates, _ = command.sample(times)
        check.check_branch(cell, times, q)
        poses, jacobians = cell.pen_pose_and_jacobian(q)
        why = f"the tip goes over {1000 * cell.max_depth():g} mm into the paper"
        shallow = cell.height_of(poses[:, :3, 3]) >= -cell.max_depth()
        check.require(shallow, times, check.saying(why), LEARN_ANEW)
        if (cap := cell.safety.speed_cap) is not None:
            speeds = np.linalg.norm(np.einsum("nij,nj->ni", jacobians[:, :3], rates), axis=1)
            why = f"the tip is faster than the cell's speed cap of {1000 * cap:g} mm/s"
            check.require(speeds < check.ROUNDING * cap, times, check.saying(why), LEARN_ANEW)
