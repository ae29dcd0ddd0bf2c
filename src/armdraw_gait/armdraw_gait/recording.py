"""Columns of numbers over time, from the text files of spreadsheets and of capture software."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_common.table import Table, is_number, read_table
from armdraw_common.text_file import lines_of, read_bytes
from armdraw_gait import layouts
from armdraw_gait.units import SECONDS, UNITS, plain_unit, scale_of, split_unit

LARGEST_FILE = 50_000_000  # bytes
MOST_ROWS = 300_000
_TIME = re.compile(r"t|time([ _]?stamp)?", re.IGNORECASE)
_COUNTER = re.compile(r"frame#?|sample", re.IGNORECASE)


@dataclass(frozen=True)
class Recording:
    """A table with a time for each row.

    Attributes:
        names: Of the columns, without their ``units``, which are "" where none is given.
        length_unit: What the lines above the header give as the unit of length, or "".
    """

    path: Path
    table: Table
    names: list[str]
    units: list[str]
    length_unit: str

    def numbers(self, column: int, known: dict[str, float], default: str) -> Array:
        """Return a column in SI units, NaN where it is empty. ``known`` has its possible units."""
        with _naming(self.path):
            scale = scale_of(self.units[column] or default, known, self.names[column])
            return scale * self.table.numbers(column, self.names[column])

    def time(self) -> Array:
        """Return every row's time, s."""
        column, lines = _first_named(_TIME, self.names), self.table.lines
        time = self._counted_time() if column is None else self.numbers(column, SECONDS, "s")
        for row in np.flatnonzero(np.isnan(time)):
            raise Refusal(
                f"{self.path}, line {lines[row]}: the time is missing. Add it, or delete the line."
            )
        for row in np.flatnonzero(np.diff(time) <= 0) + 1:
            raise Refusal(
                f"{self.path}, line {lines[row]}: the time goes from {time[row - 1]:g} s to "
                f"{time[row]:g} s. Sort the rows by time, with one row for each, "
                "and save every decimal."
            )
        return time

    def _counted_time(self) -> Array:
        """Frames count from 1. Vicon splits each into sub-frames, which count from 0."""
        column, rate = _first_named(_COUNTER, self.names), layouts.stated_rate(self.table.above)
        if column is None or not rate:
            raise Refusal(
                f"{self.path} has no column of time, and no rate for its frames. Add a column "
                "time_s, or a line such as SampleRate=100 above the header."
            )
        count = self.numbers(column, {"": 1.0}, "") - 1
        if "Sub Frame" in self.names:
            within = self.numbers(self.names.index("Sub Frame"), {"": 1.0}, "")
            count = count * (np.nan_to_num(within).max() + 1) + within
        return count / rate


def read_recording(path: Path, block: str) -> Recording:
    """Read a file whose header names a column of time or of frames.

    Vicon Nexus writes several tables into one file. ``block`` is the title of the one to read.
    """
    with _naming(path):
        if len(lines := lines_of(read_bytes(path, LARGEST_FILE))) > MOST_ROWS:
            raise Refusal(f"It has over {MOST_ROWS:,} lines. Export a shorter part of the trial.")
        span = layouts.block_of(lines, block)
        table = read_table(
            lines[span], _is_header, lambda cell: plain_unit(cell) in UNITS, span.start + 1
        )
        if not table.names:
            raise Refusal("It has no header with a column of time. Name one time_s or time_ms.")
        # Neither a lone line of text nor a line of dashes is data.
        table = table.only(lambda row: "".join(row[1:]).strip("-") or any(map(is_number, row)))
        header = layouts.plain_names(table.names, table.above)
        if table.rows and (by_axis := layouts.trc_names(header, table.rows[0])):
            header, table = by_axis, replace(table, rows=table.rows[1:], lines=table.lines[1:])
        if len(table.rows) < 2:
            raise Refusal("It has a header but no series of rows. Export the trial again.")
        table.require_width(len(header))
    names, beside = zip(*map(split_unit, header), strict=True)
    under = [unit.strip("-") for unit in table.units] + [""] * len(names)
    units = [second or first for first, second in zip(beside, under, strict=False)]
    return Recording(path, table, list(names), units, layouts.stated_length_unit(table.above))


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Cannot read {path}. {refusal}") from None


def _is_header(cells: list[str]) -> bool:
    names = [split_unit(cell)[0] for cell in cells]
    return len(names) > 2 and any(_COUNTER.fullmatch(n) or _TIME.fullmatch(n) for n in names)


def _first_named(pattern: re.Pattern[str], names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)
