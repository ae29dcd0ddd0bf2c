"""Where a camera stands to have the whole sheet in view, in a window of any shape."""

import itertools

import numpy as np

from armdraw_model.arrays import Array

FIELD = 0.6
"""The camera's vertical field of view, rad."""

FILLED = 0.92
"""The share of the window that the subject may fill."""

UP = np.array([0.0, 0.0, 1.0])

FROM_THE_READER = np.array([0.3, -0.7, 0.65])
"""The direction from a lying sheet to the eye, in the ``paper`` frame."""


def direction(paper: Array, flat_arm: bool) -> Array:
    """Return the way to the eye in the scene, for a sheet whose axes there are ``paper`` (3, 3).

    An upright sheet is seen from its side, as the arm is in front of it, unless the arm is flat.
    """
    normal = paper[:, 2]
    if abs(normal[2]) > 0.7:
        return paper @ FROM_THE_READER
    return normal if flat_arm else normal + np.cross(UP, normal) + 0.4 * UP


def corners(paper_size: tuple[float, float]) -> Array:
    """Return the sheet's corners in the ``paper`` frame, (4, 3), m."""
    return np.array(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), [0]))) * (*paper_size, 0)


def frame(subject: Array, direction: Array, up: Array, aspect: float) -> tuple[Array, Array]:
    """Return the nearest eye along ``direction`` that sees all points (n, 3), and its target.

    Args:
        aspect: The window's width over its height.
    """
    back = direction / np.linalg.norm(direction)
    right = np.cross(up, back)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(back, right), back])
    seen = subject @ axes.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    seen -= centre
    slopes = FILLED * np.tan(FIELD / 2) * np.array([aspect, 1.0])
    distance = (np.abs(seen[:, :2]) / slopes + seen[:, 2:]).max()
    return centre @ axes + distance * back, centre @ axes
