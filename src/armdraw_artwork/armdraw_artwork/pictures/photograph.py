"""A photograph's styles: what gets contours, what gets shading, and how they share the time."""

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Mask, Points, length
from armdraw_artwork.pictures import contours, shading
from armdraw_artwork.pictures.faces import face_coordinates
from armdraw_common.arrays import Array

CONTOURS_SHARE = 0.5
"""The part of the time that the contours get where there is shading too, unless they need less."""

_LIFT, _TURN = 40, 8  # pen widths of line that take about as long as a lift, and as a sharp turn


class Photograph:
    """The lines of one photograph in one style.

    Args:
        brightness: From 0 for black to 1.
        pen: The width of a line, pixels.
        style: As ``--style``.
        is_thorough: There may be time to spare, so ``lines`` goes on to the faint contours.
    """

    def __init__(self, brightness: Array, pen: float, style: str, is_thorough: bool) -> None:
        self._pen = pen
        self._tone = darkness = _stretched(1 - brightness)
        on_face = face_coordinates(brightness)
        distance = np.abs(on_face)
        self._neat = distance < 0.5
        self._style = style
        self._contours: list[Points] = []
        if style != "shade":
            interest = np.interp(distance, [0.5, 1.5], [1, 0.6 if self._neat.any() else 1])
            least = contours.FAINT if is_thorough and style == "lines" else contours.CLEAR
            self._contours = _eyes(darkness, (distance < 0.33) & (on_face.imag < -0.04), pen)
            self._contours += contours.find(darkness, interest, least)
        if style == "both":
            self._tone = _under_contours(darkness, distance)
        elif self._neat.any():  # Tone alone has to show the features, so it exaggerates them.
            features = darkness - ndimage.gaussian_filter(darkness, np.sqrt(self._neat.sum()) / 20)
            self._tone = darkness + np.interp(distance, [0.4, 0.6], [1.2, 0]) * features
        costs = [length(line) + _LIFT * pen for line in self._contours]
        self._contour_costs = np.cumsum([0, *costs])
        costs = [
            sum(length(line) + (_LIFT + _TURN * len(line)) * pen for line in self._shading(effort))
            for effort in shading.EFFORTS[1:]
        ]
        self._shading_costs = np.maximum.accumulate([0, *costs])

    @property
    def is_blank(self) -> bool:
        return not self._contours and not self._shading_costs[-1]

    def lines(self, detail: float) -> list[Points]:
        """Return lines that take about this share, 0 to 1, of the time that all detail takes."""
        time = detail * (self._contour_costs[-1] + self._shading_costs[-1])
        for_contours = max(CONTOURS_SHARE * time, time - self._shading_costs[-1])
        count = int(np.searchsorted(self._contour_costs, for_contours + 1e-6, "right")) - 1
        effort = np.interp(time - self._contour_costs[count], self._shading_costs, shading.EFFORTS)
        return self._contours[:count] + self._shading(float(effort))

    def _shading(self, effort: float) -> list[Points]:
        if self._style == "lines" or effort < 0.01:
            return []
        if self._style == "shade":
            return shading.shade(self._tone, effort, self._pen, self._neat, feathering=0.2)
        # Beside contours, lines far apart look like a net. It is better to shade only the darks.
        raised = max(effort, shading.EFFORTS[1])
        return shading.shade(self._tone * effort / raised, raised, self._pen, self._neat, 0.08)


def _eyes(darkness: Array, inner: Mask, pen: float) -> list[Points]:
    """Fill the dark spots in the ``inner`` upper part of a face, which hatching would miss."""
    if not inner.any():
        return []
    soft = ndimage.gaussian_filter(darkness, 1)
    stands_out = ndimage.white_tophat(soft, max(3, round(np.sqrt(inner.sum()) / 4)))
    is_spot = inner & (stands_out > 0.25) & (soft > np.quantile(soft[inner], 0.95))
    return shading.fill(ndimage.binary_opening(is_spot), (0, 0), max(pen, 1))


def _stretched(darkness: Array) -> Array:
    """Make the lightest hundredth of a picture white and the darkest black, unless it is flat."""
    lightest, darkest = np.quantile(darkness, [0.01, 0.99])
    if darkest - lightest < 0.1:
        return darkness
    return ((darkness - lightest) / (darkest - lightest)).clip(0, 1)


def _under_contours(darkness: Array, distance: Array) -> Array:
    """Return the tone that leaves contours easy to see: more contrast, and lighter middle tones."""
    side = max(darkness.shape)
    tone = darkness + 0.4 * (darkness - ndimage.gaussian_filter(darkness, side / 20))
    tone = tone.clip(0, 1) ** 1.6
    if (distance < 0.35).any():
        # A face gets only broad shadows, and skin of any colour is light enough for its features.
        broad = ndimage.gaussian_filter(tone, np.sqrt((distance < 0.35).sum()) / 22)
        skin = float(np.quantile(broad[distance < 0.35], 0.6))
        on_face = np.interp(distance, [0.4, 0.6], [1, 0])
        tone += on_face * (0.8 * broad - 0.5 * skin - tone)
    return ndimage.gaussian_filter(tone.clip(0, 1), side / 400)
