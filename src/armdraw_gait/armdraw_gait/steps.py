"""The steps whose load no plate measured, and whose moments are therefore unknown."""

import numpy as np
from scipy import ndimage

from armdraw_gait.sampling import runs
from armdraw_gait.trial import Trial

_STILL = 0.25  # m/s
_SLOWEST_SWING = 0.6  # m/s


def unmeasured_steps(trial: Trial, weight: float) -> np.ndarray:
    """Return the frames, (n,), of the steps that were not wholly and alone on the plates.

    A step lasts from one swing's fast part to the next, so it includes the landing and the push.

    Args:
        trial: With smoothed markers.
        weight: The body's, N.
    """
    velocity = np.gradient([trial.points["mt5"], trial.points["ankle"]], trial.step, axis=1)
    if trial.stance.any():  # On a treadmill, the ground moves.
        velocity -= np.median(velocity[0, trial.stance], axis=0)
    speeds = np.linalg.norm(velocity, axis=2)
    slower = speeds.min(axis=0)
    nearby_swing = ndimage.maximum_filter1d(slower, round(1 / trial.step))
    rests_unloaded = (speeds[0] < _STILL) & ~trial.stance
    upward, unknown = trial.force[:, 1], np.zeros(len(slower), dtype=bool)
    for start, end in runs(slower < np.maximum(0.6 * nearby_swing, _SLOWEST_SWING)):
        step = slice(start, end)
        rest, shared = (mask[step].sum() * trial.step for mask in (rests_unloaded, trial.shared))
        if not trial.stance[step].any():
            unknown[step] = rest > 0
            continue
        is_whole = start > 0 and end < len(upward)
        is_partly_on = is_whole and upward[step].max() < 0.6 * weight < 0.7 * upward.max()
        unknown[step] = rest >= 0.1 or shared >= 0.05 or is_partly_on
    return unknown
