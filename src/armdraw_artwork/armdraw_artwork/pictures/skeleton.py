"""From a mask of lines to smooth polylines along their middle."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from skimage.morphology import skeletonize

from armdraw_artwork.geometry.plane import Mask, Points, distances_along, length
from armdraw_artwork.ordering.joining import chains, from_end
from armdraw_common.arrays import Array

_SHARPEST_PASSAGE = np.radians(100)
"""The pen goes on through a junction if it need not turn by more than this."""


def values_along(image: Array, line: Points) -> Array:
    """Interpolate an image at a line's points."""
    return ndimage.map_coordinates(image, [line.imag, line.real], order=1, mode="nearest")


def pixels_along(image: NDArray[Any], line: Points) -> NDArray[Any]:
    """Return the nearest pixel to each of a line's points, with all its channels."""
    rows = np.round(line.imag).astype(int).clip(0, image.shape[0] - 1)
    return image[rows, np.round(line.real).astype(int).clip(0, image.shape[1] - 1)]


def middle_lines(mask: Mask, half_width: Array) -> list[Points]:
    """Trace each line of a mask once, going straight on where lines cross.

    Args:
        mask: True on the lines.
        half_width: Half the line's width at each pixel. Smaller branches are flaws of thinning.
    """
    branches = _branches(skeletonize(mask))
    kept, junction_of = _without_flaws(branches, half_width)
    partner = _passages(kept, junction_of, half_width)
    lines = [
        np.concatenate([from_end(kept[end // 2], end) for end in chain])
        for chain in chains(partner)
    ]
    # A blob has nothing but short branches, and becomes a dot.
    blobs, count = ndimage.label(mask, np.ones((3, 3)))
    drawn = {blobs[_pixel(branch[len(branch) // 2])] for branch in kept}
    dots = ndimage.center_of_mass(mask, blobs, sorted(set(range(1, count + 1)) - drawn))
    return lines + [np.array([complex(column, row)]) for row, column in dots]


def smoothed(line: Points, sigma: float) -> Points:
    """Average a line over ``sigma`` pixels of its length. Ends stay, and loops stay closed."""
    along = distances_along(line)
    if along[-1] < 2:
        return line
    even = np.interp(np.linspace(0, along[-1], round(along[-1]) + 1), along, line)
    if line[0] == line[-1]:
        loop = ndimage.gaussian_filter1d(even[:-1], min(sigma, along[-1] / 12), mode="wrap")
        return np.append(loop, loop[0])
    pad = round(4 * sigma) + 1
    mirrored = np.pad(even, pad, mode="reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(mirrored, sigma)[pad:-pad]


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.imag), round(point.real)


def _without_flaws(
    branches: list[Points], half_width: Array
) -> tuple[list[Points], dict[complex, complex]]:
    """Return the true branches, and the centre of the junction that each fork belongs to.

    Thinning leaves spurs that hardly leave their line, and splits a crossing into several forks.
    """
    degree = Counter(tip for branch in branches for tip in (branch[0], branch[-1]))
    forks = DisjointSet(tip for tip, count in degree.items() if count > 2)
    kept = []
    for branch in branches:
        tips = branch[0], branch[-1]
        thinner, thicker = sorted(half_width[_pixel(tip)] for tip in tips)
        at_forks = sum(tip in forks for tip in tips)
        if at_forks == 2 and length(branch) < 1 + 2 * thicker:
            forks.merge(*tips)
        elif at_forks != 1 or length(branch) + thinner > 1 + 1.6 * thicker:
            kept.append(branch)
    return kept, {tip: sum(group) / len(group) for group in forks.subsets() for tip in group}


def _passages(
    branches: list[Points], junction_of: dict[complex, complex], half_width: Array
) -> list[int | None]:
    """Pair the branches' ends at each junction, as ``chains`` takes them, and straighten them."""
    ends_at = defaultdict(list)
    for number, branch in enumerate(branches):
        for end, tip in enumerate((branch[0], branch[-1]), start=2 * number):
            if tip in junction_of:
                ends_at[junction_of[tip]].append(end)
    partner: list[int | None] = [None] * (2 * len(branches))
    for junction, ends in ends_at.items():
        heading = {}
        for end in ends:
            outward = from_end(branches[end // 2], end)
            # Thinning bends a branch inside the junction, so that part is drawn straight.
            bent = min(round(1.5 * half_width[_pixel(junction)]), (len(outward) - 1) // 2)
            outward = np.append(junction, outward[max(bent, 1) :])
            branches[end // 2] = from_end(outward, end)
            heading[end] = outward[min(len(outward) - 1, 4 + bent)] - junction
        turns = [
            (abs(np.angle(-heading[one] * heading[other].conjugate())), one, other)
            for one, other in combinations(ends, 2)
        ]
        for turn, one, other in sorted(turns):
            is_free = partner[one] is None and partner[other] is None
            if is_free and (turn < _SHARPEST_PASSAGE or len(ends) == 2):
                partner[one], partner[other] = other, one
    return partner


def _branches(skeleton: Mask) -> list[Points]:
    """Cut lines that are one pixel wide at their junctions. A ring ends where it starts."""
    padded = np.pad(skeleton, 1)
    width, is_set = padded.shape[1], padded.ravel()
    pixels = np.flatnonzero(is_set)
    beside: dict[int, list[int]] = {pixel: [] for pixel in pixels.tolist()}
    for across, down in ((1, 0), (0, width), (1, width), (-1, width)):
        linked = is_set[pixels + across + down]
        if across and down:  # A diagonal step counts only where no way leads round its corner.
            linked &= ~is_set[pixels + across] & ~is_set[pixels + down]
        for pixel in pixels[linked].tolist():
            beside[pixel].append(pixel + across + down)
            beside[pixel + across + down].append(pixel)

    paths = [[pixel] for pixel, others in beside.items() if not others]
    nodes = dict.fromkeys(pixel for pixel, others in beside.items() if len(others) != 2)
    for start in [*nodes, *beside]:
        while beside[start]:
            path = [start]
            while len(path) == 1 or not (path[-1] in nodes or path[-1] == start):
                path.append(beside[path[-1]].pop())
                beside[path[-1]].remove(path[-2])
            paths.append(path)
    places = (np.divmod(path, width) for path in paths)
    return [column - 1 + 1j * (row - 1) for row, column in places]
