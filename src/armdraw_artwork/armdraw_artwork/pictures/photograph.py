"""The styles that draw all of a photograph: what gets contours, and what gets hatching."""

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Mask, Points, length
from armdraw_artwork.pictures import contours, shading
from armdraw_artwork.pictures.faces import Face, on_nearest, oval
from armdraw_artwork.pictures.inks import LUMA, Inked, Inks
from armdraw_artwork.pictures.sharing import LIFT, TURN, Sharing, running_costs
from armdraw_artwork.pictures.skeleton import pixels_along
from armdraw_common.arrays import Array

CONTOURS_SHARE = 0.5
"""The part of the time that the contours get where there is shading too, unless they need less."""

_PENS_TURN = 35  # degrees between the hatching of one pen and the next, so that none hides another


def photograph(
    colours: Array, faces: list[Face], pen: float, inks: Inks, style: str, is_thorough: bool
) -> Sharing:
    """Return the lines of a photograph in one style.

    Args:
        colours: From 0 to 1, (rows, columns, 3).
        faces: Those in it, whose contours come first and whose shading is kept clean.
        pen: The width of a line, pixels.
        inks: The pens.
        style: ``both``, ``shade`` or ``lines``.
        is_thorough: There may be time to spare, so ``lines`` goes on to the faint contours.
    """
    colours = _stretched(colours)
    darkness, tones = 1 - colours @ LUMA, inks.covers(colours)
    place = on_nearest(faces, darkness.shape)
    distance = oval(place, 0.13j, 0.85, 1.06)  # 0.5 at a face's edge
    neat = distance < 0.5
    found: list[Points] = []
    if style != "shade":
        interest = np.interp(distance, [0.5, 1.5], [1, 0.6 if faces else 1])
        least = contours.FAINT if is_thorough and style == "lines" else contours.CLEAR
        found = _eyes(darkness, (distance < 0.33) & (place.imag < 0.09), pen)
        found += contours.find(darkness, interest, least)
    lines = [(inks.darkest, line) for line in found]
    if style == "lines":
        lines = [(int(inks.nearest(pixels_along(colours, each).mean(0))), each) for each in found]
    elif style == "both":
        tones[-1] = _under_contours(tones[-1], distance)
    elif faces:  # Tone alone has to show the features, so it exaggerates them.
        features = darkness - ndimage.gaussian_filter(darkness, np.sqrt(neat.sum()) / 20)
        tones[-1] += np.interp(distance, [0.4, 0.6], [1.2, 0]) * features

    def hatching(effort: float) -> list[Inked]:
        # Beside contours, lines far apart look like a net. It is better to shade only the darks.
        raised = max(effort, shading.EFFORTS[1]) if style == "both" else effort
        feathering = 0.08 if style == "both" else 0.2
        return [
            (ink, line)
            for ink, tone in enumerate([] if style == "lines" else tones * effort / raised)
            for line in shading.shade(
                tone, raised, pen, neat, feathering, _PENS_TURN * (inks.darkest - ink)
            )
        ]

    costs = [
        sum(length(line) + (LIFT + TURN * len(line)) * pen for _, line in hatching(effort))
        for effort in shading.EFFORTS[1:]
    ]
    rising = np.maximum.accumulate([0, *costs])
    return Sharing(
        lines, running_costs(lines, pen), 0, CONTOURS_SHARE, hatching, shading.EFFORTS, rising
    )


def _eyes(darkness: Array, inner: Mask, pen: float) -> list[Points]:
    """Fill the dark spots in the ``inner`` upper part of a face, which hatching would miss."""
    if not inner.any():
        return []
    soft = ndimage.gaussian_filter(darkness, 1)
    stands_out = ndimage.white_tophat(soft, max(3, round(np.sqrt(inner.sum()) / 4)))
    is_spot = inner & (stands_out > 0.25) & (soft > np.quantile(soft[inner], 0.95))
    return shading.fill(ndimage.binary_opening(is_spot), (0, 0), max(pen, 1))


def _stretched(colours: Array) -> Array:
    """Make the lightest hundredth of a picture white and the darkest black, unless it is flat."""
    darkest, lightest = np.quantile(colours @ LUMA, [0.01, 0.99])
    if lightest - darkest < 0.1:
        return colours
    return np.asarray((colours - darkest) / (lightest - darkest)).clip(0, 1)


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
