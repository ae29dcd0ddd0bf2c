"""From a file of markers and a file of forces to one checked trial."""

from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.anthropometry import SEGMENTS
from armdraw_gait.axes import find_axes, plane
from armdraw_gait.ground import ground_load
from armdraw_gait.landmarks import REQUIRED, Landmarks
from armdraw_gait.markers import Markers
from armdraw_gait.options import GaitOptions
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
    notices = [*leg.notices, *_check_posture(points, forward, up)]
    if not is_seen.all():
        notices.append(
            f"All of the leg's markers are in view only from {time[0]:.3f} s to {time[-1]:.3f} s. "
            "The rest is left out."
        )

    foot = np.array([points["ankle"], points["mt5"]])
    force_forward, force_up = options.force_axes or (forward, up)
    load = ground_load(forces, time, foot, (force_forward, force_up), options)
    both = ~np.isnan(load.moment)
    _check_duration(both)
    if not both.all():
        notices.append(
            f"The forces cover only {time[both][0]:.3f} s to {time[both][-1]:.3f} s of the "
            "markers' time. The rest is left out."
        )
    sagittal = {name: point[both, :2] for name, point in points.items()}
    return Trial(
        time[both],
        sagittal,
        load.force[both],
        load.moment[both],
        load.floor,
        (*notices, *load.notices),
        leg.side,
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


def _check_posture(points: dict[str, Array], forward: str, up: str) -> list[str]:
    """Refuse a leg that is not upright, and say what is unusual about its axes."""
    hip, knee, ankle = (points[name][:, 1].mean() for name in ("hip", "knee", "ankle"))
    if not hip > knee > ankle:
        raise Refusal(
            f"With {up} as up, the knee is not between the hip above and the ankle below. "
            "Check the markers' names and --up."
        )
    notices = (
        [] if (forward, up) == ("x", "y") else [f"The subject faces {forward}, and {up} is up."]
    )
    ahead, _, aside = np.ptp(points["ankle"], axis=0)
    if aside > max(0.35 * ahead, 0.1):
        notices.append(
            f"The foot moves {aside:.2f} m sideways and {ahead:.2f} m along {forward}, so this "
            "plane is not the plane of walking. Check --forward."
        )
    return notices
