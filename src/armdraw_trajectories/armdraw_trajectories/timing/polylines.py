"""Many polylines in one array, and the removal of the points that they can do without."""

from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Mask, spread
from armdraw_model.arrays import Array

SAME_POINT = 1e-9
"""Points that are nearer to each other than this are one, m."""

_FARTHEST_POINT_ROUNDS = 24


@dataclass(frozen=True)
class Polylines:
    """Polylines end to end.

    Attributes:
        points: (n, 3), m.
        piece: The polyline that each point belongs to, (n,), counting up from 0 without a gap.
        leeway: How far a blend may pass from each point, (n,), m. At 0 the pen stops there.
    """

    points: Array
    piece: Indices
    leeway: Array

    @property
    def is_first(self) -> Mask:
        """Which points start a polyline."""
        return np.diff(self.piece, prepend=-1) > 0

    @property
    def is_last(self) -> Mask:
        """Which points end a polyline."""
        return np.roll(self.is_first, -1)

    def only(self, kept: Mask) -> "Polylines":
        """Return the polylines through the ``kept`` points."""
        return Polylines(self.points[kept], self.piece[kept], self.leeway[kept])

    def without_repeats(self) -> "Polylines":
        """Drop each point that repeats the one before it."""
        lines = self
        while True:
            steps = norm(np.diff(lines.points, axis=0, prepend=lines.points[:1]))
            kept = lines.is_first | (steps > SAME_POINT)
            if kept.all():
                return lines
            lines = lines.only(kept)

    def segments(self) -> tuple[Array, Array]:
        """Return the length (n,), m, and direction (n, 3) from each point on; 0 at a last one."""
        steps = np.diff(self.points, axis=0, append=self.points[-1:])
        steps[self.is_last] = 0
        return norm(steps), unit(steps)

    def turns(self) -> Array:
        """Return the change of direction at each point, (n,), rad; 0 at a polyline's ends."""
        after = self.segments()[1]
        before = np.roll(after, 1, axis=0)
        angles = 2 * np.arctan2(norm(after - before), norm(after + before))
        return np.where(self.is_first | self.is_last, 0.0, angles)


def norm(vectors: Array) -> Array:
    """Return the length of each row."""
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def unit(vectors: Array) -> Array:
    """Return each row at length 1. A row of zeros stays so."""
    return vectors / np.maximum(norm(vectors), 1e-100)[:, None]


def simplify(lines: Polylines, within: float) -> Polylines:
    """Drop jitter and needless points from level polylines, moving them by at most ``within``, m.

    This is Douglas and Peucker's method, on all open spans at once. What a new segment strays is
    taken off the leeway of its two ends.
    """
    kept = lines.is_first | lines.is_last | _on_even_curve(lines)
    strayed = np.zeros(len(kept))
    anchors = np.flatnonzero(kept)
    starts, ends = anchors[:-1], anchors[1:]
    rounds = 0
    while (is_open := ends - starts > 1).any():
        starts, ends = starts[is_open], ends[is_open]
        worst, splits = _farthest(lines.points, starts, ends)
        if rounds >= _FARTHEST_POINT_ROUNDS:  # A zigzag would shed only one point a round.
            splits = (starts + ends) // 2
        fits = worst <= within
        for side in (starts[fits], ends[fits]):
            strayed[side] = np.maximum(strayed[side], worst[fits])
        splits = splits[~fits]
        kept[splits] = True
        starts, ends = np.append(starts[~fits], splits), np.append(splits, ends[~fits])
        rounds += 1
    return Polylines(lines.points, lines.piece, lines.leeway - strayed).only(kept).without_repeats()


def _on_even_curve(lines: Polylines) -> Mask:
    """Find the points of cleanly sampled curves. Thinning those would make the curvature ripple."""
    lengths, after = lines.segments()
    before = np.roll(after, 1, axis=0)
    side = np.sign(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
    turns = lines.turns()
    curvature = 2 * side * turns / np.maximum(lengths + np.roll(lengths, 1), SAME_POINT)
    ripple = np.abs(np.roll(curvature, 1) - 2 * curvature + np.roll(curvature, -1))
    even = (ripple < 0.2 * np.abs(curvature)) & (turns > 1e-6) & (turns < 0.5)
    core = even & np.roll(even, 1) & np.roll(even, -1)
    return np.any([np.roll(core, shift) for shift in range(-2, 3)], axis=0)


def _farthest(points: Array, starts: Indices, ends: Indices) -> tuple[Array, Indices]:
    """For each span, return the greatest distance of a point from its chord, and which point."""
    span, rank = spread(ends - starts - 1)
    inner = starts[span] + 1 + rank
    chords = (points[ends] - points[starts])[span]
    offsets = points[inner] - points[starts[span]]
    along = np.einsum("ij,ij->i", offsets, chords) / np.maximum(norm(chords), SAME_POINT) ** 2
    distances = norm(offsets - np.clip(along, 0, 1)[:, None] * chords)
    firsts = np.flatnonzero(rank == 0)
    worst = np.maximum.reduceat(distances, firsts)
    return worst, np.maximum.reduceat(np.where(distances == worst[span], inner, 0), firsts)
