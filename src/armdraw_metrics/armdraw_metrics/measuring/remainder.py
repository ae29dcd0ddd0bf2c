"""What is left to draw after an interrupted run.

Nearness alone cannot tell: ink that is half a millimetre off covers the next line of a hatch, and
a crossing puts ink on a line that was never drawn. So each piece of ink is matched to one place in
the drawing, by the Viterbi algorithm, which prefers to follow the strokes in their order.
"""

import numpy as np

from armdraw_metrics.measuring.lines import Lines, fraction_along
from armdraw_metrics.storage.run import Run
from armdraw_metrics.storage.summary import COMPLETE
from armdraw_model.arrays import Array

# Lengths, m.
STEP = 1e-3  # Ink and strokes are matched in pieces of about this length.
NEAR = 5e-4  # Ink this near to a stroke is as good as on it.
REACH = 1e-3  # Ink further than this from its stroke has not drawn it.
JUMP = 5e-3  # What it costs to leave the drawing's order.
SLACK = 7.5e-4  # A lagging pen falls short of a stroke's ends by up to this.
FINE = 5e-5  # Where the ink stops for good, even this much is worth drawing.
OVERLAP = 5e-4  # The new ink starts and ends this far inside the old.
BETWEEN = 1e-3  # How far a stroke starts after the last one's end, along the drawing.

CANDIDATES = 20
POINTS_AT_ONCE = 1000


def missing_strokes(run: Run) -> tuple[list[Array], list[str]]:
    """Return the parts of the strokes that the measured ink lacks, in order, and their pens."""
    ink = run.ink()
    if not len(ink) or not run.strokes:
        return list(run.strokes), list(run.pens)
    drawing = Lines.from_strokes(run.strokes)
    covered = _covered(_evenly(ink), drawing)
    frontier = covered[-1, 1] if len(covered) and run.summary["status"] not in COMPLETE else np.nan
    strokes, pens = [], []
    places = np.split(_places(drawing), np.flatnonzero(drawing.starts)[1:])
    for along, pen, following in zip(places, run.pens, run.pens[1:], strict=False):
        if pen != following and 0 < along[-1] - frontier < SLACK:
            frontier = np.nan  # It stopped at a change of pen, and that pen had finished.
    for stroke, pen, along in zip(run.strokes, run.pens, places, strict=True):
        for start, end in _gaps(along[0], along[-1], covered, frontier):
            ends = np.column_stack([np.interp([start, end], along, axis) for axis in stroke.T])
            inside = stroke[(along > start + 1e-9) & (along < end - 1e-9)]
            whole = start == along[0] and end == along[-1]
            strokes.append(stroke if whole else np.vstack([ends[0], inside, ends[1]]))
            pens.append(pen)
    return strokes, pens


def last_pen(run: Run, missing: list[Array]) -> str:
    """Name the pen that made a run's last ink, given what ``missing_strokes`` returned."""
    untouched = set(map(id, missing))
    used = [
        pen
        for stroke, pen in zip(run.strokes, run.pens, strict=True)
        if id(stroke) not in untouched
    ]
    return used[-1] if used else run.pens[0]


def _places(lines: Lines) -> Array:
    """Return each point's distance along the whole drawing."""
    lengths = lines.lengths() + BETWEEN * lines.ends
    return np.cumsum(lengths) - lengths


def _evenly(ink: Lines) -> Lines:
    """Keep a point about every ``STEP``, and both ends of every line."""
    fine, _ = ink.simplified(FINE / 2).subdivided(STEP / 4)
    keep = fine.starts | fine.ends | (np.diff(_places(fine) // STEP, prepend=-1) > 0)
    return Lines(fine.points[keep], fine.starts[keep])


def _candidates(points: Array, drawing: Lines) -> tuple[Array, Array]:
    """Return the nearest places along the drawing, and their distances, each (n, candidates)."""
    from scipy.spatial import KDTree

    pieces, _ = drawing.subdivided(STEP)
    real = ~pieces.ends | pieces.starts
    origins, steps = pieces.points[real], pieces.steps()[real]
    places, lengths = _places(pieces)[real], pieces.lengths()[real]
    tree = KDTree(origins + steps / 2)
    count = min(CANDIDATES, len(origins))
    along, distances = np.empty((2, len(points), count))
    for first in range(0, len(points), POINTS_AT_ONCE):
        part = slice(first, first + POINTS_AT_ONCE)
        near = tree.query(points[part], count)[1].reshape(-1, count)
        offsets = points[part, None] - origins[near]
        fractions = fraction_along(offsets, steps[near])
        along[part] = places[near] + fractions * lengths[near]
        distances[part] = np.linalg.norm(offsets - fractions[..., None] * steps[near], axis=2)
    return along, distances


def _match(ink: Lines, drawing: Lines) -> tuple[Array, Array]:
    """Return, for each point of ink, its place along the drawing and its distance from there."""
    along, distances = _candidates(ink.points, drawing)
    misfits = np.maximum(distances - NEAR, 0) + 0.002 * distances
    travelled = np.linalg.norm(np.diff(ink.points, axis=0, prepend=ink.points[:1]), axis=1)
    came_from = np.zeros(along.shape, dtype=np.uint8)
    costs = np.minimum(along[0], JUMP) + misfits[0]
    for n in range(1, len(ink)):
        advances = along[n][:, None] - along[n - 1]
        surprise = np.abs(advances - travelled[n])
        if ink.starts[n]:  # The pen was up: the next stroke is just as likely.
            surprise = np.minimum(surprise, np.abs(advances - BETWEEN))
        totals = costs + np.minimum(surprise, JUMP)
        came_from[n] = totals.argmin(axis=1)
        costs = totals.min(axis=1) + misfits[n]
    chosen = [int(costs.argmin())]
    for n in range(len(ink) - 1, 0, -1):
        chosen.append(came_from[n, chosen[-1]])
    picks = np.arange(len(ink)), np.array(chosen[::-1])
    return along[picks], distances[picks]


def _covered(ink: Lines, drawing: Lines) -> Array:
    """Return the inked stretches along the drawing, sorted and apart, (k, 2)."""
    along, distances = _match(ink, drawing)
    on_stroke = distances <= REACH
    following = np.roll(along, -1)
    joined = ~ink.ends & np.roll(on_stroke, -1) & (np.abs(following - along) < 3 * STEP)
    stretches = np.sort(np.column_stack([along, np.where(joined, following, along)])[on_stroke])
    starts, ends = stretches[np.argsort(stretches[:, 0])].T
    reached = np.maximum.accumulate(ends)
    fresh = starts > np.append(-np.inf, reached)[:-1] + FINE
    return np.column_stack([starts[fresh], reached[np.roll(fresh, -1)]])


def _gaps(start: float, end: float, covered: Array, frontier: float) -> list[tuple[float, float]]:
    """Return the stretches to draw of the stroke that runs from ``start`` to ``end``."""
    first = np.searchsorted(covered[:, 1], start - 1e-9)
    last = np.searchsorted(covered[:, 0], end + 1e-9)
    if first >= last:
        return [(start, end)]
    edges = np.concatenate([[start], covered[first:last].ravel(), [end]]).reshape(-1, 2)
    return [
        (max(low - OVERLAP, start), min(high + OVERLAP, end))
        for low, high in edges
        if high - low > (FINE if low == frontier else SLACK)
    ]
