"""Columns of numbers over time, from the text files of spreadsheets and of capture software."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import webencodings

from armdraw_common.errors import Refusal
from armdraw_gait import layouts
from armdraw_gait.units import SECONDS, UNITS, scale_of, split_unit
from armdraw_model.arrays import Array

LARGEST_FILE = 50_000_000  # bytes
MOST_ROWS = 300_000
_HEADER_LINES = 200
_NO_VALUE = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "–", "—"}
_NUMBER_LIKE = re.compile(r"[-+−–]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")
_PLAIN = re.compile(r"-?\d{1,12}(\.\d+)?")
_TIME = re.compile(r"t|time([ _]?stamp)?", re.IGNORECASE)
_COUNTER = re.compile(r"frame#?|sample", re.IGNORECASE)
_TRC_AXIS = re.compile(r"[xyz]\d*", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """A file's rows, as text until a column is asked for.

    Attributes:
        names: Of the columns, without their ``units``, which are "" where none is given.
        length_unit: What the lines above the header give as the unit of length, or "".
        lines: The line of the file, from 1, on which each row stands.
        rate: Rows per second, for a file that counts its frames and has no column of time.
    """

    path: Path
    names: list[str]
    units: list[str]
    length_unit: str
    rows: list[list[str]]
    lines: list[int]
    decimal_mark: str
    rate: float = 0.0

    def numbers(self, column: int, known: dict[str, float], default: str) -> Array:
        """Return a column in SI units, NaN where it is empty. ``known`` has its possible units."""
        scale = scale_of(self.units[column] or default, known, f"{self.path}: {self.names[column]}")
        cells = (row[column] if column < len(row) else "" for row in self.rows)
        values = (
            self._number(cell, column, line) for cell, line in zip(cells, self.lines, strict=True)
        )
        return scale * np.fromiter(values, float, len(self.rows))

    def time(self) -> Array:
        """Return every row's time, s."""
        column = _first_named(_TIME, self.names)
        time = self._counted_time() if column is None else self.numbers(column, SECONDS, "s")
        if np.isnan(time).any():
            line = self.lines[np.isnan(time).argmax()]
            raise Refusal(
                f"{self.path}, line {line}: the time is missing. Add it, or delete the line."
            )
        if (np.diff(time) <= 0).any():
            row = int((np.diff(time) <= 0).argmax()) + 1
            raise Refusal(
                f"{self.path}, line {self.lines[row]}: the time goes from {time[row - 1]:g} s to "
                f"{time[row]:g} s. Sort the rows by time, with one row for each, "
                "and save every decimal."
            )
        return time

    def _counted_time(self) -> Array:
        """Frames count from 1. Vicon splits each into sub-frames, which count from 0."""
        column = _first_named(_COUNTER, self.names)
        if column is None or not self.rate:
            raise Refusal(
                f"{self.path} has no column of time, and no rate for its frames. Add a column "
                "time_s, or a line such as SampleRate=100 above the header."
            )
        count = self.numbers(column, {"": 1.0}, "") - 1
        if "Sub Frame" in self.names:
            within = self.numbers(self.names.index("Sub Frame"), {"": 1.0}, "")
            count = count * (np.nan_to_num(within).max() + 1) + within
        return count / self.rate

    def _number(self, cell: str, column: int, line: int) -> float:
        if self.decimal_mark == "." and _PLAIN.fullmatch(cell):  # Nearly every cell is.
            return float(cell)
        if cell.lower() in _NO_VALUE:
            return math.nan
        text = cell.replace("−", "-").replace("–", "-")
        if _is_grouped(text, self.decimal_mark):
            text = re.sub(rf"[^-\d{self.decimal_mark}]", "", text)
        if (
            re.fullmatch(
                rf"[-+]?(\d+[{self.decimal_mark}]?\d*|[{self.decimal_mark}]\d+)([eE][-+]?\d+)?",
                text[:99],
            )
            and abs(value := float(text[:99].replace(",", "."))) < 1e13
        ):
            return value
        raise Refusal(
            f"{self.path}, line {line}: {self.names[column]} is {cell[:40]!r}. Write a number such "
            f"as 1{self.decimal_mark}25 there, or leave the cell empty."
        )


def read_table(path: Path, block: str = "") -> Table:
    """Read a file whose header names a column of time or of frames.

    Vicon Nexus writes several tables into one file. ``block`` is the title of the one to read.
    """
    lines = _read_lines(path)
    span = layouts.block_of(lines, block)
    try:
        start, separator = _find_header(path, lines[span.start : span.stop])
        rows = [(index + 1, _split(lines[index], separator)) for index in span[start:]]
        preamble = [_split(lines[index], separator) for index in span[:start]]
    except csv.Error as error:
        raise Refusal(
            f"{path} cannot be read as CSV: {error}. Check its quotation marks."
        ) from error
    header = rows[0][1]
    rows = [
        (number, row) for number, row in rows[1:] if row and row != header and not _is_note(row)
    ]
    header = layouts.plain_names(header, preamble)
    names, units = map(list, zip(*(split_unit(name.lstrip("#% ")) for name in header), strict=True))
    while rows and not any(map(_NUMBER_LIKE.fullmatch, rows[0][1])):
        names, units = _with_subheading(path, names, units, *rows.pop(0))
    if len(rows) < 2:
        raise Refusal(f"{path} has a header but no series of rows. Export the trial again.")
    for number, row in rows:
        if len(row) > len(names):
            raise Refusal(
                f"{path}, line {number}: {len(row)} cells stand under {len(names)} names. "
                "Name every column. Decimal commas need ; or tabs between the columns."
            )
    numbers, cells = map(list, zip(*rows, strict=True))
    unit, rate = _length_unit(preamble), layouts.stated_rate(preamble)
    return Table(path, names, units, unit, cells, numbers, _decimal_mark(cells), rate)


def _first_named(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _read_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    text = webencodings.decode(data, "utf-8")[0]
    if "\0" in text:
        raise Refusal(f"{path} is not UTF-8 text. Export it as 'CSV UTF-8', .trc, .mot or .c3d.")
    lines = re.split(r"\r*\n|\r", text, maxsplit=MOST_ROWS)
    if len(data) > LARGEST_FILE or len(lines) > MOST_ROWS:
        raise Refusal(
            f"{path} is over the limit of {LARGEST_FILE // 10**6} MB or {MOST_ROWS:,} lines. "
            "Export a shorter part of the trial."
        )
    return lines


def _split(line: str, separator: str) -> list[str]:
    """Return a line's cells, trimmed, without the empty ones at its end."""
    text = line.strip() if separator == " " else line
    cells = [
        cell.strip()
        for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """Return the index and separator of the widest early line that names the time or frame."""
    found = []
    for index, line in enumerate(lines[:_HEADER_LINES]):
        if not re.search("t|frame|sample", line.lower()):  # No row of numbers has these.
            continue
        for separator in "\t;,| ":
            cells = _split(line[:100_000], separator)
            names = [split_unit(cell.lstrip("#% "))[0] for cell in cells]
            timed = any(map(_TIME.fullmatch, names))
            if len(cells) > 2 and (timed or _COUNTER.fullmatch(names[0])):
                found.append((separator != " ", timed, len(cells), -index, separator))
    if not found:
        raise Refusal(f"{path} has no header with a column of time. Name one time_s or time_ms.")
    *_, index, separator = max(found)
    return -index, separator


def _is_note(row: list[str]) -> bool:
    """Tell a comment, or a lone line of text, from a row of data."""
    is_comment = row[0].startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?|#{2,}", row[0])
    return is_comment or (len(row) == 1 and not _NUMBER_LIKE.fullmatch(row[0]))


def _with_subheading(
    path: Path, names: list[str], units: list[str], line: int, row: list[str]
) -> tuple[list[str], list[str]]:
    """Apply a row under the header: X, Y and Z under each marker's name, or units."""
    if all(_TRC_AXIS.fullmatch(cell) for cell in row if cell):
        first = (_first_named(_TIME, names) or 0) + 1
        markers = iter([pair for pair in zip(names[first:], units[first:], strict=True) if pair[0]])
        names, units, marker, unit = names[:first], units[:first], "", ""
        for axis in (cell[0].lower() for cell in row if cell):
            if axis == "x":
                marker, unit = next(markers, ("", ""))
            names.append(f"{marker}_{axis}")
            units.append(unit)
        return names, units
    given = [cell.strip("()[] -") for cell in row] + [""] * len(names)
    if any(unit.lower() in UNITS for unit in given):
        return names, [below or above for above, below in zip(units, given, strict=False)]
    raise Refusal(f"{path}, line {line} holds neither numbers nor units. Delete it.")


def _length_unit(preamble: list[list[str]]) -> str:
    """Find a .trc file's cell under 'Units', or a line such as 'Units=mm'."""
    rows = [list(filter(None, row)) for row in preamble]  # Some files double their tabs.
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        if stated := re.fullmatch(r"\W*(?:position_)?units?\W+(\w+)\W*", " ".join(row).lower()):
            return stated[1]
        if "Units" in row[: len(below)]:
            return below[row.index("Units")]
    return ""


def _is_grouped(text: str, decimal_mark: str) -> bool:
    """Tell whether a number has thousands separators, as in 1,234.5 or 1 234,5."""
    other = "," if decimal_mark == "." else "."
    return bool(
        re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{other}'’\s]\d{{3}})+([{decimal_mark}]\d+)?", text)
    )


def _decimal_mark(rows: list[list[str]]) -> str:
    """Return the mark that most of the early cells show, among those that leave no doubt."""
    if not any("," in cell for row in rows[:200] for cell in row):
        return "."
    marks = [
        mark
        for row in rows[:200]
        for cell in row
        for mark, other in (".,", ",.")
        if mark in cell and _NUMBER_LIKE.fullmatch(cell) and not _is_grouped(cell, other)
    ]
    return "," if marks.count(",") > marks.count(".") else "."
