"""A run as a GIF: the arm on the left, and the sheet with its growing ink on the right."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from armdraw_metrics.exports.frames import chain_to, frames_of
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.recording import display
from armdraw_metrics.reports.pens import Pens
from armdraw_metrics.storage.run import PEN, Run
from armdraw_model.arrays import Array

FRAME_MS, LAST_FRAME_MS = 80, 1500
LONGEST = 12.0
"""A run that took longer than this, s, is played faster."""

SIZE = (800, 360)
FINE = 2
"""Frames are drawn this many times larger, and then reduced, to smooth their lines."""

ARM_BOX, SHEET_BOX = (20, 20, 340, 325), (365, 20, 785, 325)
"""Left, top, right and bottom, in pixels."""

BACKGROUND, LINK, JOINT, TIP = "#eef1f5", "#8794a3", "#0b62a4", "#d9541e"

VIEW = np.array([[0.82, -0.57, 0], [0.26, 0.37, 0.89]])
"""The picture's right and up, in level axes (right, ahead, up): from the left, and above."""

ToPixels = Callable[[Array], Array]


def write_gif(run: Run, file: Path) -> None:
    """Write the animation. It loops, and rests on the finished drawing."""
    times = np.maximum.accumulate(Measures(run).clock)
    duration = float(times[-1] - times[0])
    count = 1 + round(min(duration, LONGEST) * 1000 / FRAME_MS)
    rows = np.searchsorted(times, np.linspace(times[-1], times[0], count)[::-1])
    frames = [frame.reduce(FINE) for frame in _frames(run, times, rows.clip(max=len(times) - 1))]
    palette = frames[-1].quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _frames(run: Run, times: Array, rows: np.ndarray) -> Iterator[Image.Image]:
    tip, down = run.trace.stack(PEN[:2]), run.flags("pen_down")
    pens = Pens(Lines.from_strokes(run.strokes), run.pens, run.summary.get("pen_colors"))
    arm, up = _arm_on_paper(run, rows)
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * run.paper_size / 2
    flat = np.ptp(arm[..., 2]) < 0.1 * np.ptp(arm[0], axis=0).max()
    view = np.eye(3)[:2] if flat else _view(up)  # A flat arm is seen face on.
    in_scene = _fitted(np.vstack([*(arm @ view.T), corners @ view[:, :2].T]), ARM_BOX)
    views: list[tuple[ToPixels, int]] = [
        (lambda points: in_scene(points @ view[:, :2].T), 1),
        (_fitted(corners, SHEET_BOX), 2),
    ]
    sheets = Image.new("RGB", (FINE * SIZE[0], FINE * SIZE[1]), BACKGROUND)
    lasting, font = ImageDraw.Draw(sheets), ImageFont.load_default(13 * FINE)
    for to_pixels, _ in views:
        lasting.polygon(to_pixels(corners).ravel().tolist(), display.PAPER_COLOUR, LINK)
        for stroke in run.strokes:
            _line(lasting, to_pixels(stroke), display.PLAN_COLOUR, 0.5)
    before = 0
    for row, joints in zip(rows, arm, strict=True):
        fresh, before = slice(before, row + 1), row
        ink = Lines.from_samples(tip[fresh], down[fresh])
        for line, number in zip(ink.split(), pens.of_lines(ink), strict=True):
            for to_pixels, width in views:
                _line(lasting, to_pixels(line), pens.colours[number], width)
        pen = ImageDraw.Draw(frame := sheets.copy())
        points = in_scene(joints @ view.T)
        _line(pen, points[:-1], LINK, 9)
        _line(pen, points[-2:], TIP, 3)
        for point in points[:-1]:
            _dot(pen, point, JOINT, 6)
        if (np.abs(tip[row]) < corners[2]).all():
            _dot(pen, views[1][0](tip[row]), TIP if down[row] else LINK, 4)
        pen.text((FINE * SHEET_BOX[0], FINE * 335), f"{times[row]:.1f} s", LINK, font)
        yield frame


def _arm_on_paper(run: Run, rows: np.ndarray) -> tuple[Array, Array]:
    """Return in ``paper`` the links' origins out to the pen's tip, (n, links, 3), m, and up."""
    frames = frames_of(run, rows)
    to_paper = np.linalg.inv(chain_to(frames, "paper")[-1])
    origins = [(to_paper @ poses)[:, :3, 3] for poses in chain_to(frames, "pen_tip")]
    return np.stack(np.broadcast_arrays(*origins), axis=1), np.array(to_paper[0, :3, 2], float)


def _view(up: Array) -> Array:
    """Return the picture's right and up, (2, 3), in ``paper``, for a reader who stands upright."""
    ahead = np.array([0.0, 1.0, 0.0] if abs(up[2]) > 0.95 else [0.0, 0.0, -1.0])
    right = np.cross(ahead, up) / np.linalg.norm(np.cross(ahead, up))
    from_below = [[1, 1, 1], [-1, -1, 1]] if up[2] < -0.3 else 1
    return (VIEW * from_below) @ np.array([right, np.cross(up, right), up])


def _fitted(points: Array, box: tuple[int, int, int, int]) -> ToPixels:
    """Return what puts ``points`` (n, 2) in the middle of a box, as large as they fit."""
    first, last = FINE * np.reshape(box, (2, 2))
    low, high = points.min(axis=0), points.max(axis=0)
    scale = ((last - first) / (high - low)).min() * np.array([1, -1])
    return lambda given: (given - (low + high) / 2) * scale + (first + last) / 2


def _line(pen: ImageDraw.ImageDraw, points: Array, colour: str | tuple, width: float) -> None:
    pen.line(points.ravel().tolist(), colour, round(FINE * width))
    if not np.ptp(points, axis=0).max() > 1:
        _dot(pen, points[0], colour, width / 2)


def _dot(pen: ImageDraw.ImageDraw, centre: Array, colour: str | tuple, radius: float) -> None:
    pen.ellipse([*(centre - FINE * radius), *(centre + FINE * radius)], colour)
