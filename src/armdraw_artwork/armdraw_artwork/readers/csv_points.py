"""Strokes from a table of points, and from what in it lifts the pen."""

import re

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry.plane import Mask, as_points
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import heights, units
from armdraw_common import coordinates, text_file
from armdraw_common.arrays import Array
from armdraw_common.coordinates import axis_column, column_unit, length_unit, words
from armdraw_common.errors import Refusal
from armdraw_common.table import Cells, Table, is_number

_STROKE_NAME = re.compile(r"(stroke|path|polyline)s? ?(id|no|nr|num|number|index|name)?")
_PEN_NAME = re.compile(r"(is ?)?(pen ?(down|up|state|on)?|down|draw|drawing)")
_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "off"), False)


def read_table(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of CSV files. Their origin counts as the centre of the page."""
    limits.POINTS.check(max(data.count(b"\n"), data.count(b"\r")) - limits.STROKES.most)
    lines = text_file.lines_of(data)
    limits.POINTS.check(sum(map(bool, lines)) - 1)
    whole = coordinates.read_points(lines)
    table = whole.only()
    x, y, x_unit, y_unit = _axes(table)
    table.require_width(len(table.names) or y + 1)
    unit, notices = units.choose_unit(x_unit or y_unit, options)
    given = units.given_unit(options)
    points = _points(table, x, y) * [unit, given or y_unit or unit]

    is_inked = ~np.isnan(points[:, 0])
    is_joined = is_inked & np.roll(is_inked, 1)  # to the row before
    is_joined[0] = False
    after_blank = _after_blank_rows(whole)
    stroke, pen = (_named(pattern, table.names) for pattern in (_STROKE_NAME, _PEN_NAME))
    z = axis_column("z", table.names)
    if z is not None and not any(table.cells(z)):
        z = None
    if stroke is not None:
        names = np.array(table.cells(stroke), dtype=object)
        after_blank &= names == ""
        names = _filled_down(names, names == "")
        is_joined &= names == np.roll(names, 1)
    # A column that starts with something else, such as a colour, is not the pen's state.
    if pen is not None and _pen_state(table.cells(pen)[is_inked.argmax()], "") is None:
        pen = None
    is_down = np.ones(len(points), dtype=bool)
    if pen is not None:
        is_down = _pen_states(table, pen, is_inked)
        is_joined &= is_down
        is_inked &= is_down | np.roll(is_joined, -1)
    elif z is not None:
        z_unit = given or column_unit(table, z) or unit
        levels = table.numbers(z, "z")[is_inked]
        is_down[is_inked] = _is_low(points[is_inked], levels, z_unit, notices)
        is_joined &= is_down & np.roll(is_down, 1)
        is_inked &= is_down
    if is_down.all():  # Blank rows lift the pen only where no column does.
        is_joined &= ~after_blank
    if not is_inked.any():
        raise Refusal("Its pen column never has the pen down. Write 1 in the rows to draw to.")

    used = (x, y, z, stroke, pen)
    if unused := [repr(name) for i, name in enumerate(table.names) if name and i not in used]:
        notices.append(
            f"These CSV columns are ignored: {', '.join(unused[:10])}. "
            "A column named stroke, pen_down or z lifts the pen, and so does an empty row."
        )
    lifts = np.flatnonzero(~is_joined[is_inked])
    limits.STROKES.check(len(lifts))
    if len(lifts) == is_inked.sum() > 1:
        notices.append("The pen lifts after every point of the CSV file, so it draws only dots.")
    strokes = np.split(points[is_inked], lifts[1:])
    return Artwork(strokes, dict.fromkeys(range(len(strokes)), ""), notices, (0, 0))


def _axes(table: Table) -> tuple[int, int, float | None, float | None]:
    """The columns of x and y, and the units that they state, m. With no names, there are two."""
    if not any(is_number(cell) for row in table.rows for cell in row):
        raise Refusal(
            "It has no points. Write a header such as x_mm,y_mm, then two numbers on each line."
        )
    x, y = axis_column("x", table.names), axis_column("y", table.names)
    if x is not None and y is not None:
        return x, y, column_unit(table, x), column_unit(table, y)
    columns = [i for i, cell in enumerate(table.rows[0]) if cell]
    if len(columns) != 2:
        raise Refusal(
            f"Line {table.lines[0]} is not two numbers, and no header says which are x and "
            "y. Add one, such as stroke,x_mm,y_mm. Decimal commas need ; between the columns."
        )
    x, y = columns
    above = next(filter(None, table.above[::-1]), []) + [""] * (y + 1)
    names = [words(above[x]), words(above[y])]
    if all(names) and any("x" in name for name in names) != any("y" in name for name in names):
        raise Refusal("Its header names only one of x and y. Write one such as x_mm,y_mm.")
    x_unit, y_unit = (length_unit("".join(name[-1:])) for name in names)
    return (x, y, x_unit, y_unit) if x_unit and y_unit else (x, y, None, None)


def _points(table: Table, x: int, y: int) -> Array:
    """The points, (n, 2). A row may lack both numbers, as in a MATLAB plot, but not one."""
    points = np.column_stack([table.numbers(x, "x"), table.numbers(y, "y")])
    is_missing = np.isnan(points)
    for row in np.flatnonzero((is_missing[:, 0] != is_missing[:, 1]) | is_missing.all()):
        axis = "xy"[is_missing[row].argmax()]
        raise Refusal(f"Line {table.lines[row]}: {axis} is missing. Add it or delete the line.")
    return points


def _after_blank_rows(table: Table) -> Mask:
    """Which filled rows follow more blank rows than all do, as a file may be double-spaced."""
    gaps = np.diff(np.flatnonzero([bool(row) for row in table.rows]), prepend=-1)
    return np.asarray(gaps > gaps.min())


def _named(pattern: re.Pattern[str], names: Cells) -> int | None:
    columns = (i for i, name in enumerate(names) if pattern.fullmatch(" ".join(words(name))))
    return next(columns, None)


def _filled_down(values: np.ndarray, is_empty: Mask) -> np.ndarray:
    """An empty cell has the value of the one above it."""
    return values[np.maximum.accumulate(np.where(is_empty, 0, np.arange(len(values))))]


def _pen_states(table: Table, column: int, is_point: Mask) -> Mask:
    cells = np.array(table.cells(column), dtype=object)
    cells = _filled_down(cells, (cells == "") | ~is_point)
    states = {cell: _pen_state(cell, table.names[column]) for cell in set(cells)}
    for line, cell, counts in zip(table.lines, cells, is_point, strict=True):
        if counts and states[cell] is None:
            raise Refusal(
                f"Line {line}: the pen is {cell[:40]!r}. Write 1 for down and 0 for up. If the "
                "column numbers the strokes, name it stroke."
            )
    return np.array([bool(states[cell]) for cell in cells])


def _pen_state(cell: str, column: str) -> bool | None:
    """Whether a cell says that the pen is down. None if it says neither."""
    word = re.sub(r"[.,]0*$|^pen[ _]?", "", cell.lower())
    if word in ("down", "up"):
        return word == "down"
    return _TRUTH[word] != ("up" in column.lower()) if word in _TRUTH else None


def _is_low(points: Array, z: Array, unit: float, notices: list[str]) -> Mask:
    """Which points, (n, 2) in m, are on the paper. ``z`` is their height, in ``unit`` m."""
    places, z = as_points(points) / unit, np.nan_to_num(_filled_down(z, np.isnan(z)))
    least = heights.least_lift(places, unit)
    limit = heights.drawing_height(places, z, least)
    if limit is not None:
        notices.append(f"The pen lifts where the CSV file's z is above {limit:.4g}.")
    elif np.ptp(z) > least:
        notices.append("The CSV file's z changes, but has no lifts, so all of its path is drawn.")
    return z <= (np.inf if limit is None else limit)
