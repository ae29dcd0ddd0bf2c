"""Line charts as SVG. Every run's report has eight, which take Matplotlib longer than the run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np

from armdraw_model.arrays import Array

# Sizes are in CSS pixels.
WIDTH, LETTER, LINE = 864, 6.8, 20
LEFT, RIGHT = 72, 16

MARKS = {"ring": "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0", "cross": "m-6-6l12 12m0-12l-12 12"}
DENSE = 40_000
"""A curve of so many points is rounded to whole pixels, which keeps the page small."""

GRID = "#e6e8eb"


class Curve(NamedTuple):
    """Points (n,) that are joined, except across a NaN. A lone point is a dot.

    Attributes:
        label: Its entry in the key, if it has one.
        style: ``dashed``, or one of ``MARKS`` to mark the points.
    """

    x: Array
    y: Array
    colour: str
    label: str = ""
    width: float = 1.3
    style: str = ""


class Axis(NamedTuple):
    """An axis from ``low`` to ``high``. One that counts has only ``whole`` numbers as ticks."""

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False

    @classmethod
    def around(cls, label: str, values: Sequence[Array]) -> "Axis":
        """Make a linear axis that holds all finite values, with a margin."""
        every = np.concatenate([np.empty(0), *values])
        finite = every[np.isfinite(every)]
        low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
        margin = 0.04 * (high - low) if high - low > 1e-5 * abs(high) + 1e-9 else 0.5
        return cls(label, low - margin, high + margin)

    def shares(self, values: Array) -> Array:
        """Return how far along the axis some values are, from 0 to 1."""
        if self.log:
            return np.log(np.maximum(values / self.low, 0.1)) / np.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def ticks(self, most: float) -> np.ndarray:
        """Choose round values, about ``most`` at most."""
        if self.log:
            first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
            return 10.0 ** np.arange(first, last + 1, math.ceil((last - first + 1) / most))
        least = max((self.high - self.low) / most, self.whole)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * each for each in (1, 2, 5, 10) if decade * each >= least)
        return step * np.arange(math.ceil(self.low / step), math.floor(self.high / step) + 1)


@dataclass(frozen=True)
class Panel:
    """One pair of axes. With ``to_scale`` the wider of them grows until both have one scale."""

    curves: Sequence[Curve]
    x: Axis
    y: Axis
    title: str = ""
    height: float = 150
    to_scale: bool = False


@dataclass(frozen=True)
class Chart:
    """Rows of panels, under a key of their labelled curves."""

    rows: Sequence[Sequence[Panel]]

    def svg(self) -> bytes:
        """Render the chart."""
        curves = [curve for row in self.rows for panel in row for curve in panel.curves]
        parts, top = _key({curve.label: curve for curve in curves if curve.label})
        room = WIDTH / len(self.rows[0])
        for row in self.rows:
            top += 10 + LINE * any(panel.title for panel in row)
            for number, panel in enumerate(row):
                parts.append(f'<g transform="translate({number * room + LEFT:g} {top:g})">')
                parts += [*_panel(panel, room - LEFT - RIGHT), "</g>"]
            top += row[0].height + LINE * (1 + any(panel.x.label for panel in row))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {top:g}" '
            f'width="{WIDTH}" height="{top:g}" font-family="sans-serif" font-size="12" '
            f'stroke-linecap="round" stroke-linejoin="round">{"".join(parts)}</svg>'
        ).encode(errors="replace")


def _key(curves: dict[str, Curve]) -> tuple[list[str], float]:
    """Return the key's elements and its height."""
    parts: list[str] = []
    x, y = float(WIDTH), 0.0
    for label, curve in curves.items():
        room = 48 + LETTER * len(label)
        if x + room > WIDTH:
            x, y = LEFT, y + LINE
        along = np.array([x + 12] if curve.style in MARKS else [x, x + 24])
        parts += [_path(curve, along, np.full(len(along), y - 10)), _text(label, x + 30, y - 6)]
        x += room
    return parts, y


def _panel(panel: Panel, width: float) -> Iterator[str]:
    x, y, height = panel.x, panel.y, panel.height
    if panel.to_scale:
        scale = max((x.high - x.low) / width, (y.high - y.low) / height)
        x, y = (
            Axis(axis.label, *((axis.low + axis.high + np.array([-size, size]) * scale) / 2))
            for axis, size in ((x, width), (y, height))
        )
    for value in x.ticks(width / 65):
        at = width * float(x.shares(value))
        yield f'<path d="M{at:.1f} 0V{height:g}" stroke="{GRID}"/>'
        yield _text(f"{value:g}", at, height + 16, "middle")
    for value in y.ticks(max(height / 36, 4)):
        at = height * (1 - float(y.shares(value)))
        yield f'<path d="M0 {at:.1f}H{width:g}" stroke="{GRID}"/>'
        yield _text(f"{value:g}", -6, at + 4, "end")
    yield f'<path d="M0 0V{height:g}H{width:g}" fill="none" stroke="#1c2430"/>'
    yield _text(panel.title, 0, -8) + _text(x.label, width / 2, height + 34, "middle")
    yield f'<g transform="rotate(-90)">{_text(y.label, -height / 2, 14 - LEFT, "middle")}</g>'
    yield f'<svg width="{width:g}" height="{height + 1:g}">'  # It clips the curves.
    for curve in panel.curves:
        yield _path(curve, width * x.shares(curve.x), height * (1 - y.shares(curve.y)))
    yield "</svg>"


def _path(curve: Curve, x: Array, y: Array) -> str:
    shown = np.flatnonzero(np.isfinite(x + y))
    starts = (np.diff(shown, prepend=-2) > 1) | (curve.style in MARKS)
    points = np.column_stack([x, y])[shown].round(1 if len(shown) < DENSE else 0)
    new = starts | np.diff(points, axis=0, prepend=np.nan).any(axis=1)
    steps = np.where(starts[new], "M%g %g" + MARKS.get(curve.style, "h0"), "L%g %g")
    data = "".join(steps.tolist()) % tuple(points[new].ravel().tolist())
    dashes = ' stroke-dasharray="5 4"' * (curve.style == "dashed")
    stroke = f'stroke="{curve.colour}" stroke-width="{curve.width:g}"{dashes}'
    return f'<path d="{data}" fill="none" {stroke}/>'


def _text(words: str, x: float, y: float, anchor: str = "start") -> str:
    shown = escape("".join(letter if letter.isprintable() else " " for letter in words))
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{shown}</text>'
