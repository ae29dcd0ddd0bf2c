"""The fastest motion along a track: a forward and a backward pass over the squared speed."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from armdraw_artwork.geometry.plane import Indices
from armdraw_model.arrays import Array
from armdraw_trajectories.timing.limits import Limits
from armdraw_trajectories.timing.track import Track

WORTHWHILE_TIME = 0.0005
WORTHWHILE_SHARE = 0.02
"""The acceleration switches inside a cell only to save this time, s, plus this share of it."""


@dataclass(frozen=True)
class OptimalMotion:
    """Phases of constant acceleration along a track, three to a cell. Some are empty.

    Attributes:
        durations: Of each piece, (pieces,), s.
        times: When each phase starts, (3 n,), s.
        along: How far into its cell, m.
        speed: At its start, m/s.
        accel: m/s².
    """

    durations: Array
    times: Array
    along: Array
    speed: Array
    accel: Array

    def locate(self, times: Array) -> tuple[Indices, Array]:
        """Return the cell that the pen is in at each of ``times``, and how far into it, m."""
        phase = np.searchsorted(self.times, times, "right") - 1
        elapsed = times - self.times[phase]
        covered = elapsed * (self.speed[phase] + self.accel[phase] * elapsed / 2)
        return phase // 3, self.along[phase] + covered


def time_optimally(track: Track, limits: Limits) -> OptimalMotion:
    """Go as fast as ``limits`` allow, from rest to rest."""
    cornering = limits.accel / np.maximum(track.curvature, 1e-9)
    steady = np.minimum(cornering, limits.joint_coast**2)
    squares = _squared_speeds(track, limits, np.minimum(limits.speed**2, steady))
    entry, leave = squares[:-1], squares[1:]
    faster = np.maximum(entry, leave)

    # A cell is crossed at one acceleration or, where that pays, by speeding up, cruising, braking.
    top = np.maximum(faster, np.minimum(limits.speed**2, 0.7 * steady))
    push = np.minimum(
        limits.accel * np.sqrt(np.maximum(1 - (top / cornering) ** 2, 0)),
        limits.joint_accel * (1 - top / limits.joint_coast**2),
    ).clip(min=1e-12)
    peak = np.minimum(top, (entry + leave) / 2 + push * track.length)
    rise, fall = (peak - entry) / (2 * push), (peak - leave) / (2 * push)
    hurried = np.column_stack([rise, np.maximum(track.length - rise - fall, 0), fall])
    hurried_speeds = np.sqrt(np.column_stack([entry, peak, peak, leave]))
    even = track.length[:, None] * [1.0, 0, 0]
    even_speeds = np.sqrt(np.column_stack([entry, leave, leave, leave]))
    hurried_time = _durations(hurried, hurried_speeds).sum(axis=1)
    even_time = _durations(even, even_speeds)[:, 0]
    pays = even_time > hurried_time * (1 + WORTHWHILE_SHARE) + WORTHWHILE_TIME
    hurry = (pays & (peak >= faster))[:, None]

    lengths, speeds = np.where(hurry, hurried, even), np.where(hurry, hurried_speeds, even_speeds)
    durations = _durations(lengths, speeds)
    return OptimalMotion(
        durations=track.per_piece(durations.sum(axis=1)),
        times=np.append(0, np.cumsum(durations))[:-1],
        along=(np.cumsum(lengths, axis=1) - lengths).ravel(),
        speed=speeds[:, :3].ravel(),
        accel=(np.diff(speeds, axis=1) / np.maximum(durations, 1e-30)).ravel(),
    )


def _durations(lengths: Array, speeds: Array) -> Array:
    """Return how long phases of ``lengths`` (n, 3) take between ``speeds`` (n, 4)."""
    return 2 * lengths / np.maximum(speeds[:, :-1] + speeds[:, 1:], 1e-30)


def _squared_speeds(track: Track, limits: Limits, ceiling: Array) -> Array:
    """Return the greatest v² at the cells' borders, (n + 1,), under each cell's ``ceiling``."""
    borders = np.minimum(np.append(ceiling * ~track.from_rest, 0), np.append(0, ceiling))
    joint_gain = 2 * track.length * limits.joint_accel
    cells = [
        (2 * track.length * limits.accel) ** 2,
        (2 * track.length * track.curvature) ** 2,
        joint_gain,
        1 + joint_gain / limits.joint_coast**2,
    ]
    forward = _speed_up(borders[1:], *cells)
    return _speed_up(forward[-2::-1] if len(ceiling) else ceiling, *(c[::-1] for c in cells))[::-1]


def _speed_up(*columns: Array) -> Array:
    """Accelerate from rest through the cells, and return v² at every border.

    With x = v², a cell of length d has u = (x1 - x0) / 2d. Each bound of ``Limits`` is solved for
    x1 at the cell's faster end, so it holds all along the cell.
    """
    rows: Iterable[tuple[float, ...]] = zip(*(column.data for column in columns), strict=True)
    square = 0.0
    squares = array("d", [square])
    for ceiling, gain, bend, joint_gain, joint_drag in rows:
        by_tip = (square + sqrt(abs((1 + bend) * gain - bend * square * square))) / (1 + bend)
        square = min(ceiling, by_tip, (square + joint_gain) / joint_drag)
        squares.append(square)
    return np.array(squares)
