"""Slow the pen's way down wherever the sheet's height is not known yet.

A pen that comes down fast on a sheet that lies high is crushed before a sensor can stop the arm.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning.check import LONGEST_PATH

SLOW_BELOW = 0.015
"""The pen comes down slowly from this height over the expected sheet, m."""

OVERRUN = 0.00025
"""How far a slow pen goes on while the arm reacts, m. A hard end of 50 N/mm makes that 13 N."""

SQUARE = 0.01
"""The height is known in a square of this side, m, once the pen has been down in or beside it."""

BRAKING_SHARE = 0.25
"""The pen slows down, and speeds up again, at this share of the path's greatest acceleration."""

TURNING_SHARE = 0.3
"""A pen that turns meanwhile brakes that turn with this share of the joints' least limit."""

KNOT_SPACING = 0.004
"""Where the pace changes, the path gets a knot this often, s."""


@dataclass(frozen=True)
class Retimed:
    """A pen path at another pace. ``asked`` holds its knots' times on the original, s."""

    path: PenPath
    asked: Array

    def asked_time(self, times: ArrayLike) -> Array:
        """Turn times on this path into times on the other, s. The approach's stay negative."""
        times = np.asarray(times)
        return np.minimum(times, 0.0) + np.interp(times, self.path.position.times, self.asked)


def careful_speed(reaction: float) -> float:
    """Return how fast a pen may come down, m/s, if the arm stops ``reaction`` s after a touch."""
    return OVERRUN / reaction


def with_slow_landings(cell: Cell, path: PenPath, speed: float, first_only: bool) -> Retimed:
    """Keep the path's line, but land at ``speed``, m/s, where no earlier stroke is near.

    With ``first_only``, the first landing is taken to tell the height of the whole sheet.
    """
    position, strokes = path.position, path.stroke_times
    if not len(strokes) or path.duration > LONGEST_PATH:  # The plan's check refuses a longer one.
        return Retimed(path, position.times)
    unknown = np.array([0]) if first_only else _far_from_ink(path)
    hops = np.column_stack([np.append(0.0, strokes[:-1, 1])[unknown], strokes[unknown, 0]])
    times = _finer(position.times, hops + np.array([0.0, 0.2]))
    tips, velocities, accelerations = position.sample(times)
    slow = np.zeros(len(times), dtype=bool)
    for first, last in np.searchsorted(times, hops):
        level = np.flatnonzero(velocities[first:last, 2] > -1e-4)
        low = cell.height_of(tips[first:last]) < SLOW_BELOW
        # The pen comes to rest on the sheet, so look back from where it last falls.
        falling = np.flatnonzero(velocities[first:last, 2] <= -1e-4)
        top = level[level < falling.max(initial=0)].max(initial=0)
        slow[first + top : last] = low[top:]
    if not slow.any():
        return Retimed(path, position.times)

    asked = np.linalg.norm(velocities, axis=1) + 1e-9
    way = np.append(0.0, np.cumsum(np.diff(times) * (asked[1:] + asked[:-1]) / 2))
    behind = way - np.maximum.accumulate(np.where(slow, way, -np.inf))
    ahead = np.minimum.accumulate(np.where(slow, way, np.inf)[::-1])[::-1] - way
    braking = BRAKING_SHARE * np.linalg.norm(accelerations, axis=1).max() + 1e-9
    if path.rotation:  # The wrist of a turning pen may be near its limit already.
        turning = np.linalg.norm(path.rotation.sample(times)[1], axis=1) / np.maximum(asked, speed)
        allowed = TURNING_SHARE * cell.arm.max_acceleration.min()
        braking = min(braking, allowed / (turning.max() + 1e-9))
    kept = np.minimum(asked, np.sqrt(speed**2 + 2 * braking * np.minimum(behind, ahead)))
    stretch = (asked[1:] + asked[:-1]) / (kept[1:] + kept[:-1])
    new_times = np.append(0.0, np.cumsum(np.diff(times) * stretch))

    def retimed(spline: Spline) -> Spline:
        values, rates, _ = spline.sample(times)
        return Spline(new_times, values, rates * (kept / asked)[:, None])

    rotation = retimed(path.rotation) if path.rotation else None
    slowed = PenPath(retimed(position), np.interp(strokes, times, new_times), rotation)
    return Retimed(slowed, times)


def _far_from_ink(path: PenPath) -> NDArray[np.intp]:
    """List the strokes that start away from all that was drawn before them."""
    starts = path.stroke_times[:, 0]
    times = np.union1d(np.arange(0, path.duration, 0.05), starts)
    times = times[path.pen_down(times)]
    squares = np.floor(path.position.sample(times)[0][:, :2] / SQUARE).astype(int).tolist()
    inked_at = dict(zip(map(tuple, squares[::-1]), times[::-1].tolist(), strict=True))
    around = list(itertools.product((-1, 0, 1), repeat=2))

    def is_known(start: float, x: int, y: int) -> bool:
        return any(inked_at.get((x + dx, y + dy), start) < start for dx, dy in around)

    rows = zip(starts.tolist(), np.searchsorted(times, starts).tolist(), strict=True)
    return np.flatnonzero([not is_known(start, *squares[row]) for start, row in rows])


def _finer(knots: Array, spans: Array) -> Array:
    """Divide evenly each gap between ``knots`` that overlaps one of the ``spans`` (n, 2), s."""
    begun = np.searchsorted(spans[:, 0], knots[1:])
    inside = np.append(-np.inf, spans[:, 1])[begun] > knots[:-1]
    pieces = np.where(inside, np.ceil(np.diff(knots) / KNOT_SPACING), 1)
    pieces = pieces.clip(max=1000).astype(int)
    indices = np.append(0, np.cumsum(pieces))
    return np.interp(np.arange(indices[-1] + 1), indices, knots)
