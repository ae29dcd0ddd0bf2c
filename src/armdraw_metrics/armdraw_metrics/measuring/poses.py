"""The errors of the pen's whole pose: of its orientation, and of a tip that leaves the paper."""

import numpy as np

from armdraw_metrics.measuring.lines import Indices, fraction_along
from armdraw_metrics.storage.run import Run
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.description import joint_origins


def planned_and_measured(run: Run, rows: Indices) -> tuple[Array, Array]:
    """Return the pen's poses in ``base`` by the plan's joints and the measured, each (n, 4, 4)."""
    [pen] = joint_origins(run.urdf, ["tool0-pen_tip"])
    planned, measured = (
        run.arm.fk(run.trace.stack([joint + suffix for joint in run.arm.joint_names], rows)) @ pen
        for suffix in ("_ref", "")
    )
    return planned, measured


def orientation_errors(run: Run, rows: Indices) -> Array:
    """Return the angle from the planned orientation to the measured one, (n,), rad.

    Where the arm lets its pen spin freely, that is the angle between the pen's two axes.
    """
    planned, measured = (poses[:, :3, :3] for poses in planned_and_measured(run, rows))
    turn = planned.swapaxes(1, 2) @ measured
    if run.arm.spin_is_free:
        return np.arctan2(np.hypot(turn[:, 0, 2], turn[:, 1, 2]), turn[:, 2, 2])
    return np.linalg.norm(se3.so3_log(turn), axis=1)


def distances_in_space(run: Run, rows: Indices) -> Array:
    """Return how far the measured tip is from the planned tip's path over all ``rows``, (n,), m."""
    from scipy.spatial import KDTree

    plan, tips = (poses[:, :3, 3] for poses in planned_and_measured(run, rows))
    nearest = KDTree(plan).query(tips)[1] if len(rows) else rows
    segments = np.column_stack([nearest, np.maximum(nearest - 1, 0)])
    offsets, steps = (
        tips[:, None] - plan[segments],
        np.diff(plan, axis=0, append=plan[-1:])[segments],
    )
    offsets -= fraction_along(offsets, steps)[..., None] * steps
    return np.linalg.norm(offsets, axis=2).min(axis=1)


def max_and_rms(sizes: Array) -> dict[str, float] | None:
    """Sum up some errors, if there are any."""
    if not len(sizes):
        return None
    return {"max": float(sizes.max()), "rms": float(np.sqrt(np.mean(sizes**2)))}
