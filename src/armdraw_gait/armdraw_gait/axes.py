"""Which of the lab's axes point forward and up."""

import re

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array


def plane(forward: str, up: str) -> Array:
    """Return the rows forward, up and to the right, (3, 3), from names such as x and -z."""
    rows = [_direction(forward), _direction(up)]
    if rows[0] @ rows[1]:
        raise Refusal(f"Forward is {forward} and up is {up}. Give two different axes.")
    return np.array([*rows, np.cross(rows[0], rows[1])])


def find_axes(points: dict[str, Array], forward: str | None, up: str | None) -> tuple[str, str]:
    """Return the names of forward and up, from the leg's own (n, 3) landmarks where not given.

    Up leads from ankle to hip. Forward is where the foot points, which holds on a treadmill and
    in walking backward too.
    """
    leg = points["hip"] - points["ankle"]
    up = up or _nearest_axis(leg.mean(axis=0))
    if forward is None:
        foot = (points["mt5"] - points["ankle"]).mean(axis=0)
        # The foot may be turned out, so the leg's swing has a say in the axis, but not in its sign.
        extent = (np.abs(foot) + np.ptp(leg, axis=0)) * (_direction(up) == 0)
        forward = _nearest_axis(np.copysign(extent, _toes_direction(points, _direction(up))))
    return forward, up


def heading(points: dict[str, Array]) -> float:
    """Return how far the leg's swing is turned to the right of forward, rad, or 0 if hardly at all.

    ``points`` are (n, 3): forward, up and to the right.
    """
    swing = (points["ankle"] - points["hip"])[:, [0, 2]] @ [1, 1j]
    swing -= swing.mean()
    angle = float(np.angle(np.sum(swing**2))) / 2  # The principal axis.
    return angle if abs(angle) > np.radians(12) and np.abs(swing).max() > 0.2 else 0.0


def _toes_direction(points: dict[str, Array], up: Array) -> Array:
    """The foot's direction square to the shank: a pointed foot can trail behind its ankle."""
    foot, shank = points["mt5"] - points["ankle"], points["knee"] - points["ankle"]
    return np.cross(np.cross(shank, foot).mean(axis=0), up)


def _direction(name: str) -> Array:
    if not (parts := re.fullmatch(r"([-+]?)([xyz])", name.strip().lower())):
        raise Refusal(f"{name!r} is not an axis. Give x, y, z, -x, -y or -z.")
    return np.eye(3)["xyz".index(parts[2])] * (-1 if parts[1] == "-" else 1)


def _nearest_axis(vector: Array) -> str:
    index = int(np.abs(vector).argmax())
    return ("-" if vector[index] < 0 else "") + "xyz"[index]
