"""The moves before, between and after the strokes: straight up, over an arch, and straight down."""

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.timing.budget import ACCEL_SHARE, SPEED_SHARE, Budget
from armdraw_trajectories.timing.heights import GENTLE_HEIGHT, REST_HEIGHT, Heights
from armdraw_trajectories.timing.limits import Limits
from armdraw_trajectories.timing.polylines import SAME_POINT, Polylines, norm
from armdraw_trajectories.timing.track import Track

TRAVEL_SPEED = 0.2
TRAVEL_ACCEL = 1.5
"""The tip's limits while it does not ink, m/s and m/s²."""

GENTLE_STEP = 0.0005
"""Below ``GENTLE_HEIGHT`` the tip covers at most this step in a tick, m.

Smoothing reaches two ticks, so nothing faster can blur into the heights at which the pen inks.
"""

ARCH_SHARE = 0.5
WIDEST_ARCH = 0.002
"""The radius of an arch's two bends: this share of the move's length, and at most this, m."""

LANDING_REST = 0.08
"""How long the pen rests where it has landed, s. An arm that lags 30 ms needs that to arrive."""


def landing_rest(cell: Cell | None) -> float:
    """Return how long the pen rests before each stroke, s.

    A lagging arm is still coming down when its plan sets off, so the stroke would start too
    shallow. Only a height map makes the depth exact enough for that to show, and tuning cancels
    the lag.
    """
    return LANDING_REST if cell and cell.height_map and not cell.tuning else 0.0


def moves_around(stroke_ends: Array, heights: Heights) -> Polylines:
    """Return the strokes + 1 moves around strokes that have these ends, (strokes, 2, 3), m."""
    corners, lift = between(stroke_ends), heights.lift
    if not lift:  # An arm that cannot lift slides in straight lines on the paper.
        return _joined(corners, np.zeros(len(corners)))
    floors = np.maximum(corners[..., 2], heights.surface)  # A stroke may end above the paper.
    corners = corners.repeat(3, axis=1)
    radius = np.minimum(ARCH_SHARE * norm(corners[:, -1] - corners[:, 0]), WIDEST_ARCH)
    corners[:, [1, 4], 2] = floors + min(GENTLE_HEIGHT, lift)
    corners[:, [2, 3], 2] = (floors.max(axis=1) + lift + radius)[:, None]
    corners[0, :4, 2] = floors[0, 0] + max(REST_HEIGHT, lift)
    corners[-1, 2:, 2] = max(floors[-1, 0] + max(REST_HEIGHT, lift), heights.surface + heights.park)
    # With no leeway at all, a lift on the spot would stop at every point on its way up.
    return _joined(corners, np.maximum(radius, SAME_POINT) * np.tan(np.pi / 8))


def tip_limits(
    moves: Track, limits: Limits, options: DrawingOptions, cell: Cell | None = None
) -> Limits:
    """Add to ``limits`` the tip's own: those for inking near the paper, and for travel above."""
    budget, heights = Budget.of(options), Heights.of(options, cell)
    cap = options.top_speed(cell) if cell else np.inf
    speed, accel = SPEED_SHARE * min(TRAVEL_SPEED, cap), ACCEL_SHARE * TRAVEL_ACCEL
    if not heights.lift:
        return limits.with_tip(speed, accel)
    far_ends = moves.position(np.arange(len(moves.length)), moves.length)
    lowest = np.minimum(moves.start[:, 2], far_ends[:, 2]) - heights.surface
    gentle = lowest < GENTLE_HEIGHT - 1e-9
    return limits.with_tip(
        np.where(gentle, min(speed, budget.speed, GENTLE_STEP / budget.tick), speed),
        np.where(gentle, min(accel, budget.accel), accel),
    )


def between(stroke_ends: Array) -> Array:
    """Return each move's first and last place, or rotation, (strokes + 1, 2, 3)."""
    return np.pad(stroke_ends.reshape(-1, 3), ((1, 1), (0, 0)), mode="edge").reshape(-1, 2, 3)


def _joined(corners: Array, leeway: Array) -> Polylines:
    piece = np.arange(len(corners)).repeat(corners.shape[1])
    return Polylines(corners.reshape(-1, 3), piece, leeway[piece]).without_repeats()
