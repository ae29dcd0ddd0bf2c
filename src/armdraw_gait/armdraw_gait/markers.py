"""A file of markers, and the names under which labs record the leg's landmarks."""

import re
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.c3d import is_c3d, read_c3d_markers
from armdraw_gait.sampling import even_frames, on_frames
from armdraw_gait.table import read_table
from armdraw_gait.units import METRES
from armdraw_model.arrays import Array

USUAL_NAMES = {
    "hip": "hip hjc hipjc hipcentre hipcenter greatertrochanter trochanter troch gtr",
    "knee": "knee kjc kneejc kneelat+kneemed lknee+mknee lfc+mfc fle+fme kneelat kne lfc fle",
    "ankle": "ankle ajc anklejc anklelat+anklemed lankle+mankle lmal+mmal fal+tam anklelat "
    "ank lmal fal",
    "mt5": "mt5 5mt meta5 mth5 fm5 vmh fifthmetatarsal metatarsal toelat mt2 fm2 toe",
    "heel": "heel hee cal fcc",
    "toe": "toe toetip",
    "asis": "asis asi ias",
    "sacrum": "sacrum sacral vsacral sacr rpsis+lpsis rpsi+lpsi rips+lips",
}
"""By preference, in lower case, without side or punctuation. A + means the midpoint.

Marker sets without a fifth metatarsal, such as Plug-in Gait, end the foot at the second or the toe.
"""

SHANK_NAMES = r"(shank|tib|sk|(tb|sh)[ _.]?\d)"
"""How the markers of a cluster on the shank begin, after their side: R.Shank.Upper, RTB1, R.SH1."""

OTHER_SIDE = {"right": "left", "left": "right"}


class Markers:
    """The markers of a C3D, CSV or .trc file, on even frames.

    Attributes:
        time: (n,) s.
        names: As the file spells them.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._table = read_c3d_markers(path) if is_c3d(path) else read_table(path, "Trajectories")
        self._columns: dict[str, list[tuple[str, int]]] = {}
        for column, heading in enumerate(self._table.names):
            if parts := re.fullmatch(r"(.+?)[ _.:-]*([xyz])", heading, re.IGNORECASE):
                self._columns.setdefault(parts[1], []).append((parts[2].lower(), column))
        self.names = list(self._columns)
        if not self.names:
            raise Refusal(
                f"{path} has no markers. Name its columns hip_x, hip_y, knee_x and so on."
            )
        self.time, self._rows = even_frames(self._table.time(), path)
        self._by_key = {_key(name): name for name in reversed(self.names)}

    def position(self, name: str) -> Array:
        """Return a marker in the file's axes, (n, 3) m, NaN in its gaps. A missing axis is 0."""
        columns = dict(self._columns[name])
        if len(columns) != len(self._columns[name]) or len(columns) < 2:
            found = ", ".join(self._table.names[column] for _, column in self._columns[name])
            raise Refusal(
                f"{self.path}: the marker {name} has the columns {found}. "
                "It needs x and y, and z if there is one, once each."
            )
        units = [self._table.units[column] for column in columns.values()]
        unit = next(filter(None, [*units, self._table.length_unit, "m"]))
        values = np.zeros((len(self._rows), 3))
        for axis, column in columns.items():
            values[:, "xyz".index(axis)] = self._table.numbers(column, METRES, unit)
        return _without_dropouts(on_frames(values, self._rows))

    def named(self, given: str) -> list[str]:
        """Return the markers that a user means by NAME or NAME+NAME, or none if any is absent."""
        if given in self.names:
            return [given]
        keys = [_key(part) for part in given.split("+")]
        return [self._by_key[key] for key in keys] if set(keys) <= set(self._by_key) else []

    def usual(self, landmark: str, side: str) -> list[str]:
        """Return the markers whose midpoint is a landmark of USUAL_NAMES, or none."""
        for choice in USUAL_NAMES[landmark].split():
            for form in (f"{side[0]}{{}}", f"{side}{{}}", f"{{}}{side[0]}", f"{{}}{side}", "{}"):
                if found := self.named("+".join(map(form.format, choice.split("+")))):
                    return found
        return []

    def on_segment(self, segment: str, side: str) -> list[str]:
        """Return the markers that name a side and a segment, such as R.Shank.Upper."""
        pattern = rf"({side[0]}|{side}){segment}.*|{segment}.*({side}|[ _.]{side[0]})"
        return [
            name
            for key, name in sorted(self._by_key.items())
            if re.fullmatch(pattern, key) or re.fullmatch(pattern, name.lower())
        ]


def _key(name: str) -> str:
    """'Subject 1:R.Knee' gives rknee."""
    return re.sub(r"[\W_]", "", name.rsplit(":", 1)[-1].lower())


def _without_dropouts(values: Array) -> Array:
    """Some systems write 0, 0, 0 for a hidden marker. That is a gap unless it really is there."""
    is_zero = (values == 0).all(axis=1)
    seen = np.flatnonzero(~is_zero & ~np.isnan(values).any(axis=1))
    if len(seen) and is_zero.any():
        distance = np.interp(np.arange(len(values)), seen, np.linalg.norm(values[seen], axis=1))
        values[is_zero & (distance > 0.1)] = np.nan
    return values
