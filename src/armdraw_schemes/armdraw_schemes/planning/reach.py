"""Which part of the sheet the arm can draw on, in words and as a map."""

import math

import numpy as np
from numpy.typing import NDArray

from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning import check

_COLUMNS = 40  # of the map, along the sheet's longer side; a character is twice as high as wide
_SAMPLES = 101, 10_000  # along each side, for the rectangle, and along the path
_FEWER_SAMPLES = 31, 1000  # for numerical IK, which is slow to give up on a point
_HEIGHTS = (0.0, check.APPROACH_HEIGHT)


def is_reachable(cell: Cell, points: Array) -> NDArray[np.bool_]:
    """Tell where on the paper, (..., 2) in m, an upright pen can draw on the home IK branch.

    The arm must reach the point and just above it, clear of its singularities.
    """
    flat = points.reshape(-1, 2)
    reached = np.ones(len(flat), dtype=bool)
    for height in _HEIGHTS if cell.can_lift else _HEIGHTS[:1]:
        poses = cell.upright_poses(np.insert(flat, 2, height, axis=1))
        q = cell.joints_for(poses, cell.arm.home)
        reached &= np.isfinite(q).all(axis=1)
        if not cell.arm.closed_form:  # Its joints have no whole turn to spare.
            room = np.minimum(q - cell.arm.lower, cell.arm.upper - q).min(axis=1)
            reached &= room > 1.2 * check.LIMIT_MARGIN
            reached &= check.is_within_tilt(cell, cell.pen_pose(q), poses) | (not cell.can_lift)
        for margin in cell.margins(np.nan_to_num(q)).values():
            reached &= np.abs(margin) > 2 * check.SINGULARITY_MARGIN
    return reached.reshape(points.shape[:-1])


def advice_on_reach(cell: Cell, path: PenPath) -> str:
    """Say how to move a path that is refused. If it leaves the arm's reach, show the sheet."""
    along_side, along_path = _SAMPLES if cell.arm.closed_form else _FEWER_SAMPLES
    times = np.linspace(0, path.duration, along_path)
    drawing = path.position.sample(times)[0][:, :2]
    if is_reachable(cell, drawing).all():
        return check.MOVE_PAPER  # Something else is at fault, which the map would not show.
    drawing = drawing[path.pen_down(times)]
    size = np.array(cell.paper_size)
    x, y = (np.linspace(-side / 2, side / 2, along_side) for side in size)
    reached = is_reachable(cell, np.stack(np.meshgrid(x, y), axis=-1))
    if not (corners := _largest_rectangle(reached)):
        return "The arm can reach none of the sheet. Move the paper in the cell file."
    (bottom, left), (top, right) = corners
    low = np.ceil(1000 * np.array([x[left], y[bottom]]) - 1e-6) + 0
    high = np.floor(1000 * np.array([x[right], y[top]]) + 1e-6) + 0
    return (
        f"The arm can draw on {math.floor(100 * reached.mean())}% of the sheet, and on all from "
        f"x = {low[0]:g} to {high[0]:g} mm and y = {low[1]:g} to {high[1]:g} mm. Put the drawing "
        "there with --place, --offset and --size, or move the paper in the cell file.\n"
        f"{_map(cell, drawing)}"
    )


def _largest_rectangle(grid: NDArray[np.bool_]) -> tuple[tuple[int, int], tuple[int, int]] | None:
    """The row and column of the first and the last corner of the largest block that is all true."""
    best, corners = 0, None
    for first in range(len(grid)):
        is_clear = np.logical_and.accumulate(grid[first:])
        counts = np.cumsum(is_clear, axis=1)
        widths = counts - np.maximum.accumulate(np.where(is_clear, 0, counts), axis=1)
        areas = (widths - 1) * np.arange(len(widths))[:, None]
        row, column = divmod(int(areas.argmax()), areas.shape[1])
        if areas[row, column] > best:
            best = areas[row, column]
            corners = (first, column - int(widths[row, column]) + 1), (first + row, column)
    return corners


def _map(cell: Cell, drawing: Array) -> str:
    """The sheet as its reader sees it."""
    size = np.array(cell.paper_size)
    columns, rows = np.maximum(np.round(_COLUMNS * size / size.max() / [1, 2]), 1).astype(int)
    x, y = (np.linspace(-0.5, 0.5, 2 * n + 1)[1::2] for n in (columns, rows))
    reached = is_reachable(cell, np.stack(np.meshgrid(x, y), axis=-1) * size)
    marks = np.where(reached, " ", "/")
    cells = np.floor((drawing / size + 0.5) * [columns, rows]).astype(int)
    column, row = cells.clip(0, [columns - 1, rows - 1]).T
    missed = ~is_reachable(cell, drawing)
    marks[row, column] = "o"
    marks[row[missed], column[missed]] = "X"
    edge = f"+{'-' * columns}+"
    lines = [edge, *(f"|{''.join(line)}|" for line in marks[::-1]), edge]
    return "\n".join([*lines, "/ out of reach   o the drawing   X its part that is out of reach"])
