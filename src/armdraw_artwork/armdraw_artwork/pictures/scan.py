"""Scans of line art: telling them from photographs, and finding their lines and solid areas."""

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours
from skimage.morphology import skeletonize

from armdraw_artwork import limits
from armdraw_artwork.geometry.plane import Mask, Points
from armdraw_artwork.pictures.skeleton import middle_lines, smoothed
from armdraw_common.arrays import Array

FAINTEST_INK = 0.15
"""What is less than this share darker than the paper is paper."""

_LEAST_PAPER = 0.2  # of a scan's area
_DIMMEST_PAPER = 0.48
_SOLID = 0.03  # of the longer side; a mark whose half-width is more is never a line


def ink_of(brightness: Array) -> Array:
    """Return how much darker than the paper each pixel is, 0 to 1, under uneven light too."""
    height, width = brightness.shape
    y, x = np.linspace(-1, 1, height)[:, None], np.linspace(-1, 1, width)[None]
    powers = [(i, j) for i in range(4) for j in range(4 - i)]
    step = 1 + max(height, width) // 100
    terms = np.stack([(x[:, ::step] ** i * y[::step] ** j).ravel() for i, j in powers], axis=1)
    seen = brightness[::step, ::step].ravel()
    is_paper = seen >= 0.5 * np.quantile(seen, 0.9)
    for _ in range(6):  # Fit a cubic surface to the paper, leaving out what is darker than it.
        weights = np.linalg.lstsq(terms[is_paper], seen[is_paper], rcond=None)[0]
        is_paper = seen >= terms @ weights - 0.04
    paper = sum(weight * x**i * y**j for weight, (i, j) in zip(weights, powers, strict=True))
    return (1 - brightness / np.clip(paper, 0.3, 1)).clip(0, 1)


def is_scan(brightness: Array, most_grey: float = 0.03) -> bool:
    """Whether a picture is ink on paper: much of it is blank, and hardly any broad area is grey."""
    ink = ink_of(brightness)
    is_grey = (ink > FAINTEST_INK) & (ink < 0.75)
    broad = ndimage.minimum_filter(is_grey, 1 + max(ink.shape) // 60)
    greys = ndimage.maximum_filter(broad, 1 + max(ink.shape) // 60)
    is_blank = (ink < FAINTEST_INK / 2) & (brightness > _DIMMEST_PAPER)
    return bool(is_blank.mean() > _LEAST_PAPER and greys.mean() < most_grey and ink.max() > 0.25)


def trace(brightness: Array) -> tuple[list[Points], Mask]:
    """Return a scan's lines with the outlines of its solid areas, and those areas."""
    ink = ndimage.gaussian_filter(ink_of(brightness), 0.8)
    side = max(ink.shape)
    # A line's edge is where it has half its own darkness, so pencil counts beside a marker.
    marks = ink > np.maximum(ndimage.maximum_filter(ink, 1 + side // 100) / 2, FAINTEST_INK)
    half_width = ndimage.distance_transform_edt(np.pad(marks, 1))[1:-1, 1:-1]
    if not marks.any():
        return [], marks
    usual = float(np.median(half_width[skeletonize(marks)]))
    speck = min(usual, side / 300) ** 2
    marks = ~_without_specks(~_without_specks(marks, speck), speck)
    half_width = ndimage.distance_transform_edt(np.pad(marks, 1))[1:-1, 1:-1]

    solid = _solid_areas(half_width, np.clip(3 * usual, side / 200, _SOLID * side))
    thin = marks & ~solid
    if solid.any():  # Rounding a solid area leaves crumbs at its corners, which belong to it.
        parts, _ = ndimage.label(thin, np.ones((3, 3)))
        is_far = ndimage.distance_transform_edt(~solid) > side / 80
        thin = np.isin(parts, parts[thin & is_far])
        solid = marks & ~thin
    limits.STROKES.check(ndimage.label(marks)[1])
    lines = middle_lines(thin, half_width)
    outlines = [(rows - 1) @ [1j, 1] for rows in find_contours(np.pad(solid, 1), 0.5)]
    sigma = float(np.clip(usual / 2, 1.5, side / 400))
    return [smoothed(line, sigma) for line in lines + outlines], solid


def _without_specks(mask: Mask, area: float) -> Mask:
    parts, _ = ndimage.label(mask, np.ones((3, 3)))
    return mask & (np.bincount(parts.ravel()) > area)[parts]


def _solid_areas(half_width: Array, thick: float) -> Mask:
    """Find the marks whose half-width is over ``thick`` somewhere, without the lines on them."""
    if half_width.max() <= thick:
        return np.zeros(half_width.shape, dtype=bool)
    radius = min(thick / 2, max(half_width.shape) / 150)
    cores, _ = ndimage.label(half_width > radius)
    core = np.isin(cores, cores[half_width > thick])
    return (ndimage.distance_transform_edt(~core) <= radius + 1) & (half_width > 0)
