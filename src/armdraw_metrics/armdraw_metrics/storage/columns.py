"""Reading a CSV of numbers that may be far larger than memory should hold."""

import csv
import itertools
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array

ROWS_AT_ONCE = 20_000
BYTES_IN_MEMORY = 16_000_000
RESTORE = "Restore the file as armdraw wrote it"


class Columns(Mapping[str, Array]):
    """A file's columns by name. They wait in a temporary file, and each look-up reads one.

    A last line that a killed writer left incomplete is ignored.
    """

    def __init__(self, path: Path, required: Sequence[str]) -> None:
        self._path = path
        self._store = tempfile.SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._store.close)
        self._blocks: list[tuple[int, int]] = []  # Where each starts, and its number of rows.
        try:
            with path.open(encoding="utf-8-sig") as file:
                self._names = [name.strip() for name in next(csv.reader([file.readline()]))]
                if missing := [name for name in required if name not in self._names]:
                    raise Refusal(
                        f"The first line of {path} has no column {missing[0]}. {RESTORE}: "
                        "a header, then numbers, with commas between them."
                    )
                number = 2
                while lines := list(itertools.islice(file, ROWS_AT_ONCE)):
                    self._add(lines, number)
                    number += len(lines)
        except (UnicodeDecodeError, csv.Error) as error:
            raise Refusal(f"{path} is not UTF-8 text. {RESTORE}.") from error
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}. {RESTORE}.") from error

    def _add(self, lines: list[str], first_number: int) -> None:
        if not lines[-1].endswith("\n") and self._parse(lines[-1:]) is None:
            lines = lines[:-1]
        rows = self._parse(lines)
        if rows is None:
            bad = next(n for n, line in enumerate(lines) if self._parse([line]) is None)
            raise Refusal(
                f"Line {first_number + bad} of {self._path} is not {len(self._names)} numbers "
                f"with commas between them. {RESTORE}."
            )
        self._blocks.append((self._store.tell(), len(rows)))
        self._store.write(rows.T.tobytes())

    def _parse(self, lines: list[str]) -> Array | None:
        lines = [line for line in lines if line.strip(", \t\n")]
        if not lines:
            return np.empty((0, len(self._names)))
        try:
            rows = np.loadtxt(lines, delimiter=",", ndmin=2, comments=None, quotechar='"')
        except ValueError:
            return None
        return rows if rows.shape[1] == len(self._names) and np.isfinite(rows).all() else None

    def __getitem__(self, name: str) -> Array:
        if name not in self._names:
            raise KeyError(name)
        parts = [np.empty(0)]
        for start, rows in self._blocks:
            self._store.seek(start + 8 * rows * self._names.index(name))
            parts.append(np.frombuffer(self._store.read(8 * rows)))
        return np.concatenate(parts)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def stack(self, names: Sequence[str], rows: np.ndarray | slice = slice(None)) -> Array:
        """Return some columns side by side, (n, len(names)), or only some of their ``rows``."""
        return np.column_stack([self[name][rows] for name in names])
