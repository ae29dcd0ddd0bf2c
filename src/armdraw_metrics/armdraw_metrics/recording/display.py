"""What a live view shows, thinned to a size that stays bounded."""

import numpy as np

from armdraw_core.pen_path import PenPath
from armdraw_metrics.measuring.lines import NO_LINES, Flags, Lines
from armdraw_metrics.measuring.path_error import SPACING, Distances
from armdraw_model.arrays import Array

TOLERANCE = 2e-5
"""Thinning starts from this, m."""

MOST_SEGMENTS = 15_000
DOT_SIZE = 3e-4

INK_COLOUR = (11, 42, 107)
PAPER_COLOUR = (255, 255, 255)
PLAN_COLOUR = (150, 180, 215)
PEN_UP_COLOUR = (240, 160, 110)


def shown_segments(lines: Lines, height: float = 0.0) -> Array:
    """Thin plane lines to at most ``MOST_SEGMENTS``, (k, 2, 3), ``height`` above the paper, m."""
    segments = _spread(lines.simplified(TOLERANCE, MOST_SEGMENTS).segments(DOT_SIZE))
    return np.concatenate([segments, np.full((len(segments), 2, 1), height)], axis=2)


def planned_segments(path: PenPath) -> tuple[Array, Array]:
    """Return a path's strokes and its pen-up moves as segments, each (k, 2, 3), m."""
    knots = path.position.times
    halves = (knots[1:] + knots[:-1]) / 2 if len(knots) < 100_000 else knots
    times = np.unique(np.concatenate([knots, halves, path.stroke_times.ravel()]))
    points = path.position.sample(times)[0]
    down = path.pen_down(times)
    height = float(np.median(points[down, 2])) if down.any() else 0.0
    # A pen-up move includes the ends of the strokes on either side, and keeps a few points.
    moves = Lines.from_samples(points, ~(down & np.roll(down, 1) & np.roll(down, -1)))
    keep = moves.starts | moves.ends | (np.arange(len(moves)) % (len(moves) // 5000 + 1) == 0)
    moves = Lines(moves.points[keep], moves.starts[keep])
    strokes = Lines.from_samples(points[:, :2], down)
    return shown_segments(strokes, max(height, 0.0)), _spread(moves.segments())


def _spread(segments: Array) -> Array:
    return segments[:: len(segments) // (MOST_SEGMENTS + 1) + 1]


class LiveInk:
    """The ink so far.

    Attributes:
        lines: The ink, thinned.
        worst: Its largest distance from the strokes, before thinning, m.
    """

    def __init__(self, strokes: Lines) -> None:
        self.lines = NO_LINES
        self.worst = 0.0
        # This is slow, so it is done before the arm moves.
        self._distances = Distances(strokes) if len(strokes) else None
        self._last_tip, self._last_ink = np.zeros((1, 2)), np.zeros(1, dtype=bool)

    def add(self, tip: Array, ink: Flags) -> None:
        """Take the next samples: the tip in the ``paper`` frame, (n, 3), and whether it inks."""
        continued = bool(self._last_ink[0])
        points, chosen = np.vstack([self._last_tip, tip[:, :2]]), np.append(self._last_ink, ink)
        self._last_tip, self._last_ink = points[-1:], chosen[-1:]
        if not ink.any():
            return
        fresh = Lines.from_samples(points, chosen)
        if self._distances:
            offsets = self._distances.offsets(fresh.subdivided(SPACING)[0].points)
            self.worst = max(self.worst, float(np.hypot(*offsets.T).max()))
        fresh = fresh.simplified(TOLERANCE)
        self.lines = self.lines.then(Lines(fresh.points[continued:], fresh.starts[continued:]))
        if len(self.lines) > 4 * MOST_SEGMENTS:
            self._thin()

    def _thin(self) -> None:
        lines = self.lines.simplified(TOLERANCE, 2 * MOST_SEGMENTS)
        if len(lines) > 3 * MOST_SEGMENTS:  # Too many lines, not too many points in each.
            lines = Lines.from_strokes(lines.split()[::-2][::-1])
        self.lines = lines
