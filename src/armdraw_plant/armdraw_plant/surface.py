"""The sheet's true surface, from a plant file's CSV."""

import csv
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.height_map import HIGHEST, HeightMap

HEADER = ["x_mm", "y_mm", "z_mm"]
FORM = "It needs the line x_mm,y_mm,z_mm, and under it three numbers a line."


def read_surface(path: Path) -> HeightMap:
    """Read heights on a full grid in ``paper``, whose rows and columns may be in any order."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        lines = list(csv.reader(text.splitlines(), delimiter=separator))
    except OSError as error:
        raise Refusal(f"Cannot read the surface {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise Refusal(f"The surface {path} is not UTF-8 text. Save it as CSV in UTF-8.") from None
    rows = [(number, row) for number, row in enumerate(lines, 1) if "".join(row).strip()]
    names = [name.strip().lower() for name in rows[0][1]] if rows else []
    if not set(HEADER) <= set(names):
        raise Refusal(f"The surface {path} has no header. {FORM}")
    decimal_mark = "." if separator == "," else ","
    points = np.empty((len(rows) - 1, 3))
    for point, (number, row) in zip(points, rows[1:], strict=True):
        try:
            cells = dict(zip(names, row, strict=True))
            point[:] = [float(cells[name].replace(decimal_mark, ".")) / 1000 for name in HEADER]
        except ValueError:
            point[:] = np.nan
        if not np.isfinite(point).all():
            raise Refusal(f"Line {number} of the surface {path} is not a point. {FORM}")
    return _on_grid(points, path)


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
