"""Outlines made of cubic Bézier curves, and their flattening into polylines.

Every segment becomes cubics, which stay exact under any transform, skews included.
"""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.geometry.plane import Box, Points, apply, spread
from armdraw_common.arrays import Array

FLATNESS = 0.2  # of the tolerance: how far a reader's polylines may be from its curves
_ARC_STEP = math.pi / 6  # a cubic stays within 4e-7 radii of an arc this long


@dataclass
class Subpath:
    """Curves end to end.

    Attributes:
        controls: The first point, then three for each curve.
        vertices: Where in ``controls`` each of the file's own segments ends; markers go there.
    """

    controls: list[complex]
    vertices: list[int] = field(default_factory=lambda: [0])
    is_closed: bool = False

    @property
    def end(self) -> complex:
        return self.controls[-1]

    def cubic_to(self, *controls: complex) -> None:
        self.controls += controls
        self.vertices.append(len(self.controls) - 1)

    def line_to(self, end: complex) -> None:
        third = (end - self.end) / 3
        self.cubic_to(self.end + third, end - third, end)

    def quadratic_to(self, control: complex, end: complex) -> None:
        self.cubic_to((self.end + 2 * control) / 3, (end + 2 * control) / 3, end)

    def arc_to(
        self, rx: float, ry: float, tilt: float, is_large: bool, is_sweep: bool, end: complex
    ) -> None:
        """An elliptical arc, as the path command has it, with ``tilt`` in degrees."""
        if end == self.end:
            return
        rx, ry, turn = abs(rx), abs(ry), cmath.rect(1, math.radians(tilt % 360))
        half = (end - self.end) / 2 / turn
        # Work where the ellipse is the unit circle and the chord's middle is the origin.
        half = complex(half.real / rx, half.imag / ry) if rx and ry else 0j
        reach = math.hypot(half.real, half.imag)
        if not 1e-12 < reach < 1e100:
            self.line_to(end)
            return
        if reach > 1:
            rx, ry, half, reach = rx * reach, ry * reach, half / reach, 1.0
        side = 1 if is_large != is_sweep else -1
        centre = side * 1j * half / reach * math.sqrt(1 - reach * reach)
        sweep = math.tau - 2 * math.asin(reach) if is_large else 2 * math.asin(reach)
        middle, controls = (self.end + end) / 2, _arc(-half - centre, sweep if is_sweep else -sweep)
        on_circle = (control + centre for control in controls[:-1])
        self.cubic_to(*(middle + turn * complex(rx * z.real, ry * z.imag) for z in on_circle), end)

    def turn_about(self, centre: complex, sweep: float, end: complex | None = None) -> None:
        """A circular arc of ``sweep`` rad, from x toward y. ``end`` overrides its rounded end."""
        controls = [centre + control for control in _arc(self.end - centre, sweep)]
        self.cubic_to(*controls[:-1], controls[-1] if end is None else end)

    def close(self) -> None:
        if self.end != self.controls[0] or len(self.controls) == 1:
            self.line_to(self.controls[0])
        self.is_closed = True


class Outline:
    """A shape's subpaths in its own coordinates. ``curves`` is (n, 4), over all subpaths."""

    def __init__(self, subpaths: list[Subpath]) -> None:
        self.subpaths = [subpath for subpath in subpaths if len(subpath.controls) > 1]
        quadruples = [
            subpath.controls[i : i + 4]
            for subpath in self.subpaths
            for i in range(0, len(subpath.controls) - 1, 3)
        ]
        self.curves: Points = np.array(quadruples, dtype=complex).reshape(-1, 4)
        self.has_dot = any(len(set(subpath.controls)) == 1 for subpath in self.subpaths)


def _arc(radius: complex, sweep: float) -> list[complex]:
    """The control points of an arc about the origin, after its first, which is ``radius``."""
    count = max(math.ceil(abs(sweep) / _ARC_STEP * (1 - 1e-9)), 1)
    handle, advance = 4j / 3 * math.tan(sweep / count / 4), cmath.rect(1, sweep / count)
    controls = []
    for _ in range(count):
        controls += [radius * (1 + handle), radius * advance * (1 - handle), radius * advance]
        radius *= advance
    return controls


def bounds(placed: list[tuple[Outline, Array]]) -> Box:
    """The box around transformed outlines."""
    curves = [apply(matrix, outline.curves) for outline, matrix in placed if outline.subpaths]
    if not curves:
        return 0, 0, 0, 0
    controls = np.concatenate(curves)
    size = float(np.abs(controls - controls[0, 0]).max())
    points = np.append(_sample(controls, size * 1e-6 or 1)[0], controls[:, 3])
    return points.real.min(), points.imag.min(), np.ptp(points.real), np.ptp(points.imag)


def flatten(placed: list[tuple[Outline, Array]], flatness: float) -> list[list[Points]]:
    """A polyline for each subpath of each transformed outline, within ``flatness`` of it."""
    if not placed:
        return []
    curves = np.concatenate([apply(matrix, outline.curves) for outline, matrix in placed])
    points, starts = _sample(curves, flatness)
    polylines: list[list[Points]] = []
    first = 0
    for outline, _ in placed:
        polylines.append([])
        for subpath in outline.subpaths:
            last = first + len(subpath.controls) // 3
            polylines[-1].append(
                np.concatenate([points[starts[first] : starts[last]], curves[last - 1, 3:]])
            )
            first = last
    return polylines


def _sample(curves: Points, flatness: float) -> tuple[Points, list[int]]:
    """Each curve's points, less its last, and where each curve's points start."""
    # Wang's bound: with n equal steps a chord is within 3/4 of this, over n², of its curve.
    bend = np.abs(np.diff(curves, 2, axis=1)).max(axis=1)
    steps = np.maximum(np.ceil(np.sqrt(0.75 * bend / flatness)), 1)
    limits.POINTS.check(float(steps.sum()))
    counts = steps.astype(np.intp)
    curve, rank = spread(counts)
    t = rank / counts[curve]
    points = np.zeros(len(t), dtype=complex)
    for k, weight in enumerate((1, 3, 3, 1)):
        points += weight * t**k * (1 - t) ** (3 - k) * curves[curve, k]
    return points, [0, *np.cumsum(counts).tolist()]
