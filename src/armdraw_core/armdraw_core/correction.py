"""A learnt correction: what is added to a pen path's command, and how far that command may go.

It is the tip's offset in the ``paper`` frame, (n, 3), m, at each of the path's ``sample_times``.
Offsets of the tip, unlike those of the joints, hold on the paper as they did in the air.
"""

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

STEP = 0.008
"""The time between two samples, s."""

AIR_HEIGHT = 0.02
"""How much higher a rehearsal runs, m."""

PLAN_ACCEL_SHARE, PLAN_CAP_SHARE = 0.28, 0.65
"""How much of the joints' acceleration limits, and of the speed cap, a plan to be learnt may use.

A servo that lags and rings keeps to a plan only if its command is quicker than that plan, and the
command must keep to the limits too.
"""

LONGEST_LEAD = 0.15
"""How far a command may run ahead of its plan, s."""


def sample_times(duration: float) -> Array:
    """Return the times, s, of the samples along a path of some ``duration``."""
    return STEP * np.arange(int(duration / STEP + 1e-6) + 1, dtype=np.float64)


def through(samples: Array) -> Spline:
    """Return the smoothest curve through samples (n, d) that starts and ends at rest."""
    from scipy.interpolate import CubicSpline

    times = STEP * np.arange(len(samples), dtype=np.float64)
    return Spline(times, samples, CubicSpline(times, samples, bc_type="clamped")(times, 1))


def furthest(cell: Cell, tips: Array) -> float:
    """Return the longest offset that is allowed on a path with these samples, (n, 3), m."""
    fastest = np.linalg.norm(np.diff(tips, axis=0), axis=1).max(initial=0) / STEP
    return cell.safety.max_path_error + LONGEST_LEAD * float(fastest)
