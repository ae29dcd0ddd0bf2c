"""Parts of a drawing: one for each pen, and what is left of one after a pause."""

import itertools

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry.plane import as_points, distances_along
from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array

OVERLAP = 0.0002
"""How much of an interrupted stroke is drawn twice, so that no gap shows, m."""


def split_by_pen(drawing: Drawing) -> list[Drawing]:
    """Cut a drawing wherever its pen changes."""
    counts = (len(list(run)) for _, run in itertools.groupby(drawing.pens))
    firsts = itertools.accumulate(counts, initial=0)
    return [_part(drawing, first, stop) for first, stop in itertools.pairwise(firsts)]


def _part(drawing: Drawing, first: int, stop: int) -> Drawing:
    """Copy the strokes from ``first`` up to ``stop``, with their pens, rotations and heights."""
    turns, heights = (
        None if ends is None else ends[2 * first : 2 * stop].copy()
        for ends in (drawing.rotations, drawing.heights)
    )
    strokes, pens = list(drawing.strokes[first:stop]), drawing.pens[first:stop]
    return Drawing(strokes, pens, rotations=turns, heights=heights)


def plan_figures(drawing: Drawing, paths: list[PenPath]) -> dict[str, float]:
    """Sum up a drawing and the paths of its sections, as summary.json has it."""
    return {
        "pen_down_mm": 1000 * drawing.pen_down_length,
        "pen_up_mm": 1000 * drawing.pen_up_length,
        "planned_time_s": sum(
            float(path.stroke_times[-1, 1] - path.stroke_times[0, 0]) for path in paths
        ),
    }


def rest_of(drawing: Drawing, path: PenPath, reached: float) -> Drawing | None:
    """Return what is left of a drawing whose path was followed up to ``reached``, s."""
    begun = int(path.strokes_begun(reached))
    halfway = bool(path.pen_down(reached))
    rest = _part(drawing, begun - halfway, len(drawing.strokes))
    if halfway:
        start, end = path.stroke_times[begun - 1]
        whole = distances_along(as_points(rest.strokes[0]))[-1]
        rest.strokes[0] = _tail(rest.strokes[0], path, start, reached, end)
        if rest.heights is not None and whole:
            left = distances_along(as_points(rest.strokes[0]))[-1] / whole
            rest.heights[0] += (1 - left) * (rest.heights[1] - rest.heights[0])
        if rest.rotations is not None and path.rotation:
            rest.rotations[0] = path.rotation.sample(reached)[0]
    return rest if rest.strokes else None


def _tail(stroke: Array, path: PenPath, start: float, reached: float, end: float) -> Array:
    """Cut a stroke where the pen stopped. Distance drawn tells passes over one place apart."""
    lengths = distances_along(as_points(stroke))
    times = np.linspace(start, end, 2 + int((end - start) / 0.008))
    travelled = distances_along(as_points(path.position.sample(times)[0]))
    if min(lengths[-1], travelled[-1]) < OVERLAP:
        return stroke
    guess = np.interp(reached, times, travelled) * lengths[-1] / travelled[-1]
    doubt = abs(lengths[-1] - travelled[-1]) + OVERLAP  # Blended corners shorten the path.

    def points_at(distances: Array) -> Array:
        return np.column_stack([np.interp(distances, lengths, axis) for axis in stroke.T])

    near = guess + np.linspace(-doubt, doubt, 3 + int(2 * doubt / 2e-5))
    misses = np.linalg.norm(points_at(near) - path.position.sample(reached)[0][:2], axis=1)
    cut = max(0.0, near[misses <= misses.min() + OVERLAP / 2].min() - OVERLAP)
    return np.concatenate([points_at(np.array([cut])), stroke[lengths > cut + 1e-9]])
