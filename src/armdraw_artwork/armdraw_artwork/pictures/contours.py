"""A photograph's contours, as someone with a pen would draw them.

A contour runs where the picture is darker than on both sides of it. So a thin dark feature, such
as an eyelid, gets one line and not two, and an edge gets a line just on its dark side.
"""

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Mask, Points, length
from armdraw_artwork.pictures.skeleton import middle_lines, smoothed, values_along
from armdraw_common.arrays import Array

SIGMA = 2.2
"""The finest detail, pixels. The picture is scaled so that the pen is about this wide."""

CLEAR, FAINT = 0.0095, 0.002
"""The least worth of a contour that helps any drawing, and of one that is more than noise."""

_FAINTEST_POINT = 0.008
_LIFT = 30  # pixels of line that take about as long as lifting the pen


def find(
    darkness: Array, interest: Array, least_worth: float, within: Mask | bool = True
) -> list[Points]:
    """Return the contours, those that show the most for their time first.

    Args:
        darkness: From 0 for white to 1.
        interest: How much a line counts at each pixel, about 1.
        least_worth: A contour's worth is its contrast, less for a short one.
        within: Where there may be contours.
    """
    strength, across = _ridges(darkness)
    rows, columns = np.indices(darkness.shape)
    pixels = columns + 1j * rows
    # Averaging along the line closes its gaps, and leaves little of noise and texture.
    along, shares = 1j * across, {-2: 0.12, -1: 0.24, 0: 0.28, 1: 0.24, 2: 0.12}
    parts = [shares[n] * values_along(strength, pixels + along * n * SIGMA) for n in shares]
    strength = np.sum(parts, axis=0)
    beside = np.maximum(*(values_along(strength, pixels + step * across) for step in (-1.5, 1.5)))
    crests = strength >= beside
    # The eye judges contrast as a ratio of brightness, not a difference.
    strength /= 0.35 + ndimage.gaussian_filter(1 - darkness, 4 * SIGMA)
    crests &= (strength > _FAINTEST_POINT) & within
    lines = [line for line in middle_lines(crests, np.full(crests.shape, 2.0)) if len(line) > 5]
    lines = [smoothed(line, SIGMA) for line in lines]
    weight = strength * interest
    worth = np.array([values_along(weight, line).sum() / (length(line) + _LIFT) for line in lines])
    return [lines[index] for index in np.argsort(-worth) if worth[index] > least_worth]


def _ridges(darkness: Array) -> tuple[Array, Points]:
    """Return how sharply the darkness peaks across the local grain, and that unit direction."""

    def derivative(sigma: float, by_row: int, by_column: int) -> Array:
        return ndimage.gaussian_filter(darkness, sigma, order=(by_row, by_column))

    slope = derivative(0.6 * SIGMA, 0, 1) + 1j * derivative(0.6 * SIGMA, 1, 0)
    # Squaring makes the opposite slopes on a line's two sides agree.
    across = np.exp(0.5j * np.angle(ndimage.gaussian_filter(slope**2, 1.6 * SIGMA)))
    x, y = across.real, across.imag
    xx, xy, yy = (derivative(SIGMA, by_row, 2 - by_row) for by_row in range(3))
    return -(SIGMA**2) * (xx * x * x + 2 * xy * x * y + yy * y * y), across
