"""Tables of numbers, as people, spreadsheets and instruments save them."""

import csv
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

Cells = list[str]

_SEPARATORS = "\t;|, "  # Of those that a line has, the first is its separator.
_SEARCHED_LINES = 200
_MOST_TITLE_NUMBERS = 9  # rows of numbers above a header
_LARGEST = 1e12
_NO_VALUE = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "–", "—"}
_NUMBER = re.compile(
    r"[-+−–]?(?:[1-9]\d{0,2}(?P<group>[ '’\u00a0\u202f.,])\d{3}(?P<more>(?P=group)\d{3})*"
    r"(?:(?!(?P=group))(?P<after_group>[.,])\d+)?"
    r"|(?=[.,]?\d)\d*(?:(?P<mark>[.,])\d*)?(?:[eE][-+−]?\d+)?)"
)
_PLAIN = re.compile(r"-?\d{1,11}(\.\d+)?")
# A spreadsheet's #REF! is no comment, and neither is a colour. A pasted table's code fence is.
_COMMENT = re.compile(r"(?!#(?:[A-Z/0]+[!?]|N/A|#+|[\da-fA-F]{6})$)#|```")


@dataclass(frozen=True)
class Table:
    """A file's cells: trimmed, without the empty ones at a row's end, and as text until asked for.

    Attributes:
        above: The rows above the header, such as a title.
        names: The header's cells. A table with no header has none.
        units: The cells of a row of units under the header, if there is one.
        rows: All other rows but comments. A blank row, or a repeated header, has no cells.
        lines: The line of the file, from 1, on which each row stands.
    """

    separator: str
    above: list[Cells]
    names: Cells
    units: Cells
    rows: list[Cells]
    lines: list[int]

    def only(self, is_wanted: Callable[[Cells], object] = bool) -> "Table":
        """Keep some of the rows: by default, those that are not blank."""
        kept = [index for index, row in enumerate(self.rows) if is_wanted(row)]
        return replace(self, rows=[self.rows[i] for i in kept], lines=[self.lines[i] for i in kept])

    def require_width(self, width: int) -> None:
        """Refuse a row with more cells than ``width``, as its columns may have shifted."""
        for line, row in zip(self.lines, self.rows, strict=True):
            if len(row) > width:
                raise Refusal(
                    f"Line {line} has {len(row)} cells where {width} are expected. Name every "
                    "column in the header. Decimal commas need ; or tabs between the columns."
                )

    def cells(self, column: int) -> Cells:
        """Return a column's text."""
        return [row[column] if column < len(row) else "" for row in self.rows]

    def numbers(self, column: int, name: str) -> Array:
        """Return a column's numbers, NaN where there is none. ``name`` is for a refusal."""
        has_only_points = not self._has_commas
        values = (
            float(cell)
            if has_only_points and _PLAIN.fullmatch(cell)
            else self._number(cell, name, line)
            for cell, line in zip(self.cells(column), self.lines, strict=True)
        )
        return np.fromiter(values, float, len(self.rows))

    def _number(self, cell: str, name: str, line: int) -> float:
        if cell.lower() in _NO_VALUE:
            return math.nan
        if not (number := _NUMBER.fullmatch(cell)):
            raise Refusal(
                f"Line {line}: {name} is {cell[:40]!r}, which is not a number. Correct the cell."
            )
        thousands = self._thousands.get(number["group"]) if _is_doubtful(number) else True
        if thousands is None:
            raise Refusal(
                f"Line {line}: {cell} could be thousands or decimals. Use a decimal point in every "
                "number, and no thousands separator."
            )
        text = cell.replace(number["group"], "") if thousands and number["group"] else cell
        value = float(text.replace(",", ".").replace("−", "-").replace("–", "-"))
        if abs(value) > _LARGEST:
            raise Refusal(f"Line {line}: {name} is {cell[:40]}, which is too large. Correct it.")
        return value

    @cached_property
    def _has_commas(self) -> bool:
        return any("," in "".join(row) for row in self.rows)

    @cached_property
    def _thousands(self) -> dict[str, bool]:
        """Whether the mark in 1,234 or 1.234 parts thousands, where the other numbers show it."""
        decimals, groups, doubtful = (set[str]() for _ in range(3))
        for row in self.rows:
            for number in filter(None, map(_NUMBER.fullmatch, row)):
                (doubtful if _is_doubtful(number) else groups).add(number["group"])
                decimals.add(number["mark"] or number["after_group"])
        marks = (decimals - {None}) or (doubtful - {self.separator})
        if marks:  # A file that has commas between its cells seldom has them for decimals.
            groups.add(self.separator)
        meanings = dict.fromkeys(marks if len(marks) == 1 else (), False)
        return meanings | dict.fromkeys(groups - decimals, True)


def read_table(
    lines: Sequence[str],
    is_header: Callable[[Cells], object],
    is_unit: Callable[[str], object],
    first_line: int = 1,
) -> Table:
    """Find the header under any title, and split every line by that line's separator.

    Args:
        lines: As from ``text_file.lines_of``.
        is_header: Whether a row has the names that the caller needs. If none does, the table
            starts at its first row of numbers.
        is_unit: Whether a cell under the header is a unit.
        first_line: The number of the first of ``lines`` in its file.
    """
    try:
        start, separator, has_header = _find_start(lines[:_SEARCHED_LINES], is_header)
        above = [_split(line, separator) for line in lines[:start]]
        rows = [_split(line, separator) for line in lines[start + has_header :]]
        names = _names(lines[start], separator) if has_header else []
        header = _split(lines[start], separator) if has_header else []
    except csv.Error as error:
        raise Refusal(f"It cannot be read as CSV: {error}. Check its quotation marks.") from None
    first = first_line + start + has_header
    rows = [[] if row == header else row for row in rows]
    table = Table(separator, above, names, [], rows, list(range(first, first + len(rows))))
    # Where every row of numbers starts with #, that is how its first column numbers them.
    if not all(row[0].startswith("#") for row in rows if _count_numbers(row[:50]) > 1):
        table = table.only(lambda row: not (row and _COMMENT.match(row[0])))
    under = next(filter(None, table.rows), [])
    units = [cell.strip("()[] ") for cell in under]
    if names and not _count_numbers(under) and any(map(is_unit, units)):
        return replace(table.only(lambda row: row != under), units=units)
    return table


def is_number(cell: str) -> bool:
    """Tell whether a cell holds a number, in any of the ways that a table may write one."""
    return bool(_NUMBER.fullmatch(cell))


def _find_start(
    lines: Sequence[str], is_header: Callable[[Cells], object]
) -> tuple[int, str, bool]:
    """Return the table's first line, its separator, and whether that line is a header."""
    stated = re.fullmatch(r'"?sep=(.)\W*', lines[0], re.IGNORECASE) if lines else None
    numeric: list[tuple[int, str, Cells]] = []
    headers = []
    for index, line in enumerate(lines):
        separator = stated[1] if stated else _sniff(line)
        if is_header(_names(line, separator)):
            headers.append((index, separator))
        elif _count_numbers(cells := _split(line, separator)) > 1:
            numeric.append((index, separator, cells))
            if len(numeric) > _MOST_TITLE_NUMBERS and (headers or _all_numbers(cells)):
                break
    # A title may mention the columns too. The header is the line that fits the numbers under it.
    fits = []
    for index, separator in headers:
        below = next((later for later, _, _ in numeric if later > index), index)
        cells = _split(lines[below], separator)
        if len(cells) > 1:
            is_aligned = separator != " " or len(cells) == len(_names(lines[index], separator))
            fits.append((below > index, is_aligned, -below, index, separator))
    if fits:
        return *max(fits)[3:], True
    start, separator = next(((i, s) for i, s, cells in numeric if _all_numbers(cells)), (0, ","))
    width = len(_split(lines[start], separator)) if lines else 0
    # A row with one bad cell is no title.
    while (
        start and _count_numbers(row := _split(lines[start - 1], separator)) and len(row) == width
    ):
        start -= 1
    return start, separator, False


def _sniff(line: str) -> str:
    """Return a line's separator. Quoted text and decimal commas have no say."""
    sample = re.sub(r"\"[^\"]*\"|[\"']", "q", line[:2000].strip(" \t#%"))
    if " " in sample and _all_numbers(sample.split()) and ", " not in sample:
        sample = sample.replace(",", ".")
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(sample, _SEPARATORS).delimiter
    except csv.Error:  # It has one cell at most.
        return ","


def _split(line: str, separator: str) -> Cells:
    if '"' in line:
        text = line.strip() if separator == " " else line
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _names(line: str, separator: str) -> Cells:
    """Split a header, which may be a comment. Between spaces, 'x (mm)' is one name."""
    text = re.sub(r"^[#%]+ +", "", line.lstrip(" "))
    return _split(re.sub(r"(?<! ) +(?=[(\[])", "", text) if separator == " " else text, separator)


def _count_numbers(cells: Cells) -> int:
    return sum(map(is_number, cells))


def _all_numbers(cells: Cells) -> bool:
    return all(map(is_number, filter(None, cells)))


def _is_doubtful(number: re.Match[str]) -> bool:
    """Whether its one mark could part either thousands or decimals."""
    return number["group"] in (".", ",") and not (number["more"] or number["after_group"])
