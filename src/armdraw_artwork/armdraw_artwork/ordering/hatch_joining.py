"""Joining hatch lines into zigzags, along outlines that the same pen draws anyway."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import shapely

from armdraw_artwork.geometry.plane import as_points, distances_along, owners
from armdraw_artwork.ordering.joining import is_closed
from armdraw_common import progress
from armdraw_common.arrays import Array

_PARALLEL = 1e-6  # rad

Link = tuple[float, int, Array]
"""A way from a hatch line's end: its length, the end that it leads to, and its corners, (n, 2)."""


def join_hatching(strokes: list[Array], angle: float, reach: float, longest: float) -> list[Array]:
    """Return one pen's strokes with their hatch lines joined. The paper gets no new mark.

    Args:
        strokes: Polylines, each (n, 2), m.
        angle: The straight strokes in this direction, rad, are the hatch lines.
        reach: A hatch line that ends this close to another stroke, m, ends on it.
        longest: The most that the pen follows such a stroke from one line to the next, m.
    """
    across = np.array([-np.sin(angle), np.cos(angle)])
    lines: list[Array] = []
    outlines: list[Array] = []
    for stroke in strokes:
        step = stroke[-1] - stroke[0]
        is_hatch = len(stroke) == 2 and abs(step @ across) < _PARALLEL * np.abs(step).max()
        (lines if is_hatch else outlines).append(stroke)
    rails = [outline for outline in outlines if len(outline) > 1]
    if not lines or not rails:
        return strokes
    lines.sort(key=lambda line: float(line[0] @ across))
    ends = np.concatenate(lines)  # Line i has the ends 2i and 2i + 1.
    links = _links(ends, rails, reach, longest)

    used: set[int] = set()
    for line in progress.tracked(range(len(lines)), "Joining the hatching"):
        if line not in used:
            zigzags = [_zigzag(first, ends, links, used) for first in (2 * line, 2 * line + 1)]
            taken, parts = max(zigzags, key=lambda zigzag: len(zigzag[0]))
            used |= taken
            outlines.append(np.concatenate(parts))
    return outlines


def _zigzag(
    end: int, ends: Array, links: dict[int, list[Link]], used: set[int]
) -> tuple[set[int], list[Array]]:
    """Enter a line at ``end`` and go on by the shortest links. Returns the lines and the points."""
    taken, parts = set(), []
    while True:
        taken.add(end // 2)
        parts.append(ends[[end, end ^ 1]])
        onward = [
            way for way in links[end ^ 1] if way[1] // 2 not in used and way[1] // 2 not in taken
        ]
        if not onward:
            return taken, parts
        _, end, corners = min(onward, key=lambda link: link[0])
        parts.append(corners)


def _links(ends: Array, rails: list[Array], reach: float, longest: float) -> dict[int, list[Link]]:
    """Link each of the ``ends`` (n, 2) to the next ones, both ways, along every rail it is on."""
    points, rail_of = np.concatenate(rails), owners(rails)
    along = distances_along(as_points(points))
    firsts = np.flatnonzero(np.diff(rail_of) == 0)
    segments = shapely.linestrings(np.stack([points[firsts], points[firsts + 1]], axis=1))
    tips = shapely.points(ends)
    touching, touched = shapely.STRtree(segments).query(tips, "dwithin", reach)
    places = along[firsts[touched]] + shapely.line_locate_point(segments[touched], tips[touching])

    stops = defaultdict(list)  # for each rail: how far along, the end, and the segment's start
    for found in sorted(zip(places.tolist(), touching.tolist(), firsts[touched], strict=True)):
        stops[rail_of[found[2]]].append(found)
    links: dict[int, list[Link]] = defaultdict(list)

    def link(one: int, other: int, length: float, corners: Array) -> None:
        if length <= longest:
            links[one].append((length, other, corners))
            links[other].append((length, one, corners[::-1]))

    for rail, own in stops.items():
        for (start, one, before), (stop, other, after) in pairwise(own):
            link(one, other, stop - start, points[before + 1 : after + 1])
        if is_closed(rails[rail]):
            (start, one, before), (stop, other, after) = own[-1], own[0]
            first, past = np.searchsorted(rail_of, [rail, rail + 1])
            corners = np.concatenate([points[before + 1 : past], points[first + 1 : after + 1]])
            link(one, other, along[past - 1] - start + stop - along[first], corners)
    return links
