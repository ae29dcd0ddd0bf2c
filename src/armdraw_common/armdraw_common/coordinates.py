"""A table's columns of x, y and z, and their units, however the header spells them."""

import re
from collections.abc import Sequence

from armdraw_common.errors import Refusal
from armdraw_common.table import Cells, Table, read_table

INCH = 0.0254
METRES = {"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": INCH, "ft": 12 * INCH}
METRES |= {"pt": INCH / 72, "px": INCH / 96}

_SPELLINGS = {
    "um": r"[uµμ]m|microns?|micromet(er|re)s?",
    "mm": r"mm|millimet(er|re)s?",
    "cm": r"cm|centimet(er|re)s?",
    "m": r"m|met(er|re)s?",
    "in": r"in|inch(es)?",
    "ft": r"ft|feet",
    "px": r"px|pixels?",
    "pt": r"pt",
}
_FILLER = {"pos", "position", "coord", "coords", "coordinate", "coordinates", "axis", "value"}
_FILLER |= {"pen", "point", "unit", "units", "x", "y", "z"}


def read_points(lines: Sequence[str]) -> Table:
    """Read a table whose header, if it has one, names x and y."""
    return read_table(lines, _names_both_axes, length_unit)


def axis_column(axis: str, names: Cells) -> int | None:
    """Return the column with the plainest name that mentions x, y or z, if any does.

    A height is named as x is, but for its unit: z_mm goes with x_mm, and force_z does not.
    """
    columns = _mentioning(axis, names)
    if axis == "z":
        plain = _FILLER.union(*(words(names[x]) for x in _mentioning("x", names)[:1]))
        columns = [i for i in columns if all(w in plain or length_unit(w) for w in words(names[i]))]
    if len(columns) > 1 and words(names[columns[0]]) == words(names[columns[1]]):
        raise Refusal(f"It has two columns named {names[columns[0]]!r}. Keep one.")
    return columns[0] if columns else None


def column_unit(table: Table, column: int) -> float | None:
    """Return the unit, m, that the row of units or else the name gives a column."""
    name = "".join(table.units[column : column + 1]) or table.names[column]
    rest = [word for word in words(name) if word not in _FILLER]
    # The last word comes first, so that 'x in cm' is not in inches.
    found = map(length_unit, rest[-1:] + [word for word in rest if word != "in"])
    unit = next(filter(None, found), None)
    has_factor = re.search(r"(^|[(\[\s])[\d./^-]*\d ?[^\W\d]", name)
    if rest and (has_factor or not unit):
        raise Refusal(
            f"The unit of the column {name!r} is not known. Name the columns x_mm and y_mm, or use "
            f"one of {', '.join(METRES)}."
        )
    return unit


def length_unit(word: str) -> float | None:
    """Return the size of a unit of length, m, or None if the word is none."""
    sizes = (METRES[unit] for unit, names in _SPELLINGS.items() if re.fullmatch(names, word, re.I))
    return next(sizes, None)


def words(name: str) -> list[str]:
    """'xMM', 'X (mm)' and 'x_mm' all give x and mm. A lost letter stays: '?m' is not metres."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
    spaced = re.sub(r"^([xyz])(?=([mcuµμ]?m|in|px|pt|pos|coord)(\b|_))", r"\1 ", spaced)
    return re.findall(r"[?\ufffd]?[^\W\d_]+", spaced)


def _mentioning(axis: str, names: Cells) -> list[int]:
    columns = [i for i, name in enumerate(names) if axis in name.lower() and axis in words(name)]
    return sorted(columns, key=lambda i: sum(not length_unit(word) for word in words(names[i])))


def _names_both_axes(cells: Cells) -> bool:
    x, y = _mentioning("x", cells), _mentioning("y", cells)
    return bool(x and y and x[0] != y[0])
