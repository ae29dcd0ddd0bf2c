"""Tone as lines that follow a flow, such as that of hair, and lie closer where it is darker."""

from collections import deque

import cv2
import numpy as np
from scipy import ndimage, spatial
from skimage.measure import find_contours

from armdraw_artwork.geometry.plane import Mask, Points, as_pairs
from armdraw_artwork.ordering.joining import chains, from_end
from armdraw_artwork.pictures.filters import blurred
from armdraw_artwork.pictures.skeleton import smoothed, values_along
from armdraw_common.arrays import Array

_STEP = 2.0  # pixels
_MOST_STEPS = 250
_LEAST_COSINE = 0.93  # of the turn in one step; a strand ends at a sharper bend


def along(flow: Points, cover: Array, pen: float, least: float, shortest: float) -> list[Points]:
    """Return strands along a ``grain`` that put a share ``cover`` of the paper under ink.

    There are none where that is under ``least``, and none is under ``shortest`` pixels long.
    """
    height, width = cover.shape
    spacings = pen / cover.clip(least, 1)
    headings = np.exp(0.5j * np.angle(flow))
    is_inside = np.pad(cover[2:-2, 2:-2] >= least, 2)
    may_start, may_pass = is_inside.astype(np.uint8), is_inside.astype(np.uint8)

    def follow(point: complex, heading: complex) -> list[complex]:
        points, first = [], heading
        for _ in range(_MOST_STEPS):
            point += _STEP * heading
            pixel = int(point.imag + 0.5), int(point.real + 0.5)
            if not may_pass.item(pixel):
                break
            ahead = headings.item(pixel)
            cosine = (ahead / heading).real
            if abs(cosine) < _LEAST_COSINE:
                break
            heading = ahead if cosine > 0 else -ahead
            points.append(point)
            if (heading / first).real < -0.9:  # In a whorl, it would go round over itself.
                break
        return points

    rows, columns = np.nonzero(may_start[::3, ::3])
    darkest_first = np.argsort(-cover[3 * rows, 3 * columns], kind="stable")
    strands: list[Points] = []
    for first in (3 * (columns + 1j * rows))[darkest_first].tolist():
        seeds = deque([first])
        while seeds:  # Each strand sows its neighbours, so that they lie evenly.
            seed = seeds.popleft()
            row, column = int(seed.imag + 0.5), int(seed.real + 0.5)
            if not (0 <= row < height and 0 <= column < width and may_start.item(row, column)):
                continue
            may_start[row, column] = 0
            heading = headings.item(row, column)
            points = [*follow(seed, -heading)[::-1], seed, *follow(seed, heading)]
            if _STEP * (len(points) - 1) < shortest:
                continue
            # Radii are whole pixels. Rounding them by turns lets the density change smoothly.
            dither = (len(strands) * 0.618) % 1 - 0.6
            for index, point in enumerate(points):
                row, column = int(point.imag + 0.5), int(point.real + 0.5)
                spacing = spacings.item(row, column)
                cv2.circle(may_start, (column, row), int(0.8 * spacing + dither), (0,), -1)
                cv2.circle(may_pass, (column, row), int(0.55 * spacing + dither), (0,), -1)
                if index % 4 == 0:
                    beside = 1j * spacing * headings.item(row, column)
                    seeds += point + beside, point - beside
            strands.append(smoothed(np.array(points), 3)[:: 1 if len(points) < 9 else 2])
    return strands


def linked(lines: list[Points], reach: Array) -> list[Points]:
    """Draw on from line to line, to save a lift, where their ends are within ``reach`` pixels."""
    if not lines or not reach.any():
        return lines
    ends = np.array([(line[0], line[-1]) for line in lines]).ravel()
    pairs = spatial.KDTree(as_pairs(ends)).query_pairs(reach.max(), output_type="ndarray")
    gaps = np.abs(ends[pairs[:, 0]] - ends[pairs[:, 1]])
    is_near = gaps < values_along(reach, ends[pairs].mean(axis=1))
    partner: list[int | None] = [None] * len(ends)
    for one, other in pairs[is_near][np.argsort(gaps[is_near], kind="stable")].tolist():
        if one // 2 != other // 2 and partner[one] is None and partner[other] is None:
            partner[one], partner[other] = other, one
    return [
        np.concatenate([from_end(lines[end // 2], end) for end in chain])
        for chain in chains(partner)
    ]


def solid(area: Mask, pen: float) -> list[Points]:
    """Fill each part of an area with rings, from its edge inward."""
    parts, _ = ndimage.label(area)
    strokes = []
    for number, box in enumerate(ndimage.find_objects(parts), start=1):
        depth = blurred(ndimage.distance_transform_edt(np.pad(parts[box] == number, 3)), 0.8)
        corner = complex(box[1].start - 3, box[0].start - 3)
        spirals: list[Points] = []
        for level in np.arange(min(0.45 * pen, 0.7 * depth.max()), depth.max(), 0.95 * pen):
            for rows in find_contours(depth, level):
                _wind_on(spirals, smoothed(rows @ [1j, 1] + corner, 1.5), 2.5 * pen)
        strokes += spirals
    return strokes


def _wind_on(spirals: list[Points], ring: Points, reach: float) -> None:
    """Add a ring to the spiral that ends beside it, or start another."""
    for index, spiral in enumerate(spirals):
        gaps = np.abs(ring - spiral[-1])
        if gaps.min() < reach:
            start = int(gaps.argmin())
            spirals[index] = np.concatenate([spiral, ring[start:-1], ring[: start + 1]])
            return
    spirals.append(ring)
