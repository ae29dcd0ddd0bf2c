"""Lay a path that was planned for a flat sheet over the sheet as it was probed."""

from dataclasses import replace

import numpy as np

from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model.cell import Cell
from armdraw_model.height_map import HeightMap
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.timing.pen_up import TRAVEL_ACCEL, TRAVEL_SPEED

KNOT_SPACING = 0.004
"""The longest way across the sheet between two knots of a draped path, m."""


def drape(path: PenPath, options: DrawingOptions, cell: Cell) -> PenPath:
    """Raise each point by the map's height there, and slow the whole so that its limits hold."""
    if cell.height_map:
        path = _over(path, cell.height_map, options)
    if options.ramp and cell.press_depth:
        x, y = (np.array([-0.5, 0.5]) * side for side in cell.paper_size)
        path = _over(path, HeightMap(x, y, np.array([[cell.press_depth, 0.0]] * 2)), options)
    return path


def _over(path: PenPath, heights: HeightMap, options: DrawingOptions) -> PenPath:
    flat = path.position
    steps = np.linalg.norm(np.diff(flat.values[:, :2], axis=0), axis=1)
    indices = np.append(0, np.cumsum(1 + steps // KNOT_SPACING))
    knots = np.interp(np.arange(indices[-1] + 1), indices, flat.times)
    position = flat.on(knots)
    position.rates[[0, -1]] = 0
    position.rates[:, 2] += (heights.slope(position.values) * position.rates[:, :2]).sum(axis=1)
    position.values[:, 2] += heights.at(position.values)
    slower = _slowing(heights, options)

    def slowed(spline: Spline) -> Spline:
        return Spline(slower * spline.times, spline.values, spline.rates / slower)

    return replace(
        path,
        position=slowed(position),
        stroke_times=slower * path.stroke_times,
        rotation=slowed(path.rotation.on(knots)) if path.rotation else None,
    )


def _slowing(heights: HeightMap, options: DrawingOptions) -> float:
    """Return the stretch of time that undoes the most that a map can add to speed or acceleration.

    A slope s lengthens a vector by at most (s + √(s² + 4)) / 2, and a curvature κ adds κ v².
    """
    slope, curvature = heights.steepest_and_sharpest()
    longer = (slope + np.hypot(slope, 2)) / 2
    radius = max(options.speed**2 / options.accel / 1000, TRAVEL_SPEED**2 / TRAVEL_ACCEL)
    return float(max(longer, np.sqrt(longer + curvature * radius)))
