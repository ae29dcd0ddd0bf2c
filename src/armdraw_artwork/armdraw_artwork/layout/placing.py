"""Placing strokes on the paper: size, rotation, margin, a caption, and dropping needless points."""

import math
import re

import numpy as np

from armdraw_artwork.artwork import PaperSize, Point
from armdraw_artwork.geometry.plane import as_points, owners
from armdraw_artwork.layout.caption import Caption
from armdraw_artwork.options import ArtworkOptions, side_of
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

_SMALLEST = 0.001  # m; anything smaller was surely given in another unit


def scale_for(
    points: Array, options: ArtworkOptions, paper_size: PaperSize, page_centre: Point | None = None
) -> float:
    """The factor that gives points, (n, 2) in m, the size asked for, or the largest that fits."""
    return _Layout(points, options, paper_size, page_centre).scale


def place(
    strokes: list[Array],
    options: ArtworkOptions,
    paper_size: PaperSize,
    page_centre: Point | None = None,
) -> tuple[list[Array], list[str]]:
    """Scale, turn and move strokes, m.

    Returns:
        The strokes in the ``paper`` frame, followed by those of the caption, and any notices.
    """
    layout = _Layout(np.concatenate(strokes), options, paper_size, page_centre)
    scale, wanted = layout.scale, layout.wanted_scale
    strokes = [(stroke - layout.centre) * scale for stroke in strokes]
    if (across := np.ptp(layout.box, axis=0).max()) > 1e-15 and across * scale < _SMALLEST - 1e-12:
        fix = "--size is in mm" if options.size else "Give its unit, such as --units m, or --size"
        raise Refusal(f"The drawing would be only {1000 * across * scale:.3g} mm across. {fix}.")
    extent = np.ptp(_turned(np.concatenate(strokes), options.rotate), axis=0)
    if layout.caption:
        strokes += layout.caption.beside(layout.box * scale)
    points = _turned(np.concatenate(strokes), options.rotate)
    if options.place != "page":
        low, high = points.min(axis=0), points.max(axis=0)
        points += side_of(options.place) * (layout.room - (high - low)) / 2 - (low + high) / 2
    points += _offset(options, points, paper_size)

    notices = list(layout.caption.notices if layout.caption else ())
    if scale < wanted * (1 - 1e-4):
        what = "the drawing with its caption" if layout.caption else "the drawing"
        where = " where its page has it" if options.place == "page" else ""
        notices.append(
            f"At {_in_mm(extent * wanted / scale)} {what} does not fit the "
            f"{_in_mm(np.array(paper_size))} paper inside its {options.margin:g} mm margin{where}, "
            f"so it is scaled to {100 * scale / wanted:.3g}%: {_in_mm(extent)}. "
            "See --size, --paper, --margin and --rotate."
        )
    return np.split(points, np.cumsum([len(stroke) for stroke in strokes])[:-1]), notices


def without_needless_points(strokes: list[Array], deviation: float) -> list[Array]:
    """Drop repeated points, and those on a straight run. No line moves by over ``deviation``, m."""
    points, owner = np.concatenate(strokes), owners(strokes)
    is_new = np.diff(owner, prepend=-1) > 0
    is_new[1:] |= np.linalg.norm(np.diff(points, axis=0), axis=1) > deviation * 1e-6
    points, owner = points[is_new], owner[is_new]

    # A run that turns by less than an angle in all stays within its length times that angle.
    angle = deviation / max(float(np.linalg.norm(np.ptp(points, axis=0))), 100 * deviation)
    steps = np.diff(as_points(points))
    turns = np.minimum(np.abs(np.angle(steps[1:] * steps[:-1].conj())) / angle, math.pi)
    keep = (np.diff(owner, prepend=-1) > 0) | (np.diff(owner, append=-1) != 0)
    keep[1:-1] |= np.diff(np.floor(np.cumsum(turns)), prepend=0) > 0
    return np.split(points[keep], np.flatnonzero(np.diff(owner[keep])) + 1)


class _Layout:
    """How large a drawing can be. It is scaled and turned about ``centre``; its caption only turns.

    Attributes:
        room: The paper's size within its margin, m.
        box: The drawing's lowest and highest corner, (2, 2), from the centre and before scaling.
    """

    def __init__(
        self,
        points: Array,
        options: ArtworkOptions,
        paper_size: PaperSize,
        page_centre: Point | None,
    ) -> None:
        self.room = np.array(paper_size) - 2 * options.margin / 1000
        if self.room.min() <= 0:
            raise Refusal(
                f"A margin of {options.margin:g} mm leaves no room on a sheet of "
                f"{_in_mm(np.array(paper_size))}. Give a smaller --margin or a larger --paper."
            )
        self._options = options
        self.caption = Caption(options) if options.caption.strip() else None
        box = _box(points)
        on_page = options.place == "page" and page_centre is not None
        self.centre = np.array(page_centre) if on_page else box.mean(axis=0)
        self.box = box - self.centre
        self._turned_box = _box(_turned(points - self.centre, options.rotate))
        longer_side = float(np.ptp(box, axis=0).max())
        is_sized = options.size and longer_side > 1e-15
        self.wanted_scale = (options.size or 0) / 1000 / longer_side if is_sized else 1.0
        self.scale = self._fitting_scale()

    def _fitting_scale(self) -> float:
        most = min(self.wanted_scale, 1 / max(self._share_of_room(self._turned_box), 1e-30))
        if not self.caption or self._fits(self.caption, most):
            return most
        if not self._fits(self.caption, most / 100):
            raise Refusal(
                f"The caption is {_in_mm(self.caption.size)}, and leaves no room for the drawing. "
                "Give a smaller --caption-height, or break it into lines with \\n."
            )
        least = most / 100
        for _ in range(40):
            middle = (least + most) / 2
            least, most = (middle, most) if self._fits(self.caption, middle) else (least, middle)
        return least

    def _fits(self, caption: Caption, scale: float) -> bool:
        corners = _turned(caption.corners_beside(self.box * scale), self._options.rotate)
        return self._share_of_room(np.vstack([self._turned_box * scale, corners])) <= 1 + 1e-12

    def _share_of_room(self, points: Array) -> float:
        is_fixed = self._options.place == "page"
        needed = 2 * np.abs(points).max(axis=0) if is_fixed else np.ptp(points, axis=0)
        return float((needed / self.room).max())


def _offset(options: ArtworkOptions, points: Array, paper_size: PaperSize) -> Array:
    """The shift that ``--offset`` gives, m. It may enter the margin, but not leave the paper."""
    text = options.offset.replace("−", "-").strip("()[] ") or "0,0"
    number = r"([-+]?(?:\d+\.?\d*|\.\d+))(?: ?mm)?"
    if not (match := re.fullmatch(rf"{number}(?: *, *| +){number}", text)):
        raise Refusal(f"--offset must be X,Y in mm, such as 20,-10, not {options.offset!r}.")
    offset = np.array([float(match[1]), float(match[2])]) / 1000
    least, most = np.outer([-0.5, 0.5], paper_size) - _box(points)
    if (offset < least - 1e-9).any() or (offset > most + 1e-9).any():
        (left, down), (right, up) = np.trunc(np.round(1e4 * np.array([least, most]), 3)) / 10 + 0
        raise Refusal(
            f"--offset {options.offset} takes the drawing off the paper. Keep X from {left:g} to "
            f"{right:g} and Y from {down:g} to {up:g} mm, or give a smaller --size."
        )
    return offset


def _box(points: Array) -> Array:
    return np.array([points.min(axis=0), points.max(axis=0)])


def _turned(points: Array, degrees: float) -> Array:
    angle = math.radians(degrees % 360)
    cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
    return points @ np.array([[cos, sin], [-sin, cos]])


def _in_mm(extent: Array) -> str:
    return f"{1000 * extent[0]:.4g} x {1000 * extent[1]:.4g} mm"
