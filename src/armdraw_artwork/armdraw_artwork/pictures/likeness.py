"""The lines that make a portrait like its sitter: eyes, nose and mouth, the outline, then folds."""

import cv2
import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from armdraw_artwork.geometry.plane import Mask, Points, as_pairs, length
from armdraw_artwork.pictures import contours, outlines, strands
from armdraw_artwork.pictures.faces import EYE, Face, oval
from armdraw_artwork.pictures.filters import blurred, ramp
from armdraw_artwork.pictures.sitting import Sitting
from armdraw_artwork.pictures.skeleton import smoothed, values_along
from armdraw_common.arrays import Array


def likeness(sitting: Sitting, pen: float) -> tuple[list[Points], list[Points]]:
    """Return the lines that a portrait cannot do without, and the others, the best first."""
    black = blurred(_black(sitting, pen).astype(float), 0.6 * pen) > 0.42
    # The photograph's own edge is nobody's outline.
    clear = ndimage.binary_erosion(sitting.is_seen, iterations=int(sitting.width / 40) + 1)
    outline = _outline(sitting, clear & (sitting.fade > 0.3))
    is_free = (sitting.shown > 0.3) & clear & ~ndimage.binary_erosion(black, iterations=2)
    free = is_free.astype(np.uint8)
    corners = [np.round(as_pairs(line)).astype(np.int32) for line in outline]
    cv2.polylines(free, corners, False, (0,), int(sitting.width / 22) + 1)

    features = np.maximum.reduce([sitting.eyes, 0.6 * sitting.brows, sitting.nose, sitting.mouth])
    # Contours in dark hair would cross its strands like a net.
    is_light = np.maximum(sitting.skin, ramp(sitting.soft(sitting.tone, 0.04), 0.25, 0.7))
    elsewhere = (0.8 - 0.35 * sitting.face - 0.3 * sitting.body) * is_light
    interest = np.maximum(1.5 * features, elsewhere) * sitting.fade * (1 - 0.7 * sitting.beard)
    # Dark skin shines, and a highlight's edge is no fold.
    tone = np.minimum(sitting.tone, 1 + 0.25 * np.tanh(4 * (sitting.tone - 1).clip(0)))
    found = contours.find(1 - 0.75 * tone, interest, contours.CLEAR, free > 0)
    weight = np.maximum(sitting.nose, sitting.mouth) * ramp(sitting.spots, 0.15, 0.45)
    found = [_weighted(line, weight, pen) for line in found]
    return strands.solid(black, pen) + outline, found


def _weighted(line: Points, weight: Array, pen: float) -> Points:
    """Go back beside a line where it has ``weight``, 0 to 1, so that it swells and tapers."""
    weights = ndimage.gaussian_filter1d(values_along(weight, line), 3 * pen, mode="constant")
    if weights.max() < 0.4:
        return line
    heading = np.gradient(line)
    beside = 0.5j * pen * weights * np.exp(1j * np.angle(heading))
    return np.concatenate([line + beside, (line - beside)[::-1]])


def _black(sitting: Sitting, pen: float) -> Mask:
    """Return what is inked solid: the darkest of each feature, and spectacle frames."""
    creases = sitting.creases
    beside_eyes = (oval(sitting.place, 0.03j, 0.42, 0.16) < 1) & (sitting.eyes < 0.5)
    black = beside_eyes & (creases > 0.5) & (sitting.lit > 0.55) & sitting.inside
    roundness = sitting.soft(sitting.spots, 0.022) - 0.6 * sitting.soft(sitting.spots, 0.06)
    for face in sitting.faces:
        place = face.coordinates(black.shape)
        pupil = np.clip(1.5 * pen / abs(face.across), 0.018, 0.035)  # Even a small face has eyes.
        for x in (-EYE, EYE):
            black |= _eye(sitting, place, x, roundness, pupil)
        lips, nostrils = oval(place, 0.38j, 0.21, 0.09) < 1, oval(place, 0.21j, 0.11, 0.05) < 1
        for zone, faintest in ((lips, 0.22), (nostrils, 0.3)):
            black |= zone & (creases > max(_quantile(creases, zone, 0.88), faintest))
    return black & sitting.is_seen


def _eye(sitting: Sitting, place: Points, x: float, roundness: Array, pupil: float) -> Mask:
    """Return an eye's lashes and iris. Each eye is judged alone, so one in shadow is no darker."""
    off = oval(place, x, 0.055, 0.032)
    centre = place.flat[np.argmax((roundness + 0.1) * (1 - 0.3 * off**2) * (off < 1) - (off > 3))]
    zone = oval(place, (centre.real + x) / 2 + 1j * (centre.imag - 0.003), 0.105, 0.042) < 1
    dark = sitting.spots + sitting.creases
    lashes = dark > max(_quantile(dark, zone, 0.66), 0.58 * _quantile(dark, zone, 0.95))
    iris = sitting.spots > 0.6 * _quantile(sitting.spots, zone, 0.95)
    radius = np.abs(place - centre)
    return np.asarray(zone & lashes | (radius < 0.031) & iris | (radius < pupil))


def _quantile(image: Array, zone: Mask, share: float) -> float:
    return float(np.quantile(image[zone], share)) if zone.any() else 1.0


def _outline(sitting: Sitting, is_drawn: Mask) -> list[Points]:
    """Return the sitters' silhouette, and each jaw where it lies within that."""
    width, lines = sitting.width, []
    for rows in find_contours(sitting.person, 0.5):
        edge = smoothed(rows @ [1j, 1], width / 60)
        lines += _parts(edge, values_along(is_drawn.astype(float), edge) > 0.5, width / 4)
    depth = ndimage.distance_transform_edt(sitting.inside)
    for face in sitting.faces:
        jaw = _jaw(sitting, face)
        lines += _parts(jaw, values_along(depth, jaw) > width / 30, width / 8)
    return lines


def _jaw(sitting: Sitting, face: Face) -> Points:
    radii = np.arange(0.7, 1.4, 0.015)
    points = outlines.rays(face, 0.08j, (0.39, 0.54), np.linspace(0, 180, 61), radii)
    change = outlines.change_along(sitting.lab, points) / values_along(sitting.skin_grey, points)
    worth = change / (change + 2) - 2 * (radii - 1) ** 2
    return smoothed(outlines.best_path(points, worth, 0.03), sitting.width / 25)


def _parts(line: Points, is_kept: Mask, shortest: float) -> list[Points]:
    parts = [line[run] for (run,) in ndimage.find_objects(ndimage.label(is_kept)[0])]
    return [part for part in parts if length(part) > shortest]
