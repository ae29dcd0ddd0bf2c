"""Path error: exact distances between the ink and the strokes, both ways."""

from dataclasses import dataclass

import numpy as np

from armdraw_metrics.measuring.lines import Indices, Lines, fraction_along
from armdraw_model.arrays import Array

SPACING = 1e-4
"""Distances are taken at every vertex and this often in between, m."""

MOST_ADDED_POINTS = 1_000_000
"""Beyond this, the spacing grows with the length of the lines."""

PAIRS_AT_ONCE = 200_000
"""How many distances from a point to a segment are held in memory."""


class Distances:
    """Finds the nearest point of some lines, which must not be empty.

    Shapely's ``STRtree`` gives the same answers, and takes 2.5 times as long.
    """

    def __init__(self, lines: Lines) -> None:
        from scipy.spatial import KDTree

        # A pen at rest repeats one point, and the search would have to visit every copy.
        new = lines.starts | np.roll(lines.steps().any(axis=1), 1)
        lines = Lines(lines.points[new], lines.starts[new])
        lengths = lines.lengths()
        self._longest = max(min(2 * lengths.mean(), 5e-4), lengths.sum() / MOST_ADDED_POINTS, 1e-6)
        fine, _ = lines.subdivided(self._longest)
        self._points, self._steps = fine.points, fine.steps()
        self._tree = KDTree(fine.points, leafsize=32, balanced_tree=False)

    def offsets(self, points: Array, neighbours: int = 4) -> Array:
        """Return the vector to each of ``points`` (n, 2) from the nearest point of the lines."""
        neighbours = min(neighbours, len(self._points))
        offsets = np.empty_like(points)
        batch = max(PAIRS_AT_ONCE // (2 * neighbours), 1)
        for first in range(0, len(points), batch):
            offsets[first : first + batch] = self._search(points[first : first + batch], neighbours)
        return offsets

    def _search(self, points: Array, neighbours: int) -> Array:
        radii, vertices = (
            found.reshape(len(points), -1) for found in self._tree.query(points, neighbours)
        )
        segments = np.hstack([vertices, vertices - 1])
        steps = self._steps.take(segments, axis=0)
        offsets = points[:, None] - self._points.take(segments, axis=0)
        offsets -= fraction_along(offsets, steps)[..., None] * steps
        squares = np.einsum("nki,nki->nk", offsets, offsets)
        best = offsets[np.arange(len(points)), squares.argmin(axis=1)]
        # A nearer segment has an end within hypot(distance, half its length) of the point.
        unsure = radii[:, -1] ** 2 < squares.min(axis=1) + self._longest**2 / 4
        if neighbours < len(self._points) and unsure.any():
            best[unsure] = self.offsets(points[unsure], 4 * neighbours)
        return best


@dataclass(frozen=True)
class Deviation:
    """How far some lines are from others.

    Attributes:
        lines: The measured lines, subdivided.
        source: For each of their points, the original point that it is or follows, (n,).
        offsets: The vector to each point from the nearest point of the other lines, (n, 2), m.
        worst: The largest distance, m.
        worst_at: Where that is, (2,), m.
        worst_after: The point that it follows.
    """

    lines: Lines
    source: Indices
    offsets: Array
    worst: float
    worst_at: Array
    worst_after: int

    @property
    def distances(self) -> Array:
        """The length of each offset, (n,), m."""
        return np.hypot(*self.offsets.T)

    @property
    def with_peak(self) -> Array:
        """The ``distances``, with ``worst`` in place of the one that it follows, for a plot."""
        return np.where(np.arange(len(self.lines)) == self.worst_after, self.worst, self.distances)

    @property
    def weights(self) -> Array:
        """The length of line that each point stands for, (n,), m. A dot counts as ``SPACING``."""
        lengths = self.lines.lengths()
        weights = (lengths + np.roll(lengths, 1)) / 2
        firsts = np.flatnonzero(self.lines.starts)
        weights[firsts] += np.maximum(SPACING - np.add.reduceat(lengths, firsts), 0)
        return weights


@dataclass(frozen=True)
class PathError:
    """From all ``ink`` to the nearest stroke, and from all ``strokes`` to the nearest ink."""

    ink: Deviation
    strokes: Deviation

    @property
    def larger(self) -> Deviation:
        """The way that has the largest distance."""
        return self.ink if self.ink.worst >= self.strokes.worst else self.strokes

    def millimetres(self, ink_only: bool = False) -> dict[str, float]:
        """Return the largest distance, and the root mean square by length, over both ways."""
        ways = [self.ink] if ink_only else [self.ink, self.strokes]
        squares = np.concatenate([way.distances**2 for way in ways])
        mean = np.average(squares, weights=np.concatenate([way.weights for way in ways]))
        return {"max": 1e3 * max(way.worst for way in ways), "rms": 1e3 * float(np.sqrt(mean))}


def path_error(ink: Lines, strokes: Lines) -> PathError | None:
    """Measure the error in the paper's plane. None without ink or without strokes."""
    if not len(ink) or not len(strokes):
        return None
    return PathError(_deviation(ink, Distances(strokes)), _deviation(strokes, Distances(ink)))


def _deviation(lines: Lines, others: Distances) -> Deviation:
    fine, source = lines.subdivided(max(SPACING, lines.lengths().sum() / MOST_ADDED_POINTS))
    offsets = others.offsets(fine.points)
    distances = np.hypot(*offsets.T)
    # The peak may lie between two points, so look ever closer beside the furthest ones.
    furthest = np.argsort(distances)[-200:]
    beside = np.union1d(furthest, furthest - 1)
    all_steps, fractions, peaks = (
        fine.steps(),
        np.full(len(beside), 0.5),
        np.zeros((len(beside), 1)),
    )
    for reach in (0.5, 0.05):
        # No distance changes faster than its point moves, which rules most places out.
        tops = peaks.max(axis=1)
        hopeful = tops + reach * np.hypot(*all_steps[beside].T) >= tops.max()
        beside, fractions = beside[hopeful], fractions[hopeful]
        origins, steps = fine.points[beside], all_steps[beside]
        fractions = (fractions[:, None] + np.linspace(-reach, reach, 11)).clip(0, 1)
        close = origins[:, None] + fractions[..., None] * steps[:, None]
        peaks = np.hypot(*others.offsets(close.reshape(-1, 2)).T).reshape(fractions.shape)
        fractions = np.take_along_axis(fractions, peaks.argmax(axis=1)[:, None], axis=1)[:, 0]
    worst_at = close.reshape(-1, 2)[peaks.argmax()]
    after = int(beside[peaks.max(axis=1).argmax()] % len(fine))
    return Deviation(fine, source, offsets, float(peaks.max()), worst_at, after)
