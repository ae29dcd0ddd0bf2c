"""Tone as layers of hatching. Each layer covers what is darker than the layers before it can be."""

import cmath

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Mask, Points
from armdraw_common.arrays import Array

Layer = tuple[float, float]
"""The direction of a layer's lines, degrees up from the right, and their shift, in spacings."""

Row = list[list[complex]]
"""The lines in one row of a layer, each by its two ends."""

LAYERS = ((50, 0), (50, 0.5), (140, 0), (140, 0.5))
"""From light to dark."""

EFFORTS = (0, 0.6, 1, 2, 3)
"""From none to the most. An effort of 1 covers black to three quarters.

With more, the lines come closer, follow finer detail and join less.
"""

_SPACINGS = (4.0, 4.0, 4.0, 3.2, 2.6)  # pen widths, at those efforts; wider in proportion below 1
_FARTHEST_JOIN = 2.2  # spacings


def shade(
    darkness: Array, effort: float, pen: float, neat: Mask, feathering: float, turn: float
) -> list[Points]:
    """Hatch a picture so that the share of paper under ink is in proportion to its darkness.

    Args:
        darkness: From 0 for white to 1, which gets every layer.
        effort: Above 0, and within ``EFFORTS``. The time grows with it.
        pen: The width of a line, pixels.
        neat: Where the pen always lifts between lines. To draw on to the next one is quicker.
        feathering: By what share of a layer's step in tone its rows start early and late in turn,
            so that a gradient shows no bands.
        turn: Is added to every layer's direction, degrees.
    """
    spacing = max(pen, 0.75) * np.interp(effort, EFFORTS, _SPACINGS) / min(effort, 1)
    finesse = float(np.interp(effort, [0.5, 2], [0, 1]))
    cover: dict[float, float] = {}
    tones = [0.0]
    for angle, _ in LAYERS:  # Parallel lines lie side by side, and crossing ones overlap.
        cover[angle] = cover.get(angle, 0) + pen / spacing
        tones.append(1 - float(np.prod([1 - share for share in cover.values()])))
    soft = ndimage.gaussian_filter(darkness, min(spacing / 7, 4 * pen) * (1 - 0.6 * finesse))
    # Close lines make a large step in tone, so four rows share it out, and not only two.
    finer = np.interp(effort, [1.5, 3], [0, 0.6]) * np.array([-1, -1, 1, 1])
    shares = 0.5 + feathering * (np.array([-1, 1, -1, 1]) + finer)
    strokes = []
    for rank, (angle, shift) in enumerate(LAYERS):
        thresholds = np.interp(shares, [0, 1], tones[rank : rank + 2]) / tones[-1]
        # Joins show most in the lightest layer, so it is the first to do without them.
        neatness = np.clip(finesse * (len(LAYERS) + 1) - rank, 0, 2) / 2
        reach = spacing * (_FARTHEST_JOIN - 1.25 * neatness)
        shortest = spacing * (0.55 - 0.1 * finesse)
        rows = _rows([soft > each for each in thresholds], (angle + turn, shift), spacing, shortest)
        strokes += _zigzags(rows, reach, neat)
    return strokes


def fill(area: Mask, layer: Layer, spacing: float) -> list[Points]:
    """Fill an area with zigzags of parallel lines, ``spacing`` pixels apart."""
    rows = _rows([area], layer, spacing, spacing / 2)
    return _zigzags(rows, _FARTHEST_JOIN * spacing, np.zeros_like(area))


def _zigzags(rows: list[Row], reach: float, neat: Mask) -> list[Points]:
    """Join lines to those in the row before, where their ends are within ``reach``."""

    def may_join(one: complex, other: complex) -> bool:
        middle = (one + other) / 2
        return abs(one - other) < reach and not neat[round(middle.imag), round(middle.real)]

    strokes: list[list[complex]] = []
    above: list[tuple[list[complex], int]] = []  # strokes that reach the last row, and their side
    for row in rows:
        reached = []
        for line in row:
            # A stroke of one line may go on from either of its ends, and others from their last.
            joints = [
                (abs(stroke[end] - line[side]), index, end, side)
                for index, (stroke, last_side) in enumerate(above)
                for end, side in ((-1, last_side), (0, 0))[: 1 + (len(stroke) == 2)]
                if may_join(stroke[end], line[side])
            ]
            if joints:
                _, index, end, side = min(joints)
                stroke = above.pop(index)[0]
                if end == 0:
                    stroke.reverse()
            else:
                stroke, side = [], 0
                strokes.append(stroke)
            stroke += line[side], line[1 - side]
            reached.append((stroke, 1 - side))
        above = reached
    return [np.array(stroke) for stroke in strokes]


def _rows(areas: list[Mask], layer: Layer, spacing: float, shortest: float) -> list[Row]:
    """Cut rows of lines to the areas in turn. Gaps and lines that are too short are left out."""
    height, width = areas[0].shape
    centre, direction = complex(width - 1, height - 1) / 2, cmath.rect(1, -np.radians(layer[0]))
    along, count = np.arange(-abs(centre) - 1, abs(centre) + 2), int(abs(centre) / spacing) + 1
    rows: list[Row] = []
    for row in range(-count, count + 1):
        area, across = areas[row % len(areas)], (row + layer[1]) * spacing
        points = centre + direction * (along + 1j * across)
        inside = ndimage.map_coordinates(area, [points.imag, points.real], order=0)
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1  # Both ends lie off the picture.
        if not len(edges):
            rows.append([])
            continue
        is_gap = edges[2::2] - edges[1:-1:2] > 0.6 * shortest
        runs = np.delete(edges, 1 + np.flatnonzero(~is_gap.repeat(2))).reshape(-1, 2)
        runs = runs[runs[:, 1] - runs[:, 0] > max(shortest, 1)]
        rows.append(points[(runs - [0, 1]).astype(np.intp)].tolist())
    return rows
