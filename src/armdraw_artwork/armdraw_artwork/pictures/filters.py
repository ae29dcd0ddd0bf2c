"""Quick filters of an image with one channel. Sizes are in pixels."""

import cv2
import numpy as np

from armdraw_artwork.geometry.plane import Points
from armdraw_common.arrays import Array


def ramp(values: Array, none: float, full: float) -> Array:
    """Return 0 for values at ``none`` and beyond, 1 at ``full`` and beyond, and a slope between."""
    return ((values - none) / (full - none)).clip(0, 1)


def blurred(image: Array, sigma: float) -> Array:
    return np.asarray(cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma), dtype=float)


def closed(image: Array, size: float) -> Array:
    """Fill whatever is dark and narrower than ``size`` from its surroundings."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_odd(size), _odd(size)))
    return np.asarray(cv2.morphologyEx(image.astype(np.float32), cv2.MORPH_CLOSE, disc), float)


def median(image: Array, size: float) -> Array:
    """The median over a square, of values from 0 to 1."""
    return np.asarray(cv2.medianBlur((255 * image.clip(0, 1)).astype(np.uint8), _odd(size))) / 255


def grain(image: Array, fine: float, broad: float) -> Points:
    """Return which way the lines run that are seen at ``fine``, averaged over ``broad``.

    Its angle is twice theirs, so that opposite ways agree. Its length is their slope, squared.
    """
    by_row, by_column = np.gradient(blurred(image, fine))
    square = np.asarray(-((by_column + 1j * by_row) ** 2))
    return np.asarray(blurred(square.real, broad) + 1j * blurred(square.imag, broad))


def _odd(size: float) -> int:
    return max(3, int(size) | 1)
