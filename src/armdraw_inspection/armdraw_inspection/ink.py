"""The ink in a flattened picture: its outline, and how wide it is behind each point of that.

Points are complex numbers, x + 1j * y in the ``paper`` frame, m.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from armdraw_common.arrays import Array
from armdraw_inspection.outline import Points

WIDEST = 0.003
"""The widest line of a pen, m. What is dark and wider is a shadow, unless shading was drawn."""

RIM = 0.0015
"""No ink is sought this near to the sheet's edges, m."""

LIGHT_PIXEL = 0.0005
"""The light on the sheet is estimated in pixels of about this size, m."""

FAINTEST = 0.1
"""Ink takes at least this share of the light, in one of the colours."""


@dataclass(frozen=True)
class Layer:
    """An image of the whole sheet, whose width and height are ``size``, m."""

    values: NDArray
    size: tuple[float, float]

    @classmethod
    def counting(
        cls, points: Points, weights: Array, size: tuple[float, float], shape: tuple[int, ...]
    ) -> "Layer":
        """Add up the weights of the points in each pixel."""
        rows, columns = np.rint(cls(np.empty(shape), size).pixels(points)).astype(int)
        on = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
        sums = np.bincount((rows * shape[1] + columns)[on], weights[on], shape[0] * shape[1])
        return cls(sums.reshape(shape), size)

    @property
    def pixel(self) -> float:
        """A pixel's width, m."""
        return self.size[0] / self.values.shape[1]

    def pixels(self, points: Points) -> Array:
        """Return the rows and the columns of some points, (2, n)."""
        height, width = self.values.shape
        down, across = 0.5 - points.imag / self.size[1], 0.5 + points.real / self.size[0]
        return np.array([down * height, across * width]) - 0.5

    def points(self, rows: NDArray, columns: NDArray) -> Points:
        """Invert ``pixels``."""
        height, width = self.values.shape
        across, down = (columns + 0.5) / width, (rows + 0.5) / height
        return (across - 0.5) * self.size[0] + 1j * (0.5 - down) * self.size[1]

    def at(self, points: Points, order: int = 1) -> NDArray:
        """Return the values at some points: interpolated, or with ``order`` 0, the nearest."""
        return ndimage.map_coordinates(self.values, self.pixels(points), order=order)


@dataclass(frozen=True)
class Ink:
    """Points all round the ink, about a pixel apart.

    Attributes:
        inward: The unit vector from each into the ink, (n,).
        width: How far the ink reaches that way, (n,), m. Infinite beyond ``WIDEST``.
        mark: The number of the connected patch of ink that each belongs to, (n,).
        marks: Those numbers in each pixel, and 0 on bare paper.
    """

    outline: Points
    inward: Points
    width: Array
    mark: NDArray[np.intp]
    marks: Layer


def darkness(flat: Image.Image, size: tuple[float, float], shaded: Layer | None = None) -> Layer:
    """Return the share of the light that ink takes, in the colour of which it takes the most.

    Args:
        shaded: Where bare paper may not show, so that its brightness is taken from further off.
    """
    coarse = tuple(
        min(round(side / LIGHT_PIXEL), most) for side, most in zip(size, flat.size, strict=True)
    )
    window = round(1.4 * WIDEST * coarse[0] / size[0]) | 1
    light = np.asarray(flat.resize((coarse[0], coarse[1]), Image.Resampling.BOX), np.float32)
    light = ndimage.grey_closing(light, (window, window, 1))
    if shaded is not None and shaded.values.any():
        hidden = Layer(light[..., 0], size).points(*np.indices(light.shape[:2]))
        light = np.maximum(light, 0.85 * _filled(light, shaded.at(hidden, 0) > 0))
    passed = np.full(flat.size[::-1], np.inf, np.float32)
    for colour, band in enumerate(flat.split()):
        paper = Image.fromarray(light[..., colour] + 8).resize(flat.size, Image.Resampling.BILINEAR)
        np.minimum(passed, (np.asarray(band) + np.float32(8)) / np.asarray(paper), out=passed)
    dark = 1 - ndimage.gaussian_filter(passed, 0.6, truncate=3)
    dark -= np.clip(np.quantile(dark[::7, ::7], 0.3), 0, FAINTEST)
    rim = int(np.ceil(RIM * flat.width / size[0]))
    dark[:rim] = dark[-rim:] = dark[:, :rim] = dark[:, -rim:] = 0
    return Layer(dark, size)


def _filled(light: Array, hidden: NDArray[np.bool_]) -> Array:
    """Replace the hidden pixels by the mean of the nearest others."""
    light, left = light.copy(), hidden.copy()
    shown = (~hidden[..., None]).astype(np.float32)
    for window in (15, 45, 135, 405, 1215):
        weight = ndimage.uniform_filter(shown, (window, window, 1))
        near = left & (weight[..., 0] > 0.02)
        light[near] = (
            ndimage.uniform_filter(light * shown, (window, window, 1))[near] / weight[near]
        )
        left &= ~near
        if not left.any():
            break
    return light


def noise_of(dark: Layer) -> float:
    """Return the sigma of the bare paper's darkness, from its brighter half."""
    low, high = np.quantile(dark.values[::5, ::5], [0.02, 0.3])
    return float(high - low) / 1.5


def trace_ink(dark: Layer, level: float) -> Ink:
    """Find where the darkness crosses ``level``, between each two neighbouring pixels."""
    values = dark.values
    marks, _ = ndimage.label(values > level, np.ones((3, 3)))
    is_ink, found = marks > 0, []
    for down, across in ((0, 1), (1, 0)):
        crossed = is_ink[down:, across:] != is_ink[: -down or None, : -across or None]
        rows, columns = np.nonzero(crossed)
        here, there = (rows, columns), (rows + down, columns + across)
        share = (level - values[here]) / (values[there] - values[here])
        slope = (1 - share) * _slope(values, *here) + share * _slope(values, *there)
        steep = (np.abs(slope.imag) >= np.abs(slope.real)) == bool(down)
        steep &= slope != 0
        points = dark.points(rows + share * down, columns + share * across)
        found.append((points[steep], slope[steep], np.maximum(marks[here], marks[there])[steep]))
    outline, slopes, mark = map(np.concatenate, zip(*found, strict=True))
    inward = slopes / np.abs(slopes)
    return Ink(
        outline, inward, _widths(dark, level, outline, inward), mark, Layer(marks, dark.size)
    )


def _slope(values: Array, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Points:
    """Return Sobel's gradient at some pixels, in the paper's axes."""
    slope = np.zeros(len(rows), complex)
    for offset, weight in ((-1, 1), (0, 2), (1, 1)):
        slope.real += weight * (
            values[rows + offset, columns + 1] - values[rows + offset, columns - 1]
        )
        slope.imag += weight * (
            values[rows - 1, columns + offset] - values[rows + 1, columns + offset]
        )
    return slope


def _widths(dark: Layer, level: float, outline: Points, inward: Points) -> Array:
    """Walk from each point of the outline through the ink, until it ends."""
    widths, walking = np.full(len(outline), np.inf), np.arange(len(outline))
    before = np.full(len(outline), 1e-6)
    for distance in np.arange(dark.pixel, WIDEST + 2 * dark.pixel, dark.pixel):
        excess = dark.at(outline[walking] + distance * inward[walking]) - level
        out = excess <= 0
        widths[walking[out]] = distance + dark.pixel * excess[out] / (before - excess)[out]
        walking, before = walking[~out], excess[~out]
    return widths
