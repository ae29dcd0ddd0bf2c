"""The errors of the pen's whole pose: of its orientation, and of a tip that leaves the paper."""

import numpy as np

from armdraw_metrics.measuring.lines import Flags, Indices, Lines, fraction_along
from armdraw_metrics.storage.run import PEN, Run
from armdraw_metrics.storage.summary import COMPLETE
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import UPRIGHT
from armdraw_model.chain import Chain
from armdraw_model.description import joint_origins

TURN_SAMPLES = 256
"""A stroke's turn is taken as straight between so many of its orientations."""

LATEST, ARRIVED = 0.3, 1e-5
"""A tip has so long after the plan, s, to come this near to a stroke's end, m."""


def planned_and_measured(run: Run, rows: Indices) -> tuple[Array, Array]:
    """Return the pen's poses in ``paper`` by the plan's joints and the measured, each (n, 4, 4)."""
    arm, (pen, paper) = run.arm, joint_origins(run.urdf, ["tool0-pen_tip", "base-paper"])
    # Only robot.urdf has a listed arm's calibration. An arm from a file was read from there.
    origins = joint_origins(run.urdf, arm.joint_names) if arm.name in CATALOG else arm.origins
    chain, joints = Chain(origins, arm.tool_in_link @ pen), arm.joint_names
    planned, measured = (
        se3.inverse(paper) @ chain.pose(run.trace.stack([name + end for name in joints], rows))
        for end in ("_ref", "")
    )
    return planned, measured


def over_strokes(run: Run) -> Flags:
    """Mark the rows in which the plan draws, and those in which a late tip still nears an end."""
    rows, times, tips = run.flags("plan_pen_down"), run.trace["time_s"], run.trace.stack(PEN[:2])
    lifts = 1 + np.flatnonzero(rows[:-1] & ~rows[1:] & run.flags("has_ref")[1:])
    if not len(lifts):
        return rows
    ends = planned_and_measured(run, lifts)[0][:, :2, 3]
    for lift, stop, end in zip(
        lifts, np.searchsorted(times, times[lifts] + LATEST), ends, strict=True
    ):
        gaps = np.linalg.norm(tips[lift - 1 : stop] - end, axis=1)
        nearing = (
            (np.diff(gaps) < 0) & (gaps[:-1] > ARRIVED) & ~np.append(rows[lift + 1 : stop], True)
        )
        rows[lift : lift + nearing.argmin()] = True
    return rows


def orientation_errors(run: Run, rows: Indices) -> Array:
    """Return the angle from the orientation that was asked for to the measured one, (n,), rad.

    Where the pen may spin freely, that is the angle between the pen's two axes.
    """
    wanted, measured = (_axes(run, poses[:, :3, :3]) for poses in planned_and_measured(run, rows))
    if run.strokes:
        wanted = _asked_axes(run, wanted)
    # An angle θ moves a unit vector by 2 sin(θ/2), and a rotation matrix by √2 times that.
    chords = np.linalg.norm(measured - wanted, axis=1) / (1 if _spin_is_free(run) else 2**0.5)
    return 2 * np.arcsin(np.minimum(chords / 2, 1))


def _spin_is_free(run: Run) -> bool:
    """An arm that lets its pen spin still follows a pose's yaw, if it has the joints for that."""
    return run.arm.spin_is_free and not (run.summary.get("rotations") and run.arm.matched_rows == 6)


def _axes(run: Run, rotations: Array) -> Array:
    """Flatten those of the pen's axes that count: (n, 3, 3) to (n, 3) or (n, 9)."""
    return rotations[:, :, 2] if _spin_is_free(run) else rotations.reshape(-1, 9)


def _asked_axes(run: Run, planned: Array) -> Array:
    """Return what the drawing asks for where the plan has these axes.

    That is an upright pen, unless the drawing has poses. It then sets the two ends and the way
    between them, and leaves the pace of the turn to the plan.
    """
    rotations = run.summary.get("rotations")
    if not rotations or 2 not in run.arm.task_rows:
        return _axes(run, UPRIGHT[None])
    ends = np.reshape(rotations, (-1, 2, 3))
    turns = np.linspace(ends[:, 0], ends[:, 1], TURN_SAMPLES, axis=1).reshape(-1, 3)
    way = _axes(run, se3.so3_exp(turns) @ UPRIGHT)
    asked = _nearest_on(Lines(way, np.arange(len(way)) % TURN_SAMPLES == 0), planned)
    asked[0] = way[0]
    if run.summary["status"] in COMPLETE:
        asked[-1] = way[-1]
    return asked


def distances_in_space(run: Run, rows: Indices, drawn: Flags) -> Array:
    """Return how far the tip is from the plan's path over ``rows``, in those ``drawn``, m."""
    if not drawn[rows].any():
        return np.empty(0)
    plan, tips = (poses[:, :3, 3] for poses in planned_and_measured(run, rows))
    if run.summary.get("feels_for_paper"):  # Under the sheet, it is the pen's spring that gives.
        plan[:, 2], tips[:, 2] = plan[:, 2].clip(0), tips[:, 2].clip(0)
    tips = tips[drawn[rows]]
    return np.linalg.norm(tips - _nearest_on(Lines(plan, rows == rows[0]), tips), axis=1)


def _nearest_on(lines: Lines, points: Array) -> Array:
    """Return the place on finely divided lines that is nearest to each of ``points``, (n, d)."""
    from scipy.spatial import KDTree

    vertex = KDTree(lines.points).query(points)[1]
    segments = np.column_stack([vertex, np.maximum(vertex - 1, 0)])
    starts, steps = lines.points[segments], lines.steps()[segments]
    places = starts + fraction_along(points[:, None] - starts, steps)[..., None] * steps
    nearer = np.linalg.norm(places - points[:, None], axis=2).argmin(axis=1)
    return places[np.arange(len(points)), nearer]


def max_and_rms(sizes: Array) -> dict[str, float] | None:
    """Sum up some errors, if there are any."""
    if not len(sizes):
        return None
    return {"max": float(sizes.max()), "rms": float(np.sqrt(np.mean(sizes**2)))}
