"""Areas of the page: the inside of an outline by its fill rule, and lines cut by an area."""

from functools import cached_property
from itertools import groupby
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from armdraw_artwork import limits
from armdraw_artwork.geometry.plane import Indices, Mask, Points, as_pairs, as_points
from armdraw_common.arrays import Array

Region: TypeAlias = shapely.Geometry

_CHUNK = 1000  # segments that are tested for crossings at once


def box_around(points: Points, margin: float = 0) -> Region:
    x, y = points.real, points.imag
    return shapely.box(x.min() - margin, y.min() - margin, x.max() + margin, y.max() + margin)


def closed(line: Points) -> Points:
    return line if line[0] == line[-1] else np.append(line, line[0])


def has_area(ring: Points) -> bool:
    """Whether filling a polyline would paint anything."""
    spokes = ring - ring[0]
    return bool(
        np.abs((spokes[:-1].conj() * spokes[1:]).imag).sum() > 1e-9 * np.abs(spokes).max() ** 2
    )


def inside(rings: list[Points], is_even_odd: bool) -> Region:
    """The area that polylines enclose, by the even-odd or the nonzero rule."""
    rings = [closed(ring) for ring in rings if has_area(ring)]
    if not rings:
        return shapely.Polygon()
    if len(rings) == 1 and (simple := shapely.Polygon(as_pairs(rings[0]))).is_valid:
        return simple
    # Cut the plane into faces along every line, and keep the faces that the rule fills.
    edges = _edges(rings)
    tree = shapely.STRtree(shapely.linestrings(as_pairs(edges)))
    _overlaps(tree, tree.geometries)
    cut = shapely.union_all([shapely.LineString(as_pairs(ring)) for ring in rings])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(cut)))
    if not len(faces):
        return shapely.Polygon()
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).T
    ray_ends = edges.real.max() + 1 + 1j * y
    face, side = _overlaps(tree, shapely.linestrings(as_pairs(np.c_[x + 1j * y, ray_ends])))
    start, end = (edges[side] - (x + 1j * y)[face, None]).T
    direction = (end.imag > 0).astype(int) - (start.imag > 0)
    crosses = direction * (start.conj() * end).imag > 0
    winding = np.bincount(face, direction * crosses, len(faces))
    return shapely.union_all(faces[winding % 2 == 1 if is_even_odd else winding != 0])


def edge(rings: list[Points], is_even_odd: bool) -> list[Points]:
    """The edge of the area that closed rings enclose. Rings that do not meet are kept whole."""
    lines = [shapely.LineString(as_pairs(ring)) for ring in rings]
    if not shapely.MultiLineString(lines).is_simple:
        return boundary(inside(rings, is_even_odd))
    if is_even_odd or len(rings) == 1:
        return rings
    turns = np.where(shapely.is_ccw(lines), 1, -1)
    areas = np.array([shapely.Polygon(line) for line in lines])
    outer, inner = shapely.STRtree(lines).query(areas, "contains_properly")
    around = np.bincount(inner, turns[outer], len(rings))
    is_edge = (around == 0) | (around + turns == 0)
    return [ring for ring, keep in zip(rings, is_edge, strict=True) if keep]


def painted(coats: list[tuple[Region, bool]]) -> Region:
    """What is left if each region in turn is added, where its flag is true, or else taken away."""
    area: Region = shapely.Polygon()
    for adds, group in groupby(coats, key=lambda coat: coat[1]):
        coat = shapely.union_all([region for region, _ in group])
        area = area.union(coat) if adds else area.difference(coat)
    return area


def areas_of(overlay: Region) -> Region:
    """An intersection without the lines and points at which its operands only touch."""
    parts = shapely.get_parts(overlay)
    return shapely.MultiPolygon([part for part in parts if part.area > 0])


def boundary(region: Region) -> list[Points]:
    """A region's outer and inner rings."""
    rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(region)))
    return [as_points(shapely.get_coordinates(ring)) for ring in rings]


class Stencil:
    """Cuts lines at a region's edge. What is within ``slack`` of the edge counts as on it."""

    def __init__(self, region: Region, slack: float) -> None:
        self.region = region
        self._slack = slack
        shapely.prepare(region)

    @cached_property
    def _edges(self) -> Points:
        return _edges(boundary(self.region))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.linestrings(as_pairs(self._edges)))

    @cached_property
    def _grown(self) -> Region:
        grown = self.region.buffer(self._slack, join_style="bevel")
        shapely.prepare(grown)
        return grown

    def holds(self, box: Region) -> bool:
        """Whether nothing within a box would be cut off."""
        return bool(self.region.covers(box) or self._grown.covers(box))

    def cut(self, lines: list[Points], keep_inside: bool = True) -> list[Points]:
        """The parts of lines that are inside, or else outside, each with those on the edge.

        Unlike an overlay, this keeps each line's direction, its crossings and its retraced parts.
        """
        if not lines or not len(self._edges):
            return [] if keep_inside else lines
        if keep_inside and self.region.disjoint(box_around(np.concatenate(lines), self._slack)):
            return []
        doubled = [line if len(line) > 1 else line.repeat(2) for line in lines]
        segments = _edges(doubled)
        owner = np.repeat(np.arange(len(lines)), [len(line) - 1 for line in doubled])
        segment, fraction = self._crossings(segments)
        start, end = segments[segment].T
        starts = start + fraction * (end - start)
        is_last = np.diff(segment, append=-1) != 0
        ends = np.where(is_last, end, np.roll(starts, -1))

        middles = as_pairs((starts + ends) / 2)
        keep = shapely.contains_xy(self.region, middles) == keep_inside
        doubtful = np.flatnonzero(~keep & self._is_near(middles, middles))
        on_edge = self._tree.query(shapely.points(middles[doubtful]), "dwithin", self._slack)[0]
        keep[doubtful[on_edge]] = True

        kept = np.flatnonzero(keep)
        breaks = (np.diff(kept) > 1) | (np.diff(owner[segment[kept]]) > 0)
        parts = []
        for run in np.split(kept, np.flatnonzero(breaks) + 1) if len(kept) else []:
            part, whole = np.append(starts[run], ends[run[-1]]), lines[owner[segment[run[0]]]]
            is_whole = part[0] == whole[0] and part[-1] == whole[-1]
            if is_whole or np.abs(part - part[0]).max() > 4 * self._slack:
                parts.append(part)
        return parts

    def _is_near(self, lowest: Array, highest: Array) -> Mask:
        """Which boxes, given by their corners, (n, 2), meet the box around the region."""
        low, high = np.reshape(self.region.bounds, (2, 2))
        meets = (lowest <= high + self._slack) & (highest >= low - self._slack)
        return meets[:, 0] & meets[:, 1]

    def _crossings(self, segments: Points) -> tuple[Indices, Array]:
        """Where pieces start, in order: each one's segment, and how far along that it is."""
        pairs = as_pairs(segments)
        near = np.flatnonzero(self._is_near(pairs.min(axis=1), pairs.max(axis=1)))
        segment, edge = _overlaps(self._tree, shapely.linestrings(pairs[near]))
        segment = near[segment]
        (start, end), (edge_start, edge_end) = segments[segment].T, self._edges[edge].T
        along, across, between = end - start, edge_end - edge_start, edge_start - start
        with np.errstate(divide="ignore", invalid="ignore"):
            area = (along.conj() * across).imag
            fraction = (between.conj() * across).imag / area
            on_edge = (between.conj() * along).imag / area
        crosses = (np.abs(fraction - 0.5) < 0.5 - 1e-12) & (np.abs(on_edge - 0.5) < 0.5 + 1e-9)
        segment = np.concatenate([np.arange(len(segments)), segment[crosses]])
        fraction = np.concatenate([np.zeros(len(segments)), fraction[crosses]])
        order = np.lexsort((fraction, segment))
        return segment[order], fraction[order]


def _edges(lines: list[Points]) -> Points:
    """Every segment of some polylines, (n, 2)."""
    pairs = [np.column_stack([line[:-1], line[1:]]) for line in lines]
    return np.concatenate(pairs) if pairs else np.empty((0, 2), dtype=complex)


def _overlaps(tree: shapely.STRtree, geometries: NDArray[np.object_]) -> Indices:
    """The index pairs, (2, n), whose boxes overlap. Too many are refused before all are found."""
    pairs, count = [np.empty((2, 0), dtype=np.intp)], 0
    step = max(1, min(_CHUNK, limits.CROSSINGS.most // max(len(tree), 1)))
    for first in range(0, len(geometries), step):
        pairs.append(tree.query(geometries[first : first + step]) + np.array([[first], [0]]))
        count += pairs[-1].shape[1]
        limits.CROSSINGS.check(count)
    return np.concatenate(pairs, axis=1)
