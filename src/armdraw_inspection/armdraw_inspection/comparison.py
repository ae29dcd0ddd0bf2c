"""The ink beside its strokes: the path error both ways, and the gaps.

The pen's centre ran along the middle of a line. Where lines have run together, as at a sharp
corner or in shading, it ran one radius inside the outline, and may have been anywhere further in.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from armdraw_common.arrays import Array
from armdraw_inspection.ink import RIM, Ink, Layer
from armdraw_inspection.outline import Points
from armdraw_inspection.strokes import Move, Strokes, pairs, refine, stretches, tree_of
from armdraw_metrics.measuring.lines import Flags, Indices

SINGLE = 1.3
"""Ink up to so many times its pen's usual width is one line."""

# Lengths, m.
USUAL_RADIUS = 2.5e-4  # Of a pen that has left no single line.
SPECK = 1.5e-3  # A mark that is smaller than this, and as far from any stroke, is dust.
SHORTEST = 6e-4  # A shorter gap is no gap, and shorter ink between two gaps is only a crossing.
CORNER = 3e-3  # Ink that cuts a corner skips up to this much of its stroke.
SHADING = 2e-3  # Lines that run together over this width are shading.


@dataclass(frozen=True)
class Comparison:
    """Points are x + 1j * y in the ``paper`` frame, and all lengths are in metres.

    Attributes:
        move: Takes the strokes onto the ink as a whole. No error is measured after it.
        middles: Points of the ink's middle line, (m,).
        across: The unit vector across the line at each, or 0 where lines run together, (m,).
        strays: The distance from each of them to the strokes, (m,).
        left: The same after ``move``, (m,).
        lengths: How much line each of them stands for, (m,).
        misses: The distance from each point of the strokes to the ink, (n,).
        inked: Whether each point of the strokes was drawn, if perhaps out of place, (n,).
        pen_width: Of the line that most of the ink has.
        ignored: The places of marks that are taken for dust, or for what held the sheet.
        cover: The share of the shading's area that is ink. None without shading.
    """

    strokes: Strokes
    move: Move
    middles: Points
    across: Points
    strays: Array
    left: Array
    lengths: Array
    misses: Array
    inked: Flags
    pen_width: float
    ignored: Points
    cover: float | None

    @property
    def largest(self) -> float:
        """The largest error of either way."""
        return float(max(self.strays.max(), self.misses.max()))

    @property
    def rms(self) -> float:
        """The root mean square of the errors both ways, weighted by length."""
        weights = np.append(self.lengths, self.strokes.weights)
        return float(np.sqrt(np.average(np.append(self.strays, self.misses) ** 2, weights=weights)))

    @property
    def inked_share(self) -> float:
        """The share of the strokes' length that was drawn."""
        return float(np.average(self.inked, weights=self.strokes.weights))

    def gaps(self) -> list[tuple[int, float, float]]:
        """Return each stretch without ink: its stroke, and its ends' distances along that."""
        strokes, stretch = self.strokes, stretches(self.strokes, self.inked)
        firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
        lasts = np.append(firsts[1:], len(stretch)) - 1
        return [
            (int(strokes.stroke[first]), float(strokes.along[first]), float(strokes.along[last]))
            for first, last in zip(firsts, lasts, strict=True)
            if not self.inked[first]
        ]


def compare(
    ink: Ink, strokes: Strokes, pens: Indices, rough: Move, reach: float
) -> Comparison | None:
    """Compare ink with strokes, each of which has a pen's number. None if all of it is dust.

    Ink further than ``reach`` from a stroke, after the move of the whole, has not drawn it.
    """
    sure = np.isfinite(ink.width)
    middles = ink.outline + ink.inward * np.where(sure, ink.width / 2, USUAL_RADIUS)
    if not len(middles):
        return None
    move = refine(strokes, middles, ink.inward, rough)
    offsets, nearest = strokes.nearest(move.undone(middles))
    kept, ignored = _without_dust(ink, np.abs(offsets), middles - offsets * move.factor)
    if not kept.any():
        return None
    outline, inward, width = ink.outline[kept], ink.inward[kept], ink.width[kept]
    pen = pens[strokes.stroke[nearest[kept]]]
    radii = np.array([_radius(width[pen == number]) for number in range(pens.max() + 1)])
    radius = radii[pen]
    single = width < 2 * SINGLE * radius
    middles = outline + inward * np.where(single, width / 2, radius)
    chosen = single if single.mean() > 0.2 else np.ones_like(single)
    move = refine(strokes, middles[chosen], inward[chosen], move)

    def strays(by: Move) -> Array:
        def apart(points: Points) -> Array:
            return np.abs(strokes.nearest(by.undone(points))[0])

        errors = np.where(single, 0, -radius) + apart(np.where(single, middles, outline))
        # What passes for a line may be a bridge of blur between two. Then both its sides are near.
        far = np.flatnonzero(single & (errors > 1e-4))
        sides = np.maximum(apart(outline[far]), apart(2 * middles[far] - outline[far]))
        errors[far] = np.minimum(errors[far], sides - radius[far])
        return np.maximum(errors, 0)

    to_middles, to_outline = tree_of(middles), tree_of(outline)
    solid = SINGLE * radii[pens[strokes.stroke]]
    pixel = ink.marks.pixel
    # A line may end round or square, so its last radius is not known.
    unknown = np.maximum(solid / SINGLE - np.minimum(strokes.along, strokes.remaining), 0)
    unknown *= strokes.along + strokes.remaining > 0

    def misses(by: Move) -> tuple[Array, Indices]:
        points = by(strokes.points)
        distances, index = to_middles.query(pairs(points))
        # The middle line has a point only every pixel.
        offset = (points - middles[index]) / inward[index]
        distances = np.hypot(offset.real, np.maximum(np.abs(offset.imag) - pixel / 2, 0))
        on = np.flatnonzero((ink.marks.at(points, 0) > 0) & (distances > pixel / 4))
        depths = to_outline.query(pairs(points[on]), distance_upper_bound=solid.max())[0]
        distances[on] = np.minimum(distances[on], np.maximum(solid[on] - depths, 0))
        return np.maximum(distances - unknown, 0), index

    left = strays(move)
    distances, index = misses(move)
    # The nearest ink has drawn a point unless it lies much nearer to another part of the drawing.
    slack = np.maximum(np.maximum(1.2e-4, 0.8 * pixel), solid * (1 - 1 / SINGLE))
    inked = (distances**2 <= 1.5 * left[index] ** 2 + slack**2) & (distances < reach)
    # A line that ripples is nearest on its slopes, but its crests have drawn what lies under them.
    inked[strokes.nearest(move.undone(middles[single & (left > 2e-4) & (left < SPECK)]))[1]] = True
    return Comparison(
        strokes=strokes,
        move=move,
        middles=middles,
        across=inward * single,
        strays=strays(Move()),
        left=left,
        lengths=pixel / 2 / np.maximum(np.abs(inward.real), np.abs(inward.imag)),
        misses=misses(Move())[0],
        inked=_with_cut_corners(strokes, _tidied(strokes, inked), middles[index], ink.marks),
        pen_width=2 * float(np.median(radius)),
        ignored=ignored,
        cover=_cover(ink.marks, strokes, move, 2 * float(np.median(radius))),
    )


def _radius(widths: Array) -> float:
    """Return half the width of a pen's single lines, which are its narrowest."""
    widths = widths[np.isfinite(widths)]
    if len(widths) < 10:
        return USUAL_RADIUS
    return float(np.median(widths[widths < 1.5 * np.quantile(widths, 0.25)])) / 2


def _without_dust(ink: Ink, distances: Array, places: Points) -> tuple[Flags, Points]:
    """Tell which points of the outline are a pen's, and return the places of the other marks.

    ``places`` are the nearest points of the strokes, at ``distances`` from the ink's middle.
    """
    _, first, mark = np.unique(ink.mark, return_index=True, return_inverse=True)

    def least(values: np.ndarray) -> np.ndarray:
        lowest = np.full(len(first), np.inf)
        np.minimum.at(lowest, mark, values)
        return lowest

    x, y = ink.outline.real, ink.outline.imag
    extent = -np.minimum(least(x) + least(-x), least(y) + least(-y))
    width, height = ink.marks.size
    at_rim = least(np.minimum(width / 2 - np.abs(x), height / 2 - np.abs(y))) < RIM + 1e-3
    apart = least(distances)
    dust = (apart > SPECK) & ((extent < SPECK) | at_rim)
    drawn_by = ink.marks.at(places[first], 0)  # A speck beside a line that is there is dust too.
    dust |= (extent < SPECK) & (drawn_by > 0) & (drawn_by != ink.mark[first])
    dust |= (extent < _radius(ink.width)) & (apart > extent + 1e-4)
    return ~dust[mark], ink.outline[first[dust]]


def _tidied(strokes: Strokes, inked: Flags) -> Flags:
    """Drop the ink, and then the gaps, that are too short to be either."""
    whole = np.bincount(strokes.stroke)[strokes.stroke]
    for short, limit in ((False, SHORTEST / 2), (True, SHORTEST), (False, SHORTEST)):
        stretch = stretches(strokes, inked)
        is_part = np.bincount(stretch)[stretch] < whole
        brief = np.bincount(stretch, strokes.weights)[stretch] < limit
        inked = inked ^ (brief & is_part & (inked == short))
    return inked


def _with_cut_corners(strokes: Strokes, inked: Flags, nearest: Points, marks: Layer) -> Flags:
    """Close each short gap if ink runs unbroken between the ink that is ``nearest`` to its ends."""
    stretch = stretches(strokes, inked)
    firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
    lasts = np.append(firsts[1:], len(stretch)) - 1
    inside = (strokes.along[firsts] > 0) & (strokes.remaining[lasts] > strokes.spacing / 2)
    ends = nearest[firsts - 1], nearest[(lasts + 1) % len(nearest)]
    unbroken = (marks.at(np.linspace(*ends, 9), 0) > 0).all(axis=0)
    return inked | (inside & unbroken & (np.bincount(stretch, strokes.weights) < CORNER))[stretch]


def _cover(marks: Layer, strokes: Strokes, move: Move, pen_width: float) -> float | None:
    """Return the share of ink in the areas that the strokes should fill."""
    grid = Layer(np.empty([round(4 * side / SHADING) for side in marks.size[::-1]]), marks.size)
    filled = strokes.density(move, grid, SHADING / 4) * pen_width > 0.85
    shading: NDArray = ndimage.binary_erosion(filled, iterations=2)
    if shading.sum() < 100:
        return None
    return float((marks.at(grid.points(*np.nonzero(shading)), 0) > 0).mean())
