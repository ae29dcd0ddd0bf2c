"""Placing strokes on the paper: size, rotation, margin, and dropping needless points."""

import math

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal
from armdraw_trajectories.artwork import PaperSize
from armdraw_trajectories.options import DrawingOptions

_TINY_DRAWING = 0.002  # m; anything smaller was probably given in another unit


def scale_for(points: Array, options: DrawingOptions, paper_size: PaperSize) -> float:
    """The factor that gives points, (n, 2) in m, the size asked for, or the largest that fits."""
    return min(_wanted_scale(points, options), _fitting_scale(points, options, paper_size))


def place(
    strokes: list[Array], options: DrawingOptions, paper_size: PaperSize
) -> tuple[list[Array], list[str]]:
    """Scale, turn and centre strokes, m. Returns them in the ``paper`` frame, and any notices."""
    points = np.concatenate(strokes)
    wanted, scale = _wanted_scale(points, options), scale_for(points, options, paper_size)
    points = _turned(points, options.rotate) * scale
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    extent = np.ptp(points, axis=0)
    notices = []
    if scale < wanted * (1 - 1e-4):
        notices.append(
            f"At {_in_mm(extent * wanted / scale)} the drawing does not fit the "
            f"{_in_mm(np.array(paper_size))} paper inside its {options.margin:g} mm margin, so it "
            f"is scaled to {100 * scale / wanted:.3g}%: {_in_mm(extent)}. "
            "See --size, --paper, --margin and --rotate."
        )
    elif options.size is None and 0 < extent.max() < _TINY_DRAWING:
        notices.append(f"The drawing is only {_in_mm(extent)}. Check its units, or give --size.")
    return np.split(points, np.cumsum([len(stroke) for stroke in strokes])[:-1]), notices


def without_needless_points(strokes: list[Array], deviation: float) -> list[Array]:
    """Drop repeated points, and those on a straight run. No line moves by over ``deviation``, m."""
    points = np.concatenate(strokes)
    owner = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    is_new = np.diff(owner, prepend=-1) > 0
    is_new[1:] |= np.linalg.norm(np.diff(points, axis=0), axis=1) > deviation * 1e-6
    points, owner = points[is_new], owner[is_new]

    # A run that turns by less than an angle in all stays within its length times that angle.
    angle = deviation / max(float(np.linalg.norm(np.ptp(points, axis=0))), 100 * deviation)
    steps = np.diff(points[:, 0] + 1j * points[:, 1])
    turns = np.minimum(np.abs(np.angle(steps[1:] * steps[:-1].conj())) / angle, math.pi)
    keep = (np.diff(owner, prepend=-1) > 0) | (np.diff(owner, append=-1) != 0)
    keep[1:-1] |= np.diff(np.floor(np.cumsum(turns)), prepend=0) > 0
    return np.split(points[keep], np.flatnonzero(np.diff(owner[keep])) + 1)


def _wanted_scale(points: Array, options: DrawingOptions) -> float:
    longer_side = float(np.ptp(points, axis=0).max())
    return options.size / 1000 / longer_side if options.size and longer_side > 1e-15 else 1.0


def _fitting_scale(points: Array, options: DrawingOptions, paper_size: PaperSize) -> float:
    room = np.array(paper_size) - 2 * options.margin / 1000
    if room.min() <= 0:
        raise Refusal(
            f"A margin of {options.margin:g} mm leaves no room on {_in_mm(np.array(paper_size))} "
            "paper. Give a smaller --margin or a larger --paper."
        )
    extent = np.ptp(_turned(points, options.rotate), axis=0)
    return float((room / np.maximum(extent, 1e-30)).min())


def _turned(points: Array, degrees: float) -> Array:
    angle = math.radians(degrees % 360)
    cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
    return points @ np.array([[cos, sin], [-sin, cos]])


def _in_mm(extent: Array) -> str:
    return f"{1000 * extent[0]:.4g} x {1000 * extent[1]:.4g} mm"
