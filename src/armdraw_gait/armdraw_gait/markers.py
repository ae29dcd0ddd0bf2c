"""A file of markers, and which of them stand for the leg's landmarks."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_gait.c3d import is_c3d, read_c3d_markers
from armdraw_gait.marker_names import USUAL_NAMES, is_named, key
from armdraw_gait.recording import Recording, read_recording
from armdraw_gait.sampling import even_frames, on_frames
from armdraw_gait.units import METRES

_Readers = list[tuple[str, Callable[[], Array]]]


class Markers:
    """The markers of a C3D, CSV or .trc file, on even frames.

    Attributes:
        time: (n,) s.
        names: As the file spells them. The second marker of one name is NAME#2.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        readers: _Readers
        if is_c3d(path):
            self.time, positions = read_c3d_markers(path)
            readers = [(name, position.copy) for name, position in positions]
        else:
            table = read_recording(path, "Trajectories")
            self.time, rows = even_frames(table.time(), path)
            readers = _text_readers(table, rows)
        self._readers, count = {}, Counter[str]()
        for name, read in readers:
            count[name] += 1
            self._readers[name if count[name] == 1 else f"{name}#{count[name]}"] = read
        self.names = list(self._readers)
        self._positions: dict[str, Array] = {}

    def position(self, name: str) -> Array:
        """Return a marker in the file's axes, (n, 3) m, NaN in its gaps. A missing axis is 0."""
        if name not in self._positions:
            self._positions[name] = _without_dropouts(self._readers[name]())
        return self._positions[name]

    def named(self, given: str) -> list[str]:
        """Return the markers that a user means by NAME or NAME+NAME, or none if any is absent."""
        spellings = {key(name): name for name in reversed(self.names)}
        parts = [given] if given in self.names else given.split("+")
        found = [part if part in self.names else spellings.get(key(part), "") for part in parts]
        return found if all(found) else []

    def usual(self, landmark: str, side: str) -> list[str]:
        """Return the markers whose midpoint is a landmark of USUAL_NAMES, or none.

        A marker that came off after the static trial is often still listed, so a choice gives way
        to a later one that is in view for much longer.
        """
        choices = [
            names
            for patterns in USUAL_NAMES[landmark]
            if all(names := [self._best(pattern, side) for pattern in patterns])
        ]
        seen = [min(map(self._frames_seen, names)) for names in choices]
        return next((c for c, n in zip(choices, seen, strict=True) if n > 0.8 * max(seen)), [])

    def on_segment(self, segment: str, side: str) -> list[str]:
        """Return the markers that name a side and a segment, such as R.Shank.Upper."""
        pattern = rf"({side[0]}|{side}){segment}.*|{segment}.*({side}|[ _.]{side[0]})"
        return [
            name
            for name in sorted(self.names)
            if re.fullmatch(pattern, key(name)) or re.fullmatch(pattern, name.lower())
        ]

    def names_in_view(self) -> list[str]:
        """Return the markers that have a position in some frame."""
        names = []
        for name in self.names:
            with contextlib.suppress(Refusal):  # A column such as "index" only looks like one.
                names += [name] * bool(self._frames_seen(name))
        return names

    def _best(self, pattern: str, side: str) -> str:
        """Return the first marker that fits and is in view for about as long as any, or ""."""
        for wanted in (side, ""):
            if names := [n for n in self.names if is_named(n.partition("#")[0], pattern, wanted)]:
                most = max(map(self._frames_seen, names))
                return next(name for name in names if self._frames_seen(name) >= 0.8 * most)
        return ""

    def _frames_seen(self, name: str) -> int:
        return int(np.isfinite(self.position(name)).all(axis=1).sum())


def _text_readers(table: Recording, rows: np.ndarray) -> _Readers:
    """Group the columns by marker. A marker's cells are read only if it is asked for."""
    markers: list[tuple[str, dict[str, int]]] = []
    latest: dict[str, dict[str, int]] = {}
    for column, heading in enumerate(table.names):
        if parts := re.fullmatch(r"(.+?)[ _.:-]*([xyz])", heading, re.IGNORECASE):
            name, axis = parts[1], parts[2].lower()
            if name not in latest or axis in latest[name]:
                latest[name] = {}
                markers.append((name, latest[name]))
            latest[name][axis] = column
    if not markers:
        raise Refusal(
            f"{table.path} has no markers. Name its columns hip_x, hip_y, knee_x and so on."
        )

    def read(name: str, columns: dict[str, int]) -> Array:
        if len(columns) < 2:
            raise Refusal(
                f"{table.path}: a marker {name} has only a column for {''.join(columns)}. "
                "It needs x and y, and z if there is one, once each."
            )
        units = [table.units[column] for column in columns.values()]
        unit = next(filter(None, [*units, table.length_unit, "m"]))
        values = np.zeros((len(rows), 3))
        for axis, column in columns.items():
            values[:, "xyz".index(axis)] = table.numbers(column, METRES, unit)
        return on_frames(values, rows)

    return [(name, partial(read, name, columns)) for name, columns in markers]


def _without_dropouts(values: Array) -> Array:
    """Some systems write 0, 0, 0 for a hidden marker. That is a gap unless it really is there."""
    is_zero = (values == 0).all(axis=1)
    seen = np.flatnonzero(~is_zero & ~np.isnan(values).any(axis=1))
    if len(seen):
        distance = np.interp(np.arange(len(values)), seen, np.linalg.norm(values[seen], axis=1))
        is_zero &= distance > 0.1
    return np.where(is_zero[:, None], np.nan, values)
