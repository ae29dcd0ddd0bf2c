"""The moves before, between and after the strokes: straight up, over, and straight down."""

import numpy as np

from armdraw_model.arrays import Array
from armdraw_trajectories.timing.polylines import Polylines, norm

TRAVEL_SPEED = 0.2
TRAVEL_ACCEL = 1.5
"""The tip's limits while it does not ink, m/s and m/s²."""

REST_HEIGHT = 0.02
"""Where the path starts and ends, m above the paper."""

UPRIGHT_HEIGHT = 0.003
UPRIGHT_ACCEL = 0.5
"""Below this height, m, the tip moves only up or down, and this acceleration, m/s², is enough.

It brings the tip to the arch at the arch's own speed. More would be a jolt that gains nothing.
"""

ARCH_RADII = (0.001, 0.002)
"""How much higher it travels, m, on a short and on a long move: the radius of the arch."""

GENTLE_HEIGHT = 0.0016
GENTLE_STEP = 0.0005
"""Below this height the inking limits hold, and the tip covers at most this step in a tick, m.

Smoothing reaches two ticks, so nothing faster can blur into the heights at which the pen inks.
"""


def lifts(stroke_ends: Array, surface: float) -> Polylines:
    """Return the strokes + 1 moves around strokes that have these ends, (strokes, 2, 3), m.

    Heights count from ``surface``, m.
    """
    corners = _level_corners(stroke_ends).repeat(3, axis=1)
    radius = np.clip(norm(corners[:, -1] - corners[:, 0]) / 2, *ARCH_RADII)
    corners[:, [1, 4], 2] = surface + GENTLE_HEIGHT
    corners[:, [2, 3], 2] = surface + UPRIGHT_HEIGHT + radius[:, None]
    corners[0, :4, 2] = corners[-1, 2:, 2] = surface + REST_HEIGHT
    return _joined(corners, radius * np.tan(np.pi / 8))


def slides(stroke_ends: Array) -> Polylines:
    """Return those moves for an arm that cannot lift: straight lines on the paper."""
    corners = _level_corners(stroke_ends)
    return _joined(corners, np.zeros(len(corners)))


def _level_corners(stroke_ends: Array) -> Array:
    """Return where each move leaves and meets the paper, (strokes + 1, 2, 3)."""
    return np.pad(stroke_ends.reshape(-1, 3), ((1, 1), (0, 0)), mode="edge").reshape(-1, 2, 3)


def _joined(corners: Array, leeway: Array) -> Polylines:
    piece = np.arange(len(corners)).repeat(corners.shape[1])
    return Polylines(corners.reshape(-1, 3), piece, leeway[piece]).without_repeats()
