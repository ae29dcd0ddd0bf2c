"""Telling the people in a photograph from what is behind them.

Their faces say where people are likely to be, and the colours there correct that guess. It seeds
OpenCV's GrabCut, which moves it to the edges. Last, each head gets a smooth outline.
"""

import cv2
import numpy as np
from scipy import ndimage, special

from armdraw_artwork.geometry.plane import Mask, Points, as_pairs
from armdraw_artwork.pictures import outlines
from armdraw_artwork.pictures.faces import Face, on_nearest, oval
from armdraw_artwork.pictures.filters import blurred, ramp
from armdraw_artwork.pictures.raster import Pixels
from armdraw_artwork.pictures.skeleton import pixels_along, values_along
from armdraw_common.arrays import Array

_BINS = (10, 6, 6)  # the steps in which colours are counted: lightness, red-green, yellow-blue
_HAIR_SPREAD = (40, 10, 10)  # how much those vary in one head of hair
_ROUNDS = 2


def cut_out(colours: Pixels, faces: list[Face], is_seen: Mask) -> Mask:
    """Return where the people are. ``is_seen`` is where the colours are the photograph's own."""
    place = on_nearest(faces, colours.shape)
    lab = cv2.cvtColor(colours, cv2.COLOR_RGB2LAB).astype(float)
    # Dark hair must part from a dark wall, and hue says more than light does.
    lab[..., 0] = 255 * (lab[..., 0] / 255) ** 0.8
    lab[..., 1:] = (2 * lab[..., 1:] - 128).clip(0, 255)
    odds = _odds(lab, place, is_seen)
    cut = _grab_cut(lab, blurred(odds, 1.5), oval(place, 0.05j, 0.28, 0.48) < 1)
    chance = 0.3 * special.expit(odds) + 0.7 * cut
    heads = np.zeros(cut.shape, np.uint8)
    for face in faces:
        cv2.fillPoly(heads, [np.round(as_pairs(_head(face, chance, lab))).astype(np.int32)], (1,))
    # Close to that outline the cut is the finer of the two: it has the curls and the ears.
    people = ndimage.binary_dilation(heads, iterations=2) & cut
    people |= ndimage.binary_erosion(heads, iterations=1)
    people |= cut & (place.imag > np.maximum(0.25, 0.7 * np.abs(place.real)))
    parts, _ = ndimage.label(ndimage.binary_opening(people, iterations=2))
    people = np.isin(parts, parts[(np.abs(place) < 0.2) & (parts > 0)])
    return np.asarray(ndimage.binary_fill_holes(people))


def _odds(lab: Array, place: Points, is_seen: Mask) -> Array:
    """Return the logarithm of the odds that each pixel is on a person, by its place and colour."""
    x, y = place.real, place.imag
    head = -7 * np.log(oval(place, -0.03j, 0.52, 0.68) + 1e-3) / (1 + 0.5 * y.clip(0, 1))
    shoulders = np.minimum((y - 0.55 - 0.45 * x**2) / 0.13, 3)
    odds = by_place = np.maximum(head, shoulders).clip(-6, 6)
    steps = np.round((lab - lab.min(axis=(0, 1))) / _BINS).astype(int)
    shape = (steps.max(axis=(0, 1)) + 1).tolist()
    bins = np.ravel_multi_index(tuple(np.moveaxis(steps, 2, 0)), shape)

    def commonness(weights: Array) -> Array:
        counts = np.bincount(bins.ravel(), weights.ravel(), np.prod(shape)).reshape(shape)
        counts = ndimage.gaussian_filter(counts, 1, truncate=2.5, mode="constant")
        return np.asarray(np.log(counts.ravel()[bins] / (counts.sum() + 1e-9) + 1e-4))

    trust = np.where(is_seen, 1, 0.15)
    # The face's own colours would drown those of the hair.
    on_people = (
        trust * special.expit(by_place - 1) * np.where(oval(place, 0.1j, 0.3, 0.4) < 1, 0.25, 1)
    )
    behind = trust * special.expit(-by_place - 2)
    above = special.expit((0.6 - y) / 0.08)
    for _ in range(_ROUNDS):
        chance = special.expit(odds)
        # Heads and bodies are judged apart, as a coat may match the wall beside the head.
        by_colour = sum(
            part
            * (
                commonness(chance * on_people * (part + 0.05))
                - commonness((1 - chance) * behind * (part + 0.1))
            )
            for part in (above, 1 - above)
        )
        odds = by_place + 0.5 + 1.6 * np.clip(by_colour, -4, 4)
    return np.asarray(odds)


def _grab_cut(lab: Array, odds: Array, is_face: Mask) -> Mask:
    kinds = [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD]
    labels = np.select([is_face | (odds > 2.5), odds > -1, odds > -5], kinds, cv2.GC_BGD).astype(
        np.uint8
    )
    labels[0, :] = cv2.GC_BGD  # It needs some of each kind.
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.setRNGSeed(0)
    cv2.grabCut(lab.astype(np.uint8), labels, (0, 0, 1, 1), *models, 3, cv2.GC_INIT_WITH_MASK)
    return np.isin(labels, kinds[:2])


def _head(face: Face, chance: Array, lab: Array) -> Points:
    """Trace a head from shoulder to shoulder, round what is likely to be on it and along edges."""
    degrees, radii = np.linspace(136, 404, 68), np.arange(0.72, 2.3, 0.025)
    points = outlines.rays(face, -0.05j, (0.43, 0.58), degrees, radii)
    # What stands out far from the skull is hair, so it must be much like the crown.
    colours = pixels_along(ndimage.uniform_filter(lab, (3, 3, 1)), points) / _HAIR_SPREAD
    crown = np.median(colours[(np.abs(degrees - 270) < 30)][:, radii < 0.92], axis=(0, 1))
    likeness = np.interp(np.linalg.norm(colours - crown, axis=2), [0.8, 2.4], [0.2, -0.8])
    on_head = (values_along(chance, points) + ramp(radii, 1.05, 1.25) * likeness).clip(0, 1)
    enclosed = 0.025 * (2 * on_head - 1).cumsum(axis=1)
    change = outlines.change_along(lab, points)
    return outlines.best_path(points, enclosed + 0.6 * change / (change + 10), 0.018)
