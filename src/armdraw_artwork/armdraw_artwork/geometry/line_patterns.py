"""Dashes along a line, and hatching across a region."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.geometry import regions
from armdraw_artwork.geometry.plane import Points, apply, distances_along, spread
from armdraw_common.arrays import Array


@dataclass(frozen=True)
class Dashes:
    """The lengths of dashes and gaps in turn, in the space that ``matrix`` maps to the page."""

    lengths: list[float]
    offset: float
    path_length: float | None
    matrix: Array


def dashed(lines: list[Points], dashes: Dashes, has_caps: bool) -> list[Points]:
    """Cut a shape's lines into dashes. With caps, a dash of no length is a dot."""
    to_own = np.linalg.inv(dashes.matrix).astype(np.float64)
    distances = [distances_along(apply(to_own, line)) for line in lines]
    total = sum(distance[-1] for distance in distances)
    scale = total / dashes.path_length if dashes.path_length else 1.0
    marks = scale * np.concatenate([[0], np.cumsum(dashes.lengths)])
    period = marks[-1]
    if not 0 < period < math.inf:
        return lines
    limits.STROKES.check(total / period * len(dashes.lengths) / 2)
    parts = []
    for line, distance in zip(lines, distances, strict=True):
        repeats = np.arange(-(scale * dashes.offset % period), distance[-1] or period, period)
        spans = (repeats[:, None] + marks[:-1]).reshape(-1, 2)
        is_dot = (spans[:, 0] == spans[:, 1]) & (spans[:, 0] >= 0) & (spans[:, 0] <= distance[-1])
        spans = spans.clip(0, distance[-1])
        spans = spans[(spans[:, 1] - spans[:, 0] > 1e-9 * period) | (is_dot & has_caps)]
        tips = np.interp(spans, distance, line)
        for tip, (first, last) in zip(tips, np.searchsorted(distance, spans), strict=True):
            parts.append(np.concatenate([tip[:1], line[first:last], tip[1:]]))
    return parts


def hatched(region: regions.Region, spacing: float, angle: float) -> list[Points]:
    """Parallel lines across a region, on a grid that is the same all over the page."""
    rings = regions.boundary(region)
    if not rings:
        return []
    grid = cmath.rect(spacing, angle)
    # In these coordinates the lines are those of whole y.
    starts = np.concatenate([ring[:-1] for ring in rings]) / grid - 0.5j
    ends = np.concatenate([ring[1:] for ring in rings]) / grid - 0.5j
    lowest = np.ceil(np.minimum(starts.imag, ends.imag))
    crossings = np.ceil(np.maximum(starts.imag, ends.imag)) - lowest
    limits.STROKES.check(crossings.sum() / 2)
    edge, rank = spread(crossings.astype(np.intp))
    y = lowest[edge] + rank
    step = (ends - starts)[edge]
    x = starts.real[edge] + (y - starts.imag[edge]) * step.real / step.imag
    lines = (x + 1j * y)[np.lexsort((x, y))].reshape(-1, 2)
    lines = lines[lines[:, 1].real - lines[:, 0].real > 0.05]
    backward = lines[:, 0].imag % 2 == 1
    lines[backward] = lines[backward, ::-1]
    return list((lines + 0.5j) * grid)
