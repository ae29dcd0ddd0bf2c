"""Points from a CSV file, as people and spreadsheets save one."""

import csv
import re

import numpy as np
import webencodings

from armdraw_model.errors import Refusal
from armdraw_trajectories import limits
from armdraw_trajectories.artwork import Artwork, PaperSize
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.readers.csv_header import Header, find_header, split_row

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# Thousands that cannot be taken for decimals: 1 234,5 and 1'234, 1,234.5 and 1.234,5.
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:([ '’\u00a0\u202f])\d{3}(?:[.,]\d+)?|(,)\d{3}\.\d+|(\.)\d{3},\d+)"
)
_LARGEST = 1e12


def read_table(data: bytes, options: DrawingOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of CSV files."""
    return Artwork.of(read_csv(data))


def read_csv(data: bytes) -> Drawing:
    """The strokes of a CSV file, m, with y up the page."""
    limits.POINTS.check(max(data.count(b"\n"), data.count(b"\r")) - limits.STROKES.most)
    text = webencodings.decode(data, "utf-8")[0]
    if "\0" in text:
        raise Refusal("It is not UTF-8 text. In the spreadsheet, save it as 'CSV UTF-8'.")
    lines = re.split(r"\r*\n|\r", text) if "\r" in text else text.split("\n")
    limits.POINTS.check(sum(map(bool, lines)) - 1)
    try:
        header = find_header(lines)
        points, lifts = _read_rows(lines, header)
    except csv.Error as error:
        raise Refusal(f"It cannot be read as CSV: {error}. Check its quotation marks.") from None
    if not points:
        raise Refusal("It has a header but no points. Add a line of numbers for each point.")

    notices = []
    if header.units[0] is None:
        notices.append(
            "The CSV file gives no unit, so its numbers are taken as mm. "
            "A header such as x_cm,y_cm sets another."
        )
    used = (header.x, header.y, header.stroke)
    if unused := [repr(name) for i, name in enumerate(header.names) if name and i not in used]:
        notices.append(
            f"These CSV columns are ignored: {', '.join(unused[:10])}. "
            "Only a column named stroke, or an empty row, lifts the pen."
        )
    if len(lifts) == len(points) > 1:
        notices.append("The pen lifts after every point of the CSV file, so it draws only dots.")
    in_metres = np.reshape(points, (-1, 2)) * [unit or 1e-3 for unit in header.units]
    return Drawing(np.split(in_metres, lifts[1:]), [""] * len(lifts), tuple(notices))


def _read_rows(lines: list[str], header: Header) -> tuple[list[tuple[float, float]], list[int]]:
    """The points, and the index of each stroke's first one."""
    points: list[tuple[float, float]] = []
    lifts: list[int] = []
    numbers = _NumberReader()
    width = len(header.names) or header.y + 1
    is_lifted, stroke = True, ""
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
        if header.stroke is not None and cells[header.stroke] not in ("", stroke):
            is_lifted, stroke = True, cells[header.stroke]
        if is_lifted:
            lifts.append(len(points))
            limits.STROKES.check(len(lifts))
            is_lifted = False
        x, y = cells[header.x], cells[header.y]
        points.append((numbers.read(x, "x", number), numbers.read(y, "y", number)))
    return points, lifts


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
