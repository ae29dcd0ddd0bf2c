"""CSV files of results."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from armdraw_metrics.storage.files import whole_file

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path | str, columns: Mapping[str, ArrayLike]) -> None:
    """Write columns of one length under their names. Numbers keep every digit; True is 1."""
    cells = [_cells(np.asarray(column)) for column in columns.values()]
    with whole_file(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, columns))
        writer.writerows(zip(*cells, strict=True))


def write_rows(path: Path | str, rows: Sequence[Mapping[str, object]]) -> None:
    """Write rows that have the same keys. A figure that is None is written as nan."""
    cells = [[np.nan if cell is None else cell for cell in row.values()] for row in rows]
    write_csv(path, dict(zip(rows[0], np.array(cells, dtype=object).T, strict=True)))


def _cells(column: np.ndarray) -> list:
    if column.dtype.kind in "OU":
        return [_as_text(cell) if isinstance(cell, str) else cell for cell in column.tolist()]
    return (column.astype(int) if column.dtype.kind == "b" else column).tolist()


def _as_text(text: str) -> str:
    """Keep a spreadsheet from reading the text as a formula."""
    return "'" + text if text.startswith(FORMULA_STARTS) else text
