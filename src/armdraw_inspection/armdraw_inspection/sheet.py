"""The sheet's place in a picture, from its edges alone, and the picture flattened by that."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.optimize import least_squares
from skimage.transform import estimate_transform

from armdraw_common.arrays import Array
from armdraw_inspection.outline import Edge, Outline, Points, slant

CORNERS = np.array([0, 1, 1 + 1j, 1j])
"""Of the unit square, onto which the sheet is mapped: clockwise from the top left."""

PLACES = 120
"""Each edge is measured at so many places."""

MESH = 48
"""The flattened picture is put together from squares of so many pixels."""


@dataclass(frozen=True)
class Camera:
    """Takes the unit square to pixels: a perspective, then a lens's radial distortion.

    Attributes:
        perspective: (3, 3), into coordinates that are 0 at ``centre`` and 1 in the corners.
        lens: The coefficients of the radius squared and to the fourth, and the lens's centre.
    """

    centre: complex
    perspective: Array
    lens: Array

    def to_picture(self, points: Points) -> Points:
        """Return the pixels of points in the unit square."""
        axis = complex(*self.lens[2:])
        ideal = _projected(self.perspective, points) - axis
        return self.centre + abs(self.centre) * (axis + ideal * self._swelling(ideal))

    def to_sheet(self, pixels: Points) -> Points:
        """Invert ``to_picture``."""
        axis = complex(*self.lens[2:])
        ideal = seen = (pixels - self.centre) / abs(self.centre) - axis
        for _ in range(8):
            ideal = seen / self._swelling(ideal)
        return _projected(np.linalg.inv(self.perspective), ideal + axis)

    def _swelling(self, ideal: Points) -> Array:
        squared = np.abs(ideal) ** 2
        return 1 + self.lens[0] * squared + self.lens[1] * squared**2


@dataclass(frozen=True)
class Sheet:
    """A sheet in a picture.

    Attributes:
        misfit: How far its edges are from the camera's straight ones, RMS, in pixels.
        blur: How soft they are, as the sigma of a Gaussian, in pixels.
        cropped: Whether the picture's border stands in for an edge.
    """

    camera: Camera
    misfit: float
    blur: float
    cropped: bool

    @property
    def sides(self) -> Points:
        """The vector along each side, in pixels, clockwise from the top, (4,)."""
        corners = self.camera.to_picture(CORNERS)
        return np.roll(corners, -1) - corners

    @property
    def is_scan(self) -> bool:
        """Whether the picture has no perspective."""
        return slant(self.sides) < 0.003

    def turned(self, quarters: int) -> "Sheet":
        """Take another corner for the top left, so many further on clockwise."""
        turn = np.linalg.matrix_power(np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]]), quarters)
        return replace(
            self, camera=replace(self.camera, perspective=self.camera.perspective @ turn)
        )

    def lens_shift(self) -> float:
        """Return how far the lens moves a point within the sheet's corners, at most, in pixels."""
        grid = np.add.outer(np.linspace(0, 1, 9), np.linspace(0, 1j, 9)).ravel()
        plain = _through(self.camera.to_picture(CORNERS), self.camera.centre)
        return float(np.abs(plain.to_picture(grid) - self.camera.to_picture(grid)).max())

    def flattened(self, picture: Image.Image, size: tuple[int, int]) -> Image.Image:
        """Return the sheet alone, seen from straight above, with ``size`` pixels."""
        shrink = max(round(np.abs(self.sides).sum() / (2 * sum(size)) - 0.2), 1)
        xs, ys = (np.append(np.arange(0, count, MESH), count) for count in size)
        grid = self.camera.to_picture(np.add.outer(xs / size[0], 1j * ys / size[1])) / shrink
        quads = np.dstack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]).view(float)
        mesh = [
            ((xs[i], ys[j], xs[i + 1], ys[j + 1]), quads[i, j].tolist())
            for i, j in np.ndindex(quads.shape[:2])
        ]
        source = picture.reduce(shrink) if shrink > 1 else picture
        return source.transform(size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC)


def fit_sheet(grey: Array, outline: Outline) -> Sheet:
    """Measure an outline's edges to a fraction of a pixel, and fit a camera to them."""
    measured = [
        _measure_edge(grey, outline, edge, start, side)
        for edge, start, side in zip(outline.edges, outline.corners, outline.sides, strict=True)
    ]
    points = np.concatenate([places for places, _ in measured])
    side = np.repeat(np.arange(4), [len(places) for places, _ in measured])
    blurs = [blur for _, blur in measured if blur is not None]
    corners, centre = outline.corners * outline.shrink, complex(*grey.shape[::-1]) / 2
    across = np.abs(np.roll(outline.sides, 1))[side] * outline.shrink
    # Edges barely tell the lens's centre, and a cropped picture is a scan, which has no lens.
    usual_lens = np.array([0.3, 0.1, 0.03, 0.03]) * (1e-6 if outline.cropped else 1)

    def camera(values: Array) -> Camera:
        start = _through(corners + values[:8].view(complex), centre)
        return replace(start, lens=values[8:] * usual_lens)

    def misses(values: Array, weights: Array | float, caution: float) -> Array:
        found = camera(values).to_sheet(points)
        inward = np.choose(side, [found.imag, 1 - found.real, 1 - found.imag, found.real])
        return np.append(weights * inward * across, caution * values[8:])

    # A curled edge misleads all its points alike. So the worse they fit, the less
    # they say of the lens.
    values, misfit = np.zeros(12), 0.3
    weights = np.ones(len(points))
    for _ in range(4):
        caution = max(misfit, 0.05) * np.sqrt(len(points) / 8)
        values = least_squares(misses, values, x_scale="jac", max_nfev=5, args=(weights, caution)).x
        distances = np.abs(misses(values, 1, 0)[:-4])
        misfit = float(np.quantile(distances, 0.8) / 1.28)
        weights = 1 / (1 + (distances / (3 * misfit + 0.1)) ** 2)
    return Sheet(camera(values), misfit, float(np.median(blurs or [0])), len(blurs) < 4)


def _through(corners: Points, centre: complex) -> Camera:
    """Return the camera without a lens that has the sheet's corners at these pixels."""
    pairs = (
        points.view(float).reshape(4, 2) for points in (CORNERS, (corners - centre) / abs(centre))
    )
    return Camera(centre, estimate_transform("projective", *pairs).params, np.zeros(4))


def _projected(matrix: np.ndarray, points: Points) -> Points:
    x, y, w = (a * points.real + b * points.imag + c for a, b, c in matrix)
    return (x + 1j * y) / w


def _measure_edge(
    grey: Array, outline: Outline, edge: Edge, start: complex, side: complex
) -> tuple[Points, float | None]:
    """Return points of an edge, and its blur, or None if only the picture's border is there."""
    rough = outline.shrink * edge.at(edge.along(start + np.linspace(0.02, 0.98, PLACES) * side))
    reach = 5 * outline.shrink + 3
    inward = np.arange(-reach, reach, 0.5)
    beside = np.linspace(-1, 1, 7)[:, None, None] * outline.shrink
    pixels = rough[:, None] + edge.normal * (inward + 1j * beside) - (0.5 + 0.5j)
    profiles = ndimage.map_coordinates(grey, [pixels.imag, pixels.real], float, 1, "nearest")
    slopes = ndimage.gaussian_filter1d(profiles.mean(axis=0), 1.5, order=1, mode="nearest")
    if outline.faint:  # The paper's edge is the innermost change. A shadow's may lie beyond it.
        usual = np.median(slopes, axis=0)
        slopes *= np.sign(usual[np.abs(usual) >= 0.3 * np.abs(usual).max()][-1])
    peaks, steepest = slopes.max(axis=1, keepdims=True), slopes.argmax(axis=1)
    steep, _ = ndimage.label(slopes > peaks / 2, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    own = (steep == steep[np.arange(PLACES), steepest, None]) & (steep > 0)
    clear = peaks[:, 0] > max(0.25 * np.quantile(peaks, 0.8), 0.3)
    if clear.mean() < 0.4 or (edge.is_border and np.median(peaks) < 2):
        return rough, None
    weights = (own * (slopes - peaks / 2))[clear]
    points = rough[clear] + edge.normal * (weights @ inward) / weights.sum(axis=1)
    sigma = np.median(own[clear].sum(axis=1)) / 2 / 2.355
    return points, float(np.sqrt(max(sigma**2 - 0.75**2, 0)))
