"""Points as complex numbers, polylines of them, boxes, and affine transforms."""

from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import NDArray

from armdraw_common.arrays import Array

Points = NDArray[np.complex128]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Box = tuple[float, float, float, float]  # x, y, width, height


def apply(matrix: Array, points: Points) -> Points:
    """Transform points of any shape by a 3x3 matrix."""
    (a, c, e), (b, d, f), _ = matrix.tolist()
    return points.real * complex(a, b) + points.imag * complex(c, d) + complex(e, f)


def as_pairs(points: Points) -> Array:
    """Complex points as (..., 2) coordinates."""
    return np.stack([points.real, points.imag], axis=-1)


def as_points(pairs: Array) -> Points:
    """Coordinates, (..., 2), as complex points."""
    return np.asarray(pairs[..., 0] + 1j * pairs[..., 1], dtype=np.complex128)


def distances_along(line: Points) -> Array:
    """How far each point of a polyline is from its start, along the line."""
    return np.append(0, np.cumsum(np.abs(np.diff(line))))


def length(line: Points) -> float:
    """A polyline's length."""
    return float(np.abs(np.diff(line)).sum())


def owners(lines: Sequence[Sized]) -> Indices:
    """For the points of all the lines, end to end, the number of the line that each is on."""
    return np.arange(len(lines)).repeat([len(line) for line in lines])


def spread(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of ``counts`` members, return each member's group and its rank in that group."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]
