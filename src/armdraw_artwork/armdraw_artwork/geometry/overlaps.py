"""Cutting out the parts of lines that lie on earlier lines."""

from collections.abc import Iterator

import numpy as np

from armdraw_artwork.geometry.plane import (
    Indices,
    Mask,
    Points,
    as_pairs,
    as_points,
    owners,
    spread,
)
from armdraw_common.arrays import Array

_EXACT = 1e-6  # m; lines this close are the same line, but for rounding
_SHORTEST_EXACT = 0.0005  # m; in mid-stroke, a shorter overlap is not worth a lift
_SHORTEST_NEAR = 0.01  # m; curves that only touch stay close for less than this
_BOTH = np.array([0, 1])
_SECTORS = 16  # of a half turn; only segments that run the same way are compared
_MOST_CANDIDATES = 200_000_000  # pairs that lie in one strip
_CHUNK = 500_000  # of those, compared at once


class TooDense(Exception):
    """Too many lines lie close together to compare them all."""


def without_overlaps(strokes: list[Array], reach: float) -> list[list[Array]]:
    """What is left of each stroke, (n, 2) in m, if no line is drawn twice.

    Lines lie on each other where they run within ``reach``, m. Lines that cross or touch do not.

    Raises:
        TooDense: If that would take minutes to work out.
    """
    points, owner = as_points(np.concatenate(strokes)), owners(strokes)
    # Give each point a position on one ruler that runs along all the strokes, with a gap of 1 m
    # between strokes.
    steps = np.where(np.diff(owner) == 0, np.abs(np.diff(points)), 1.0)
    ruler = np.append(0, np.cumsum(steps))
    first = np.flatnonzero((np.diff(owner) == 0) & (steps > 0))
    left = [[stroke] for stroke in strokes]
    dots: set[complex] = set()
    for index, stroke in enumerate(strokes):
        if len(stroke) == 1:
            left[index] = [] if complex(*stroke[0]) in dots else left[index]
            dots.add(complex(*stroke[0]))
    if len(first) < 2:
        return left

    spans, is_exact = _covered(points[first], points[first + 1], ruler[first], reach)
    ends = ruler[np.searchsorted(owner, np.arange(len(strokes))[:, None] + _BOTH) - _BOTH]
    near = _worth_cutting(_merged(spans), ends, _SHORTEST_NEAR)
    exact = _worth_cutting(_merged(spans[is_exact]), ends, _SHORTEST_EXACT)
    cuts = _merged(np.concatenate([near, exact]))
    cut_owner = np.searchsorted(ends[:, 0], cuts.mean(axis=1)) - 1
    for index in np.unique(cut_owner).tolist():
        own = cuts[slice(*np.searchsorted(cut_owner, [index, index + 1]))]
        kept = np.concatenate([ends[index, :1], own.ravel(), ends[index, 1:]]).reshape(-1, 2)
        line = slice(*np.searchsorted(owner, [index, index + 1]))
        left[index] = [
            _part(points[line], ruler[line], *span) for span in kept if span[1] - span[0] > reach
        ]
    return left


def _covered(starts: Points, ends: Points, distances: Array, reach: float) -> tuple[Array, Mask]:
    """The spans of the ruler, (n, 2), that lie on earlier segments, and which do so exactly."""
    lengths = np.abs(ends - starts)
    # Plain copies are found by sorting, since a cut in fifty passes would make too many pairs.
    keys = np.sort(np.round(np.column_stack([starts, ends]) / _EXACT), axis=1)
    order = np.lexsort(keys.T)
    is_copy = np.zeros(len(keys), dtype=bool)
    is_copy[order[1:]] = (np.diff(keys[order], axis=0) == 0).all(axis=1)
    copies = np.column_stack([distances, distances + lengths])[is_copy]
    own = np.flatnonzero(~is_copy)
    starts, steps, distances = starts[own], (ends - starts)[own], distances[own]

    found = [_lying_on(starts, steps, *pairs, reach) for pairs in _neighbours(starts, steps, reach)]
    later, earlier, spans, gaps = map(np.concatenate, zip(*found, strict=True))
    # A pair can be found in two sectors, so count it once. A segment that is removed must not be
    # the reason to remove another, or a dense fan of lines would vanish whole.
    once = np.unique(later * len(own) + earlier, return_index=True)[1]
    covered = np.bincount(later[once], (spans[:, 1] - spans[:, 0])[once], len(own))
    counts = (covered[earlier] < 0.999 * np.abs(steps[earlier])) | (gaps <= _EXACT)
    spans = (spans + distances[later, None])[counts]
    is_exact = np.append(np.ones(len(copies), dtype=bool), gaps[counts] <= _EXACT)
    return np.concatenate([copies, spans]), is_exact


def _lying_on(
    starts: Points, steps: Points, later: Indices, earlier: Indices, reach: float
) -> tuple[Indices, Indices, Array, Array]:
    """The pairs of segments that stay within reach for as long as they run side by side.

    Returns:
        The later and the earlier of each, their common span along the later, and their widest gap.
    """
    length = np.abs(steps[later])
    # In these coordinates the later segment runs along the x axis, from 0 to its length.
    turn = steps[later].conj() / length
    start, step = (starts[earlier] - starts[later]) * turn, steps[earlier] * turn
    spans = np.sort(np.column_stack([start.real, (start + step).real])).clip(0, length[:, None])
    slope = (step.imag / step.real)[:, None]
    gaps = np.abs(start.imag[:, None] + (spans - start.real[:, None]) * slope).max(axis=1)
    keep = (spans[:, 1] - spans[:, 0] > 1e-3 * _EXACT) & (gaps <= reach)
    return later[keep], earlier[keep], spans[keep], gaps[keep]


def _neighbours(starts: Points, steps: Points, reach: float) -> Iterator[tuple[Indices, Indices]]:
    """Pairs of a segment and an earlier one that may lie on each other, some at a time.

    Segments are sorted into sectors by their direction. Each sector is turned to run along x, so
    that its segments' boxes are thin, and is then swept in y.
    """
    lengths, width = np.abs(steps), np.pi / _SECTORS
    direction = np.angle(steps) / width
    sector, tilt = np.round(direction).astype(int), direction - np.round(direction)
    # A segment near its sector's border is also a guest in the next sector. A short segment's
    # direction is less certain, so its border zone is wider.
    guests = np.flatnonzero(np.abs(tilt) + 4 * reach / lengths / width > 0.5)
    segment = np.append(np.arange(len(steps)), guests)
    sector = np.append(sector, sector[guests] + np.where(tilt[guests] > 0, 1, -1)) % _SECTORS
    doubled = (steps**2 / lengths)[segment]  # the same for a segment and for its reverse
    sums = np.bincount(sector, doubled.real) + 1j * np.bincount(sector, doubled.imag)
    tips = np.column_stack([starts, starts + steps])[segment]
    tips *= np.exp(-0.5j * np.angle(sums))[sector, None]
    x, y = np.sort(tips.real), np.sort(tips.imag)
    y += (sector * (np.ptp(y) + 2 * reach))[:, None]
    order = np.argsort(y[:, 0])
    x, y, segment, is_guest = x[order], y[order], segment[order], order >= len(steps)

    counts = np.searchsorted(y[:, 0], y[:, 1] + reach) - np.arange(len(y)) - 1
    totals = np.cumsum(counts)
    if totals[-1] > _MOST_CANDIDATES:
        raise TooDense
    borders = np.searchsorted(totals, np.arange(_CHUNK, totals[-1], _CHUNK))
    near = 0
    for chunk in np.split(np.arange(len(y)), borders):
        member, rank = spread(counts[chunk])
        one, other = chunk[member], chunk[member] + 1 + rank
        meet = (x[one, 0] < x[other, 1]) & (x[other, 0] < x[one, 1])
        meet &= ~(is_guest[one] & is_guest[other])
        if (near := near + meet.sum()) > _MOST_CANDIDATES / 20:
            raise TooDense
        pairs = segment[one[meet]], segment[other[meet]]
        yield np.maximum(*pairs), np.minimum(*pairs)


def _merged(spans: Array) -> Array:
    """The union of spans, (n, 2), in order."""
    if not len(spans):
        return spans
    starts, ends = spans[np.argsort(spans[:, 0])].T
    ends = np.maximum.accumulate(ends)
    is_first = starts > np.append(-np.inf, ends[:-1]) + 5 * _EXACT
    return np.column_stack([starts[is_first], ends[np.roll(is_first, -1)]])


def _worth_cutting(spans: Array, ends: Array, shortest: float) -> Array:
    """The spans that are long enough, or are a whole stroke. ``ends`` are those of the strokes."""
    own = ends[np.searchsorted(ends[:, 0], spans.mean(axis=1)) - 1]
    is_whole = (np.abs(spans - own) < 5 * _EXACT).all(axis=1)
    return np.asarray(spans[is_whole | (spans[:, 1] - spans[:, 0] >= shortest)])


def _part(line: Points, distances: Array, start: float, end: float) -> Array:
    inside = (distances > start + 5 * _EXACT) & (distances < end - 5 * _EXACT)
    tips = np.interp([start, end], distances, line)
    return as_pairs(np.concatenate([tips[:1], line[inside], tips[1:]]))
