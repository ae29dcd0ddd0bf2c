"""Telling from a path's heights where the pen draws and where it travels."""

import numpy as np

from armdraw_artwork.geometry.plane import Points
from armdraw_common.arrays import Array

# A lift is a climb of this many metres, or of this share of the drawing's size if that is less.
_LEAST_LIFT, _LEAST_LIFT_SHARE = 0.0005, 0.005


def least_lift(places: Points, unit: float) -> float:
    """The smallest change of height that counts as a lift. ``unit`` is that of the places, m."""
    size = max(float(np.ptp(places.real)), float(np.ptp(places.imag)))
    return min(_LEAST_LIFT / unit, _LEAST_LIFT_SHARE * size)


def lift_tops(places: Points, heights: Array, least: float) -> Array:
    """The height at the top of each lift: of each steep climb by more than ``least``."""
    is_steep = np.diff(heights) > np.abs(np.diff(places))
    changes = np.flatnonzero(np.diff(is_steep, prepend=False, append=False))
    bottoms, tops = heights[changes.reshape(-1, 2)].T
    return np.asarray(tops[tops - bottoms > least])


def drawing_height(places: Points, heights: Array, least: float) -> float | None:
    """The height up to which the pen draws: halfway from the lowest point to the lowest lift.

    A path with no steep move has lifts only if it keeps to two levels. Otherwise it follows a
    slope or a surface, and the answer is None.
    """
    low, high = float(heights.min()), float(heights.max())
    if high - low <= least:
        return None
    tops = np.append(
        lift_tops(places, heights, least), lift_tops(places[::-1], heights[::-1], least)
    )
    if len(tops):
        return (low + float(tops.min())) / 2
    on_two_levels = (np.minimum(heights - low, high - heights) <= least / 2).all()
    return (low + high) / 2 if on_two_levels else None
