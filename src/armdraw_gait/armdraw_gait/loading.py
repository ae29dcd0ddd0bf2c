"""From a file of markers and a file of forces to one checked trial."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from armdraw_common.errors import Refusal
from armdraw_gait.anthropometry import SEGMENTS
from armdraw_gait.axes import find_axes, heading, plane
from armdraw_gait.ground import ground_load
from armdraw_gait.landmarks import REQUIRED, Landmarks
from armdraw_gait.markers import Markers
from armdraw_gait.options import GaitOptions
from armdraw_gait.sampling import time_span
from armdraw_gait.trial import Trial
from armdraw_model.arrays import Array

FEWEST_FRAMES = 10
HUMAN_LENGTHS = {"foot": (0.03, 0.35), "shank": (0.12, 0.7), "thigh": (0.12, 0.7)}
"""The shortest and longest of each segment, m, from a toddler's to the tallest adult's."""


def load_trial(markers: Path, forces: Path, options: GaitOptions | None = None) -> Trial:
    """Read markers and forces, which may share a file, onto the markers' frames.

    The trial is turned so that the subject faces +x.
    """
    options = options or GaitOptions()
    static = Markers(options.static) if options.static else None
    leg = Landmarks(Markers(markers), static, options)
    is_seen = ~np.isnan(sum(leg.points[name].sum(axis=1) for name in REQUIRED))
    _check_duration(is_seen)
    time, points = leg.time[is_seen], {name: p[is_seen] for name, p in leg.points.items()}
    _check_lengths(time, points, markers)

    forward, up = find_axes(points, options.forward, options.up)
    points = {name: point @ plane(forward, up).T for name, point in points.items()}
    angle = 0.0 if options.forward else heading(points)
    turn = Rotation.from_rotvec([0.0, angle, 0.0]).as_matrix()
    points = {name: point @ turn.T for name, point in points.items()}
    _check_posture(time, points, forward, up)
    notices = list(leg.notices)
    if (forward, up) != ("x", "y") or angle:
        aside = f"{np.degrees(abs(angle)):.0f}° to the {'right' if angle > 0 else 'left'} of "
        notices.append(f"The subject faces {aside * bool(angle)}{forward}, and {up} is up.")
    if not is_seen.all():
        seen = time_span(time)
        notices.append(f"All of the leg's markers are in view only {seen}. The rest is left out.")

    foot = np.array([points["ankle"], points["mt5"]])
    force_forward, force_up = options.force_axes or (forward, up)
    load = ground_load(forces, time, foot, (force_forward, force_up), turn, options)
    both = ~np.isnan(load.wrench[:, 2])
    _check_duration(both)
    if not both.all():
        span = time_span(time[both]).removeprefix("from ")
        notices.append(f"The forces cover only {span} of the markers' time. The rest is left out.")
    sagittal = {name: point[both, :2] for name, point in points.items()}
    wrench, floor, shared = load.wrench[both], load.floor[both], load.shared[both]
    notices += load.notices
    return Trial(
        time[both], sagittal, wrench[:, :2], wrench[:, 2], floor, shared, tuple(notices), leg.side
    )


def _check_duration(is_used: np.ndarray) -> None:
    if is_used.sum() < FEWEST_FRAMES:
        raise Refusal(
            f"Only {is_used.sum()} frames have both markers and forces. "
            f"Give at least {FEWEST_FRAMES}, with both files on one clock."
        )


def _check_lengths(time: Array, points: dict[str, Array], path: Path) -> None:
    for name, (proximal, distal) in reversed(SEGMENTS.items()):
        lengths = np.linalg.norm(points[distal] - points[proximal], axis=1)
        usual, (shortest, longest) = float(np.median(lengths)), HUMAN_LENGTHS[name]
        segment = f"{path}: the {name}, from {proximal} to {distal},"
        if not shortest <= usual <= longest:
            raise Refusal(
                f"{segment} has an impossible length of {usual:.3g} m ({shortest} to {longest} m "
                f"is human). Check the markers' names, and their unit, as in {proximal}_x_mm."
            )
        worst = np.abs(lengths - usual).argmax()
        if abs(lengths[worst] - usual) > max(0.3 * usual, 0.06):
            raise Refusal(
                f"{segment} has a length of {usual:.3g} m, but of {lengths[worst]:.3g} m at "
                f"{time[worst]:.3f} s. Correct the markers there, or empty their cells."
            )


def _check_posture(time: Array, points: dict[str, Array], forward: str, up: str) -> None:
    """Refuse a leg that is not upright, or that is not seen from its side."""
    hip, knee, ankle = (points[name][:, 1].mean() for name in ("hip", "knee", "ankle"))
    if not hip > knee > ankle:
        raise Refusal(
            f"With {up} as up, the knee is not between the hip above and the ankle below. "
            "Check the markers' names and --up."
        )
    if abs(heading(points)) > np.pi / 4:
        raise Refusal(f"The leg swings across {forward}, and not along it. Leave out --forward.")
    shank, foot = (points[name] - points["ankle"] for name in ("knee", "mt5"))
    is_turned = np.cross(foot, shank)[:, 2] < 0
    if is_turned.sum() * (time[1] - time[0]) > 0.5:
        raise Refusal(
            f"The foot points away from {forward} {time_span(time[is_turned], 2)}. Check "
            "--forward, or choose one way of the walk with --from and --to."
        )
