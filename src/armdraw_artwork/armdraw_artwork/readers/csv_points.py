"""Points from a CSV file, as people and spreadsheets save one."""

import csv
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry.plane import Mask, as_points
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import heights, plain_text, units
from armdraw_artwork.readers.csv_header import Header, find_header, split_row
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# Thousands that cannot be taken for decimals: 1 234,5 and 1'234, 1,234.5 and 1.234,5.
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:([ '’\u00a0\u202f])\d{3}(?:[.,]\d+)?|(,)\d{3}\.\d+|(\.)\d{3},\d+)"
)
_LARGEST = 1e12
_GAPS = {"nan", "-nan", "na", "#n/a"}  # as MATLAB, C, R and spreadsheets write a missing point
_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "off"), False)


class _Row(NamedTuple):
    """A point in the file's units. ``is_down`` is None where no pen column says."""

    x: float
    y: float
    z: float
    is_down: bool | None
    starts_stroke: bool


def read_table(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of CSV files. Their origin counts as the centre of the page."""
    drawing, states_unit = _read(data, options)
    artwork = replace(Artwork.of(drawing), page_centre=(0, 0))
    if not states_unit:
        units.refuse_speck(artwork, options)
    return artwork


def read_csv(data: bytes) -> Drawing:
    """The strokes of a CSV file, m, with y up the page."""
    return _read(data, ArtworkOptions())[0]


def _read(data: bytes, options: ArtworkOptions) -> tuple[Drawing, bool]:
    """The strokes, and whether the file states their unit."""
    limits.POINTS.check(max(data.count(b"\n"), data.count(b"\r")) - limits.STROKES.most)
    lines = plain_text.lines_of(
        plain_text.decoded(data, "In the spreadsheet, save it as 'CSV UTF-8'.")
    )
    limits.POINTS.check(sum(map(bool, lines)) - 1)
    try:
        header = find_header(lines)
        rows = _read_rows(lines, header)
    except csv.Error as error:
        raise Refusal(f"It cannot be read as CSV: {error}. Check its quotation marks.") from None
    if not rows:
        raise Refusal("It has a header but no points. Add a line of numbers for each point.")

    stated = (*header.units, header.z_unit)
    x_unit, y_unit, z_unit = (
        units.INCH / options.dpi if options.dpi and unit == units.METRES["px"] else unit
        for unit in stated
    )
    unit, notices = units.choose_unit(x_unit, options)
    table = np.array(rows, dtype=float)
    points = table[:, :2] * [unit, y_unit or unit]
    is_joined = table[:, 4] == 0  # to the row before
    is_inked = np.ones(len(rows), dtype=bool)
    used = [header.x, header.y, header.stroke, header.z]
    if rows[0].is_down is not None:
        used.append(header.pen)
        is_inked = table[:, 3] == 1
        is_joined &= is_inked
        is_inked[:-1] |= is_joined[1:]
    elif header.z is not None:
        is_inked = _is_low(points, table[:, 2], z_unit or unit, notices)
        is_joined &= is_inked & np.roll(is_inked, 1)
    if not is_inked.any():
        raise Refusal("Its pen column never has the pen down. Write 1 in the rows to draw to.")

    if unused := [repr(name) for i, name in enumerate(header.names) if name and i not in used]:
        notices.append(
            f"These CSV columns are ignored: {', '.join(unused[:10])}. "
            "A column named stroke, pen_down or z lifts the pen, and so does an empty row."
        )
    lifts = np.flatnonzero(~is_joined[is_inked])
    limits.STROKES.check(len(lifts))
    if len(lifts) == is_inked.sum() > 1:
        notices.append("The pen lifts after every point of the CSV file, so it draws only dots.")
    strokes = np.split(points[is_inked], lifts[1:])
    return Drawing(strokes, [""] * len(lifts), tuple(notices)), x_unit is not None


def _is_low(points: Array, z: Array, unit: float, notices: list[str]) -> Mask:
    """Which points, (n, 2) in m, are on the paper. ``z`` is their height, in ``unit`` m."""
    places = as_points(points) / unit
    least = heights.least_lift(places, unit)
    limit = heights.drawing_height(places, z, least)
    if limit is not None:
        notices.append(f"The pen lifts where the CSV file's z is above {limit:.4g}.")
    elif np.ptp(z) > least:
        notices.append("The CSV file's z changes, but has no lifts, so all of its path is drawn.")
    return z <= (np.inf if limit is None else limit)


def _read_rows(lines: list[str], header: Header) -> list[_Row]:
    rows: list[_Row] = []
    numbers = _NumberReader()
    width = len(header.names) or header.y + 1
    is_lifted, stroke, z = True, "", 0.0
    is_down: bool | None = None
    for number, line in enumerate(lines[header.first_line :], start=header.first_line + 1):
        cells = split_row(line, header.separator)
        if not cells or tuple(cells) == header.names:
            is_lifted = True
            continue
        if cells[0].startswith("#") and header.stroke != 0 and not _is_formula_error(cells[0]):
            continue
        if len(cells) > width:
            raise Refusal(
                f"Line {number} has {len(cells)} cells where {width} are expected: {line[:60]!r}. "
                "Name every column in the header. Decimal commas need ; between the columns."
            )
        cells += [""] * (width - len(cells))
        if cells[header.x].lower() in _GAPS and cells[header.y].lower() in _GAPS:
            is_lifted = True
            continue
        if header.stroke is not None and cells[header.stroke] not in ("", stroke):
            is_lifted, stroke = True, cells[header.stroke]
        x, y = (
            numbers.read(cells[header.x], "x", number),
            numbers.read(cells[header.y], "y", number),
        )
        if header.z is not None and cells[header.z]:
            z = numbers.read(cells[header.z], "z", number)
        # A column that starts with something else, such as a colour, is not the pen's state.
        if header.pen is not None and (not rows or (is_down is not None and cells[header.pen])):
            is_down = _pen_state(cells[header.pen], header.names[header.pen])
            if rows and is_down is None:
                raise Refusal(
                    f"Line {number}: the pen is {cells[header.pen][:40]!r}. Write 1 for down and 0 "
                    "for up. If the column numbers the strokes, name it stroke."
                )
        rows.append(_Row(x, y, z, is_down, is_lifted))
        is_lifted = False
    return rows


def _pen_state(cell: str, column: str) -> bool | None:
    """Whether a cell says that the pen is down. None if it says neither."""
    word = re.sub(r"[.,]0*$|^pen[ _]?", "", cell.lower())
    if word in ("down", "up"):
        return word == "down"
    return _TRUTH[word] != ("up" in column.lower()) if word in _TRUTH else None


def _is_formula_error(cell: str) -> bool:
    """Whether a cell is a spreadsheet's #N/A, #REF! or the like, rather than a comment."""
    return bool(re.fullmatch(r"#[A-Z/0]+[!?]?|#{2,}", cell))


class _NumberReader:
    """Reads cells with either decimal mark, and refuses a file in which 1,234 could be either."""

    def __init__(self) -> None:
        self._marks: set[str] = set()
        self._ambiguous: tuple[str, int] | None = None

    def read(self, cell: str, axis: str, line: int) -> float:
        text = cell
        if not _NUMBER.fullmatch(text):
            text = text.replace("−", "-").replace("–", "-")
            if grouped := _GROUPED.fullmatch(text):
                text = text.replace(grouped[1] or grouped[2] or grouped[3], "")
            if not _NUMBER.fullmatch(text):
                found = f"is {cell[:40]!r}, which is not a number" if cell else "is missing"
                raise Refusal(f"Line {line}: {axis} {found}. Correct the cell or delete the line.")
        self._note_mark(text, line)
        value = float(text.replace(",", "."))
        if abs(value) > _LARGEST:
            raise Refusal(f"Line {line}: {axis} is {cell[:40]}, which is too large. Correct it.")
        return value

    def _note_mark(self, text: str, line: int) -> None:
        self._marks.add("," if "," in text else "." if "." in text else "")
        if not self._ambiguous and re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text):
            self._ambiguous = text, line
        if self._ambiguous and self._marks >= {",", "."}:
            raise Refusal(
                f"Line {self._ambiguous[1]}: {self._ambiguous[0]} could be thousands or decimals, "
                "as the file has both points and commas in numbers. Use one decimal mark, and no "
                "thousands separator."
            )
