"""Where the faces are, so that a portrait spends its time on them and keeps them clean."""

import numpy as np
from skimage import data, feature, transform

from armdraw_artwork.geometry.plane import Points
from armdraw_common.arrays import Array

_SEARCHED_SIDE = 320  # pixels
_SMALLEST = 0.1  # of the picture's longer side; the pen cannot show a smaller face


def face_coordinates(brightness: Array) -> Points:
    """Return where each pixel is on the nearest face: 0 at its nose, and 0.5 away at its edge.

    The imaginary part runs down. Only faces that look at the camera are found, and without any,
    every pixel is infinitely far.
    """
    scale = _SEARCHED_SIDE / max(brightness.shape)
    nearest = np.full(brightness.shape, np.inf, dtype=complex)
    least, most = round(_SMALLEST * _SEARCHED_SIDE), int(scale * min(brightness.shape))
    if most <= least:
        return nearest
    detector = feature.Cascade(data.lbp_frontal_face_cascade_filename())
    faces = detector.detect_multi_scale(
        transform.rescale(brightness, scale), 1.15, 1, (least, least), (most, most)
    )
    rows, columns = scale * np.indices(brightness.shape)
    for face in faces:
        down = (rows - face["r"]) / face["height"] - 0.55
        across = (columns - face["c"]) / face["width"] - 0.5
        place = across + 1j * down / 1.25
        nearest = np.where(np.abs(place) < np.abs(nearest), place, nearest)
    return nearest
