"""Tracing a smooth outline about a face: the top of the head, or the jaw.

Rays run out from the face. The outline takes one point on each, and is the path of most worth
among all that bend gently, so it goes on across a stretch where the picture shows nothing.
"""

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.pictures.faces import Face
from armdraw_artwork.pictures.skeleton import values_along
from armdraw_common.arrays import Array


def rays(
    face: Face, middle: complex, half_sizes: tuple[float, float], degrees: Array, radii: Array
) -> Points:
    """Return pixels, (angles, radii), about an oval on a face. Angles run clockwise from right."""
    angles = np.radians(degrees)[:, None]
    edge = half_sizes[0] * np.cos(angles) + 1j * half_sizes[1] * np.sin(angles)
    return np.asarray(face.origin + face.across * (middle + radii * edge))


def change_along(image: Array, points: Points) -> Array:
    """Return how fast an image of several channels changes along each ray, for each step."""
    channels = np.array([values_along(channel, points) for channel in np.moveaxis(image, 2, 0)])
    slopes = ndimage.gaussian_filter(channels, (0, 0.7, 1.2), order=(0, 0, 1), mode="nearest")
    return np.asarray(np.linalg.norm(slopes, axis=0))


def best_path(points: Points, worth: Array, stiffness: float) -> Points:
    """Choose a point on each ray. A step of n points in or out costs ``stiffness`` * n²."""
    radii = np.arange(worth.shape[1])
    step_costs = stiffness * (radii - radii[:, None]) ** 2
    total, came_from = worth[0], []
    for row in worth[1:]:
        choices = total - step_costs
        came_from.append(choices.argmax(axis=1))
        total = row + choices.max(axis=1)
    path = [total.argmax()]
    for earlier in reversed(came_from):
        path.append(earlier[path[-1]])
    return points[np.arange(len(points)), path[::-1]]
