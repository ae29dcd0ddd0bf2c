"""Where a sheet may lie in a picture, roughly: four long edges with paper inside them.

Points are complex numbers, column + 1j * row, in pixels from the picture's corner.
"""

import itertools
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from skimage.feature import canny, peak_local_max

from armdraw_common.arrays import Array

Points = NDArray[np.complexfloating]

SIDE = 800
"""The search looks at this many pixels along the picture's longer side."""

INK_WIDTH = 7
"""Anything darker than its surroundings and narrower than so many of those pixels is no edge."""

MOST_EDGES = 24
LEAST_SEEN = 0.6
"""The share of each side that must show. Tape or a clip may hide the rest."""

LEAST_AREA = 0.06
"""The least share of the picture that the sheet fills."""


@dataclass(frozen=True, eq=False)
class Edge:
    """A parabola, as a lens bends a straight edge into one. The paper lies toward ``normal``.

    Attributes:
        bend: The polynomial that gives the distance along ``normal`` from that along the edge.
        seen: The sorted whole distances along the edge at which it shows.
        is_border: Whether it is the picture's own.
    """

    normal: complex
    bend: Array
    seen: Array
    is_border: bool = False

    def along(self, points: Points | complex) -> Array:
        """Return the distances along the edge of some points."""
        return np.real(points / (-1j * self.normal))

    def at(self, along: Array) -> Points:
        """Return the points at some distances along the edge."""
        return self.normal * (np.polyval(self.bend, along) - 1j * along)

    def meets(self, other: "Edge") -> complex:
        """Return the corner with an edge that is far from parallel."""
        along = np.array(self.seen.mean())
        for _ in range(4):
            ends = self.at(along + np.array([0, 1]))
            gaps = np.real((ends - other.at(other.along(ends))) / other.normal)
            along = np.clip(along - gaps[0] / (gaps[1] - gaps[0]), -3 * SIDE, 3 * SIDE)
        return complex(self.at(along))

    def share_seen(self, start: complex, end: complex) -> float:
        """Return how much of the edge shows between two corners."""
        ends = self.along(np.array([start, end]))
        return float(np.diff(np.searchsorted(self.seen, ends))[0] / max(ends[1] - ends[0], 1))


@dataclass(frozen=True, eq=False)
class Outline:
    """Four edges, clockwise, each from its corner to the next, in pixels ``shrink`` times as wide.

    A ``faint`` one lies on a scanner's white lid, which may be the brighter of the two.
    """

    edges: tuple[Edge, ...]
    corners: Points
    shrink: float
    faint: bool

    @property
    def sides(self) -> Points:
        """The vector along each side, (4,)."""
        return np.roll(self.corners, -1) - self.corners

    @property
    def cropped(self) -> bool:
        """Whether the picture's border stands in for an edge."""
        return any(edge.is_border for edge in self.edges)


def stretch(sides: Points, aspect: float) -> float:
    """Return by what share the proportions of four sides miss the long side over the short one."""
    lengths = np.abs(sides)
    return abs(abs(np.log(lengths[::2].sum() / lengths[1::2].sum())) - np.log(aspect))


def slant(sides: Points) -> float:
    """Return the most that a corner misses a right angle, rad."""
    return float(np.abs(np.angle(np.roll(sides, -1) / (1j * sides))).max())


def find_outlines(grey: Image.Image, aspect: float) -> list[Outline]:
    """Return the likeliest outlines, the best first, of a sheet ``aspect`` times as long as wide.

    The picture's border counts as an edge only of a rectangle with those proportions.
    """
    shrink = max(grey.size) / SIDE
    size = (max(int(grey.width / shrink), 1), max(int(grey.height / shrink), 1))
    box = (0, 0, min(size[0] * shrink, grey.width), min(size[1] * shrink, grey.height))
    small = np.log(np.asarray(grey.resize(size, Image.Resampling.BILINEAR, box), float) + 30)
    inside = (slice(INK_WIDTH, -INK_WIDTH),) * 2
    blank = ndimage.grey_closing(np.pad(small, INK_WIDTH), INK_WIDTH)[inside]
    borders = _borders(grey.width / shrink, grey.height / shrink)

    def ranked(image: Array, faint: bool) -> list[tuple[float, Outline]]:
        outlines = _outlines(_edges(image, faint) + borders, shrink, faint)
        return [
            (_merit(each, blank), each) for each in outlines if _may_be_sheet(each, aspect, blank)
        ]

    found = ranked(blank, faint=False)
    if not found or max(found, key=itemgetter(0))[1].cropped:
        found += ranked(small, faint=True)
    distinct: list[Outline] = []
    for _, outline in sorted(found, key=itemgetter(0), reverse=True):
        apart = (np.abs(outline.corners[:, None] - each.corners).min(axis=1) for each in distinct)
        if all(distances.max() > 4 for distances in apart):
            distinct.append(outline)
    # Drawn lines can pass for faint edges, so they never crowd out the others.
    faint = [outline for outline in distinct if outline.faint][:3]
    clear = [outline for outline in distinct if not outline.faint][:3]
    return [outline for outline in distinct if outline in faint + clear]


def _borders(width: float, height: float) -> list[Edge]:
    everywhere = np.arange(-SIDE, SIDE, dtype=float)
    places = {1j: 0, -1: -width, -1j: -height, 1: 0}
    return [Edge(normal, np.array([0, 0, at]), everywhere, True) for normal, at in places.items()]


def _edges(image: Array, faint: bool) -> list[Edge]:
    """Find the longest edges, by a Hough transform in which each pixel votes for its direction."""
    rows, columns = np.nonzero(canny(image, 1.2, 0.02, 0.04, mode="nearest"))
    down, across = (ndimage.gaussian_filter(image, 2, order) for order in ((1, 0), (0, 1)))
    points = columns + 0.5 + 1j * (rows + 0.5)
    slopes = across[rows, columns] + 1j * down[rows, columns]
    weights = np.minimum(np.abs(slopes) / 0.04, 1)
    if faint:  # Either side may be the paper, which lies nearly square on a scanner.
        square = np.abs(np.angle(slopes**4)) < 4 * np.radians(15)
        points, slopes, weights = points[square], slopes[square], weights[square]
        middle = complex(*image.shape[::-1]) / 2
        slopes = slopes * np.sign(np.real((middle - points) * slopes.conj()))
        weights = np.abs(np.real((middle - points) * slopes.conj()) / np.abs(slopes)) / SIDE
    reach = 1.5 * SIDE
    degrees = np.rint(np.degrees(np.angle(slopes)))[:, None] + np.arange(-4, 5)
    places = np.real(points[:, None] * np.exp(-1j * np.radians(degrees)))
    cells = (degrees % 360 * reach + (places + reach) // 2).astype(int)
    votes = np.bincount(cells.ravel(), weights.repeat(9), int(360 * reach)).reshape(360, -1)
    votes = ndimage.uniform_filter(votes, (1, 2))
    edges, free = [], np.ones(len(points), dtype=bool)
    for degree, place in peak_local_max(votes, 2, 6, exclude_border=False, num_peaks=150):
        normal = np.exp(1j * np.radians(degree))
        facing = np.flatnonzero(np.abs(np.angle(slopes / normal)) < np.radians(15))
        edge, own = _follow(points[facing], np.abs(slopes[facing]), normal, 2 * place - reach)
        if edge and free[facing[own]].mean() > 0.4:
            free[facing[own]] = False
            edges.append(edge)
        if len(edges) == MOST_EDGES:
            break
    return edges


def _follow(
    points: Points, slopes: Array, normal: complex, place: float
) -> tuple[Edge | None, NDArray]:
    """Grow a parabola from a straight line, over the points on it that are not far fainter."""
    local = points / (-1j * normal)
    bend = np.array([0, 0, place])
    for width in (2.5, 2.5, 2.5, 2, 1.5):
        own = np.abs(local.imag - np.polyval(bend, local.real)) < width
        own &= slopes * slopes[own].sum() > 0.3 * (slopes[own] ** 2).sum()
        seen = np.unique(np.floor(local.real[own][:, None] + [-1, 0, 1]))
        if len(seen) < SIDE / 10:
            return None, own
        bend = np.polyfit(local.real[own], local.imag[own], 2)
    is_straight = abs(bend[0]) * np.ptp(seen) < 0.2
    return Edge(normal, bend, seen) if is_straight else None, own


def _outlines(edges: list[Edge], shrink: float, faint: bool) -> list[Outline]:
    """Return every way round four edges in which most of each side shows."""
    corners = {
        (one, other): one.meets(other)
        for one, other in itertools.permutations(edges, 2)
        if abs(np.angle(other.normal / (1j * one.normal))) < np.radians(45)
    }
    after = {one: [other for other in edges if (one, other) in corners] for one in edges}
    shown = {
        (before, edge, following)
        for (before, edge), start in corners.items()
        for following in after[edge]
        if edge.share_seen(start, corners[edge, following]) > LEAST_SEEN
    }
    outlines = []
    for a, b in corners:
        for c in (c for c in after[b] if (a, b, c) in shown):
            for d in after[c]:
                first = min(a, b, c, d, key=edges.index) is a
                if first and {(b, c, d), (c, d, a), (d, a, b)} <= shown:
                    points = np.array([corners[pair] for pair in ((d, a), (a, b), (b, c), (c, d))])
                    if _area(points) > LEAST_AREA * 0.75 * SIDE**2:
                        outlines.append(Outline((a, b, c, d), points, shrink, faint))
    return outlines


def _area(corners: Points) -> float:
    return float(np.imag(corners.conj() * np.roll(corners, -1)).sum() / 2)


def _rims(outline: Outline, blank: Array) -> Array:
    """Return the logarithm of the brightness just inside each side, (4,)."""
    along = outline.corners[:, None] + np.linspace(0.05, 0.95, 40) * outline.sides[:, None]
    rims = np.array(
        [
            edge.at(edge.along(row)) + 4 * edge.normal
            for edge, row in zip(outline.edges, along, strict=True)
        ]
    )
    return ndimage.map_coordinates(blank, [rims.imag, rims.real], order=0, mode="nearest").mean(
        axis=1
    )


def _may_be_sheet(outline: Outline, aspect: float, blank: Array) -> bool:
    """A photograph may show a sheet at a slant. A scan shows it square, and white to its edges."""
    if not (outline.cropped or outline.faint):
        return stretch(outline.sides, aspect) < 0.55
    is_square = slant(outline.sides) < 0.01 and stretch(outline.sides, aspect) < 0.015
    return is_square and _rims(outline, blank).min() > np.quantile(blank[::4, ::4], 0.9) - 0.3


def _merit(outline: Outline, blank: Array) -> float:
    """Score an outline: its edges are real and show, and it is large, with bright paper inside."""
    sides = zip(outline.edges, outline.corners, outline.sides, strict=True)
    seen = sum(
        0.7 if edge.is_border else edge.share_seen(at, at + side) for edge, at, side in sides
    )
    return float(seen + 0.5 * (np.log(_area(outline.corners)) + _rims(outline, blank).sum()))
