"""The path's geometry: lines and the arcs that blend their corners, cut into short cells."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Mask, spread
from armdraw_model.arrays import Array
from armdraw_trajectories.profiles import quintic
from armdraw_trajectories.timing.polylines import Polylines, unit

CELL_LENGTH = 0.002
"""The longest cell, m. The joints' limits are taken to be constant along a cell."""

CELL_TURN = 0.3
"""The most that a cell bends, rad."""

_CELLS_WHILE_TURNING = 200
_STRAIGHT = 1e-9
_REVERSAL = np.radians(179)
_SLIVER = 1e-13


@dataclass(frozen=True)
class Track:
    """Cells of constant curvature. The pieces (strokes, or pen-up moves) follow one another.

    Attributes:
        start: Where each cell starts, (n, 3), m.
        tangent: Its direction there, (n, 3).
        normal: The direction in which it bends there, (n, 3).
        curvature: (n,), 1/m.
        length: (n,), m.
        piece: The piece that it belongs to, (n,). A dot has no cell.
        from_rest: Whether the pen stops at its start, (n,).
        ends: The first and last point of each piece, (pieces, 2, 3), m.
        rotations: The pen's rotation vector at those points, (pieces, 2, 3), or None if upright.
    """

    start: Array
    tangent: Array
    normal: Array
    curvature: Array
    length: Array
    piece: Indices
    from_rest: Mask
    ends: Array
    rotations: Array | None

    @cached_property
    def distance(self) -> Array:
        """The length of all the cells before each one, (n,), m."""
        return np.cumsum(self.length) - self.length

    def per_piece(self, amounts: Array) -> Array:
        """Add up the cells' ``amounts`` (n,) for each piece."""
        return np.bincount(self.piece, amounts, len(self.ends)).astype(float)

    def cut(self, counts: Indices) -> "Track":
        """Return the same track with each cell cut into so many equal ones. 0 drops a cell."""
        source, rank = spread(counts)
        length = self.length[source] / counts[source]
        tangent, normal = self.axes(source, rank * length)
        return replace(
            self,
            start=self.position(source, rank * length),
            tangent=tangent,
            normal=normal,
            curvature=self.curvature[source],
            length=length,
            piece=self.piece[source],
            from_rest=np.diff(np.cumsum(self.from_rest)[source], prepend=0) > 0,
        )

    def position(self, cells: Indices, along: Array) -> Array:
        """Return the points, (m, 3), that lie ``along`` metres into ``cells``."""
        angle = self.curvature[cells] * along
        ahead = along * np.sinc(angle / np.pi)
        aside = along * angle / 2 * np.sinc(angle / (2 * np.pi)) ** 2
        offset = ahead[:, None] * self.tangent[cells] + aside[:, None] * self.normal[cells]
        return self.start[cells] + offset

    def axes(self, cells: Indices, along: Array) -> tuple[Array, Array]:
        """Return the tangents and normals, each (m, 3), ``along`` metres into ``cells``."""
        angle = (self.curvature[cells] * along)[:, None]
        cos, sin = np.cos(angle), np.sin(angle)
        tangent, normal = self.tangent[cells], self.normal[cells]
        return cos * tangent + sin * normal, cos * normal - sin * tangent

    def rotation(self, cells: Indices, along: Array) -> tuple[Array, Array]:
        """Return the pen's rotation vectors, (m, 3), rad, and their change per metre."""
        assert self.rotations is not None
        lengths, piece = self.per_piece(self.length), self.piece[cells]
        covered = self.distance[cells] + along - (np.cumsum(lengths) - lengths)[piece]
        share, slope, _ = quintic(0, 1, 1).sample(covered / lengths[piece])
        first, last = self.rotations[piece, 0], self.rotations[piece, 1]
        turn = last - first
        return first + share[:, None] * turn, (slope / lengths[piece])[:, None] * turn


def blend(lines: Polylines, rotations: Array | None = None) -> Track:
    """Round each corner with the widest arc that its leeway and its neighbours allow."""
    lengths, after = lines.segments()
    before = np.roll(after, 1, axis=0)
    turns = lines.turns()
    stops = lines.is_first | (lines.leeway <= 0) | (turns > _REVERSAL)
    turns = np.where(stops | (turns < _STRAIGHT), 0.0, turns)

    reach = _reach(lengths, turns, lines.leeway)
    radius = np.divide(reach, np.tan(turns / 2), out=np.zeros_like(reach), where=turns > 0)
    curvature = np.divide(1, radius, out=np.zeros_like(reach), where=radius > 0)
    inward = unit(after - before * np.cos(turns)[:, None])

    def arc_then_line(arc: np.ndarray, line: np.ndarray) -> np.ndarray:
        return np.stack([arc, line], axis=1).reshape(-1, *arc.shape[1:])

    whole = Track(
        start=arc_then_line(
            lines.points - reach[:, None] * before, lines.points + reach[:, None] * after
        ),
        tangent=arc_then_line(before, after),
        normal=arc_then_line(inward, np.zeros_like(inward)),
        curvature=arc_then_line(curvature, np.zeros_like(curvature)),
        length=arc_then_line(radius * turns, lengths - reach - np.roll(reach, -1)),
        piece=np.repeat(lines.piece, 2),
        from_rest=arc_then_line(stops, np.zeros_like(stops)),
        ends=np.stack([lines.points[lines.is_first], lines.points[lines.is_last]], axis=1),
        rotations=rotations,
    )
    longest = np.full(len(whole.length), CELL_LENGTH)
    if rotations is not None:
        pieces = whole.per_piece(whole.length)[whole.piece]
        longest = np.clip(pieces / _CELLS_WHILE_TURNING, _SLIVER, longest)
    counts = np.ceil(whole.length * np.maximum(1 / longest, whole.curvature / CELL_TURN))
    return whole.cut(np.where(whole.length > _SLIVER, counts, 0).astype(np.intp))


def _reach(lengths: Array, turns: Array, leeway: Array) -> Array:
    """Return how far from each corner its arc meets the two lines, (n,), m.

    Two arcs that compete for a line share it so that their radii are equal.
    """
    wanted = np.divide(leeway, np.tan(turns / 4), out=np.zeros_like(turns), where=turns > 0)
    claim = np.tan(turns / 2)
    reach = wanted
    for line, neighbour in ((lengths, -1), (np.roll(lengths, 1), 1)):
        fair = line * claim / np.maximum(claim + np.roll(claim, neighbour), _STRAIGHT / 4)
        reach = np.minimum(reach, np.maximum(fair, line - np.roll(wanted, neighbour)))
    return reach
