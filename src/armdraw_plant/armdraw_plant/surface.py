"""The sheet's true surface, from a plant file's CSV."""

from pathlib import Path

import numpy as np

from armdraw_common import coordinates, text_file
from armdraw_common.errors import Refusal
from armdraw_model.height_map import HIGHEST, HeightMap

LARGEST_FILE = 10_000_000  # bytes
FORM = "It needs the line x_mm,y_mm,z_mm, and under it three numbers a line."


def read_surface(path: Path) -> HeightMap:
    """Read heights on a full grid in ``paper``, whose rows and columns may be in any order."""
    try:
        points = _points(text_file.lines_of(text_file.read_bytes(path, LARGEST_FILE)))
    except Refusal as refusal:
        raise Refusal(f"The surface {path}: {refusal}") from None
    return _on_grid(points, path)


def _points(lines: list[str]) -> np.ndarray:
    """Return a table's points, (n, 3), m."""
    table, axes = coordinates.read_points(lines).only(), []
    for axis in "xyz":
        column = coordinates.axis_column(axis, table.names)
        if column is None or not (unit := coordinates.column_unit(table, column)):
            raise Refusal(f"It has no header that gives {axis} with its unit. {FORM}")
        table.require_width(len(table.names))
        axes.append(unit * table.numbers(column, axis))
    points = np.column_stack(axes)
    for row in np.flatnonzero(np.isnan(points).any(axis=1)):
        raise Refusal(f"Line {table.lines[row]} is not a point. {FORM}")
    return points


def _on_grid(points: np.ndarray, path: Path) -> HeightMap:
    (x, column), (y, row) = (np.unique(axis.round(7), return_inverse=True) for axis in points.T[:2])
    places = len(np.unique(row * len(x) + column))
    if min(len(x), len(y)) < 2 or not places == len(points) == len(x) * len(y):
        raise Refusal(
            f"The surface {path} is not a full grid: it has {len(points)} points, with {len(x)} "
            f"values of x and {len(y)} of y. Give one height for each pair, of two or more each."
        )
    if np.abs(points[:, 2]).max() > HIGHEST:
        raise Refusal(
            f"The surface {path} is over {1000 * HIGHEST:g} mm from the paper's plane. "
            "Give its heights in mm, from that plane."
        )
    z = np.empty((len(y), len(x)))
    z[row, column] = points[:, 2]
    return HeightMap(x, y, z)
