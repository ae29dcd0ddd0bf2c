"""Finding a CSV file's separator, columns and units, with or without a header."""

import csv
import re
from dataclasses import dataclass, replace

from armdraw_artwork.readers.units import METRES
from armdraw_common.errors import Refusal

_SEPARATORS = "\t;|, "
_SEARCHED_LINES = 200
_SPELLINGS = {
    "um": r"[uµμ]m|microns?|micromet(er|re)s?",
    "mm": r"mm|millimet(er|re)s?",
    "cm": r"cm|centimet(er|re)s?",
    "m": r"m|met(er|re)s?",
    "in": r"in|inch(es)?",
    "px": r"px|pixels?",
    "pt": r"pt",
}
_FILLER = {"pos", "position", "coord", "coords", "coordinate", "coordinates", "axis", "value"}
_FILLER |= {"pen", "point", "unit", "units"}
_STROKE_NAME = re.compile(r"(stroke|path|polyline)s?[\W_]*(id|no|nr|num|number|index|name)?\W*")
_PEN_NAME = re.compile(r"(is ?)?(pen ?(down|up|state|on)?|down|draw|drawing)")
_NUMBER_LIKE = re.compile(r"[-+−–]?[.,]?\d[\d.,'\u00a0\u202f]*([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Header:
    """How to read the rows. Lines and columns count from 0; units are in m, or None."""

    separator: str
    first_line: int
    x: int
    y: int
    names: tuple[str, ...] = ()
    stroke: int | None = None
    units: tuple[float | None, float | None] = (None, None)
    z: int | None = None
    z_unit: float | None = None
    pen: int | None = None  # says whether the pen is down, or up if its name says so


def split_row(line: str, separator: str) -> list[str]:
    """A line's cells, unquoted and trimmed, without the empty ones at its end."""
    if '"' in line:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_header(lines: list[str]) -> Header:
    """Skip any title, and work out the columns from the header or else from the first row."""
    top = [line[:2000] for line in lines[:_SEARCHED_LINES]]
    header, named_at = None, 0
    for number, line in enumerate(top):
        if header:
            cells = split_row(line, header.separator) + [""] * len(header.names)
            x_cell, y_cell = cells[header.x], cells[header.y]
            if _NUMBER_LIKE.fullmatch(x_cell) or _NUMBER_LIKE.fullmatch(y_cell):
                break
            units = _unit(" ".join(_words(x_cell))), _unit(" ".join(_words(y_cell)))
            if all(units):
                z_unit = None if header.z is None else _unit(" ".join(_words(cells[header.z])))
                return replace(header, first_line=number + 1, units=units, z_unit=z_unit)
        elif _numbers_only(line) and not any(
            _named_columns(later, 0) for later in top[number:][:9]
        ):
            break
        if named := _named_columns(line, number):
            header, named_at = named, number
    if header is None:
        return _without_names(top)
    x_unit, y_unit = (_unit_in(header.names[i], named_at) for i in (header.x, header.y))
    return replace(header, units=(x_unit or y_unit, y_unit or x_unit))


def _named_columns(line: str, number: int) -> Header | None:
    for separator in _SEPARATORS:
        text = line.lstrip("#% ")
        if separator == " ":
            text = re.sub(r" +(?=[(\[])", "", text)
        names = split_row(text, separator)
        x, y = _columns_of("x", names), _columns_of("y", names)
        if x and y and x[0] != y[0]:
            strokes = [i for i, name in enumerate(names) if _STROKE_NAME.fullmatch(name.lower())]
            for same in (x, y):
                if len(same) > 1 and _words(names[same[0]]) == _words(names[same[1]]):
                    raise Refusal(
                        f"Line {number + 1} has two columns named {names[same[0]]!r}. Keep one."
                    )
            stroke = strokes[0] if strokes else None
            header = Header(separator, number + 1, x[0], y[0], tuple(names), stroke)
            return _with_lifts(header)
    return None


def _with_lifts(header: Header) -> Header:
    """Add the columns that lift the pen: its height and its state."""
    names = list(header.names)
    pen = next((i for i, n in enumerate(names) if _PEN_NAME.fullmatch(" ".join(_words(n)))), None)
    # The height is named as x is, but for its unit: z_mm goes with x_mm, and force_z does not.
    plain = {word for word in _words(names[header.x]) if word != "x"} | _FILLER | {"z"}
    for z in _columns_of("z", names):
        if all(word in plain or _unit(word) for word in _words(names[z])):
            return replace(header, pen=pen, z=z, z_unit=_unit_in(names[z], header.first_line - 1))
    return replace(header, pen=pen)


def _columns_of(axis: str, names: list[str]) -> list[int]:
    """The columns whose names mention an axis, the plainest name first."""
    columns = [i for i, name in enumerate(names) if axis in _words(name)]
    return sorted(columns, key=lambda i: sum(not _unit(word) for word in _words(names[i])))


def _words(name: str) -> list[str]:
    """'xMM', 'X (mm)' and 'x_mm' all give x and mm."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    spaced = re.sub(r"^([xyz])(?=([mcu]?m|in|px|pt|pos|coord)(\b|_))", r"\1 ", spaced)
    return re.findall(r"[^\W\d_]+", spaced)


def _unit(word: str) -> float | None:
    sizes = (METRES[unit] for unit, names in _SPELLINGS.items() if re.fullmatch(names, word))
    return next(sizes, None)


def _unit_in(name: str, line: int) -> float | None:
    """The last unit in a column's name, so that 'x in cm' is not in inches."""
    words = [word for word in _words(name) if word not in ("x", "y", "z") and word not in _FILLER]
    if not words:
        return None
    if unit := _unit(words[-1]) or next((_unit(w) for w in words if w != "in" and _unit(w)), None):
        return unit
    raise Refusal(
        f"Line {line + 1}: the unit of the column {name!r} is not known. "
        "Name the columns x_mm and y_mm, or use cm, m, in, um, pt or px."
    )


def _numbers_only(line: str) -> str | None:
    """The separator that splits a line into two or more numbers, if there is one."""
    for separator in _SEPARATORS:
        cells = [cell for cell in split_row(line, separator) if cell]
        if len(cells) > 1 and all(_NUMBER_LIKE.fullmatch(cell) for cell in cells):
            return separator
    return None


def _without_names(lines: list[str]) -> Header:
    for number, line in enumerate(lines):
        if not (separator := _numbers_only(line)):
            continue
        columns = [i for i, cell in enumerate(split_row(line, separator)) if cell]
        if len(columns) > 2:
            raise Refusal(
                f"Line {number + 1} has {len(columns)} numbers, and no header says which are x and "
                "y. Add one, such as stroke,x_mm,y_mm. Decimal commas need ; between the columns."
            )
        x, y = columns
        header = Header(separator, number, x, y)
        for above in reversed(range(number)):
            cells = split_row(lines[above], separator) + [""] * (y + 1)
            is_row = separator != " " or len(lines[above].split()) <= 2
            if is_row and any(_NUMBER_LIKE.fullmatch(cells[i]) for i in columns):
                header = replace(header, first_line=above)  # A row with a bad cell is no title.
            elif any(cells):
                names = [cells[i] for i in columns]
                if all(names) and bool(_columns_of("x", names)) != bool(_columns_of("y", names)):
                    raise Refusal(
                        f"Line {above + 1} names only one of the columns x and y. "
                        "Write a header such as x_mm,y_mm."
                    )
                x_unit, y_unit = (_unit((_words(cells[i]) or [""])[-1]) for i in columns)
                return replace(header, units=(x_unit, y_unit)) if x_unit and y_unit else header
        return header
    raise Refusal(
        "It has no points. Write a header such as x_mm,y_mm, then two numbers on each line."
    )
