"""A drawing as closely spaced points, and the shift, turn and scale that lay it on its ink."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage
from scipy.spatial import KDTree

from armdraw_common.arrays import Array
from armdraw_inspection.ink import Layer
from armdraw_inspection.outline import Points
from armdraw_metrics.measuring.lines import Indices, Lines

SPACING = 1e-4
"""Of the points, m, unless there would be more than ``MOST_POINTS``."""

MOST_POINTS = 300_000

LARGEST_SHIFT = 0.025
TURNS = np.radians([0, -1.5, 1.5, -3, 3, -4.5, 4.5, -6, 6])
SCALES = (0.97, 1.03, 0.94, 1.06)
"""The ink is sought this far from its strokes, m, and so much turned and scaled."""


def pairs(points: Points) -> Array:
    """Return complex points as rows of x and y."""
    return np.column_stack([points.real, points.imag])


def tree_of(points: Points) -> KDTree:
    """Index points for finding the nearest."""
    return KDTree(pairs(points), leafsize=32, balanced_tree=False, compact_nodes=False)


@dataclass(frozen=True)
class Move:
    """Takes each point to ``factor`` * point + ``shift``: about the sheet's centre, then along."""

    factor: complex = 1
    shift: complex = 0

    def __call__(self, points: Points) -> Points:
        return self.factor * points + self.shift

    def undone(self, points: Points) -> Points:
        """Move points back."""
        return (points - self.shift) / self.factor


class Strokes:
    """Lines, with a point about every ``spacing``.

    Attributes:
        points: x + 1j * y in the ``paper`` frame, (n,), m.
        steps: The vector to the next point, and 0 at a line's end, (n,), m.
        weights: The length that each point stands for, (n,), m. A dot counts as one step.
        along, remaining: The distance from its line's start and to its end, (n,), m.
        stroke: The number of each point's line, (n,).
    """

    def __init__(self, strokes: Sequence[Array]) -> None:
        lines = Lines.from_strokes(strokes)
        self.spacing = max(SPACING, float(lines.lengths().sum()) / MOST_POINTS)
        fine, _ = lines.subdivided(self.spacing)
        self.points: Points = fine.points @ np.array([1, 1j])
        self.steps: Points = fine.steps() @ np.array([1, 1j])
        self.stroke: Indices = np.cumsum(fine.starts) - 1
        lengths = np.abs(self.steps)
        whole, covered = (
            np.bincount(self.stroke, lengths)[self.stroke],
            np.cumsum(lengths) - lengths,
        )
        self.along = covered - covered[fine.starts][self.stroke]
        self.remaining = whole - self.along
        self.weights = np.where(whole > 0, (lengths + np.roll(lengths, 1)) / 2, self.spacing)

    @cached_property
    def _tree(self) -> KDTree:
        return tree_of(self.points)

    def nearest(self, points: Points) -> tuple[Points, Indices]:
        """Return the vector to each point from the lines, and the number of their nearest point."""
        index = self._tree.query(pairs(points))[1]
        offsets = best = points - self.points[index]
        for step in (self.steps[index], -self.steps[index - 1]):
            along = np.real(offsets * step.conj()) / np.maximum(np.abs(step) ** 2, 1e-30)
            across = offsets - np.clip(along, 0, 1) * step
            best = np.where(np.abs(across) < np.abs(best), across, best)
        return best, index

    def density(self, move: Move, like: Layer, blur: float) -> Array:
        """Return the length of line in a unit of area, 1/m, over a sigma of ``blur``, m."""
        counted = Layer.counting(move(self.points), self.weights, like.size, like.values.shape)
        return ndimage.gaussian_filter(counted.values, blur / like.pixel) / like.pixel**2


def search(dark: Layer, drawn: Sequence[Strokes]) -> tuple[float, Move]:
    """Lay lines roughly on a coarse picture's ink. Return the correlation, and their move."""
    reach = round(LARGEST_SHIFT / dark.pixel)
    shape = tuple(fft.next_fast_len(count + reach, True) for count in dark.values.shape)
    waves = np.add.outer(fft.fftfreq(shape[0]) ** 2, fft.rfftfreq(shape[1]) ** 2)
    near, far = (np.exp(-2 * (np.pi * sigma) ** 2 * waves).astype(np.float32) for sigma in (1.2, 6))
    ink = fft.rfft2(dark.values.astype(np.float32), shape) * (near - far)
    offsets = np.arange(-reach, reach + 1)
    shifts = dark.pixel * np.add.outer(-1j * offsets, offsets)
    every = 1 + max(len(lines.points) for lines in drawn) // 60_000
    points = np.concatenate([lines.points[::every] for lines in drawn])
    weights = np.concatenate([lines.weights[::every] for lines in drawn])

    def tried(factor: complex) -> tuple[float, Move]:
        image = Layer.counting(factor * points, weights, dark.size, dark.values.shape).values
        image = np.minimum(1e3 * image, 3e3 * dark.pixel).astype(
            np.float32
        )  # Ink is only so black.
        lines = fft.rfft2(image, shape) * (near - far)
        norm = np.linalg.norm(ink) * np.linalg.norm(lines) * 2 / np.prod(shape)
        scores = fft.irfft2(ink * lines.conj(), shape)[np.ix_(offsets, offsets)] / (norm + 1e-30)
        # Where several moves fit alike, as along a line or across a hatch, the least one wins.
        scores *= 1 - 0.2 * np.abs(shifts) / LARGEST_SHIFT - abs(factor - 1)
        return float(scores.max()), Move(factor, shifts.flat[scores.argmax()])

    best = max((tried(np.exp(1j * turn)) for turn in TURNS), key=lambda found: found[0])
    return max(
        best, *(tried(best[1].factor * scale) for scale in SCALES), key=lambda found: found[0]
    )


def refine(strokes: Strokes, middles: Points, across: Points, move: Move) -> Move:
    """Fit the move to points of ink, whose lines run at right angles to ``across``."""
    every = 1 + len(middles) // 4000
    middles, across = middles[::every], across[::every]
    for leeway in (2e-3, 2e-3, 1e-3, 1e-3, 5e-4, 5e-4, 3e-4, 3e-4, 2e-4, 2e-4):
        offsets, _ = strokes.nearest(move.undone(middles))
        places = move.undone(middles) - offsets
        by_unknown = np.column_stack([places, 1j * places, np.full((len(places), 2), [1, 1j])])
        rows = np.real(by_unknown * across.conj()[:, None])
        wanted = np.real((middles - places) * across.conj())
        distances = np.abs(offsets)
        weights = 1 / (1 + (distances / max(leeway, 2 * np.median(distances))) ** 2)
        # What the lines leave open, such as a circle's turn, stays 0.
        still = np.diag([0.1, 0.1, 1, 1]) * 0.02 * np.linalg.norm(weights)
        system = np.vstack([rows * weights[:, None], still])
        a, b, x, y = np.linalg.lstsq(system, np.append(wanted * weights, [0] * 4), rcond=None)[0]
        move = Move(complex(1 + a, b), complex(x, y))
    return move


def stretches(strokes: Strokes, flags: NDArray[np.bool_]) -> Indices:
    """Number each point by its stretch: a part of one stroke along which ``flags`` is the same."""
    return np.cumsum(np.diff(2 * strokes.stroke + flags, prepend=-1) != 0) - 1
