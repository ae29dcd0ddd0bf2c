"""From timed tracks to one spline with continuous acceleration.

The motion is sampled once a tick, and the samples are the control points of a uniform cubic
B-spline. Its velocity and acceleration are weighted means of the motion's own, over two ticks
either way, so bounds on their lengths still hold. It lies within accel * tick² / 6 of the motion.
"""

from typing import Protocol

import numpy as np

from armdraw_artwork.geometry.plane import Indices, spread
from armdraw_common import progress
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_trajectories.timing.track import Track

MOST_TICKS_BETWEEN_KNOTS = 32
_SAME_POLYNOMIAL = 1e-6
_CHUNK = 65536


class TrackTiming(Protocol):
    """A track's timing. Its pieces follow one another on one clock, each from rest to rest."""

    @property
    def durations(self) -> Array:
        """Of each piece, s."""

    def locate(self, times: Array) -> tuple[Indices, Array]:
        """Return the cell that the pen is in at each of ``times``, and how far into it, m."""


def sample_into(
    controls: Array, rows: Array, ticks: Array, track: Track, motion: TrackTiming
) -> None:
    """Stretch each piece to last its ``ticks``, and write it to ``controls`` from its row on.

    Neither need be whole: a piece fills the rows from its start to its end. A row holds the
    position, then the rotation vector if the track has one.
    """
    ends = track.ends if track.rotations is None else np.dstack([track.ends, track.rotations])
    firsts = np.ceil(rows).astype(np.intp)
    piece, rank = spread(np.floor(rows + ticks).astype(np.intp) + 1 - firsts)
    row = firsts[piece] + rank
    elapsed = row - rows[piece]
    controls[row] = ends[piece, (elapsed > 0).astype(np.intp)]

    is_under_way = (elapsed > 0) & (elapsed < ticks[piece])
    moving = np.flatnonzero(is_under_way & (motion.durations[piece] > 0))
    starts = np.cumsum(motion.durations) - motion.durations
    for first in progress.tracked(range(0, len(moving), _CHUNK), "Smoothing the path"):
        chunk = moving[first : first + _CHUNK]
        pieces = piece[chunk]
        share = elapsed[chunk] / ticks[pieces]
        place = motion.locate(starts[pieces] + motion.durations[pieces] * share)
        controls[row[chunk], :3] = track.position(*place)
        if track.rotations is not None:
            controls[row[chunk], 3:] = track.rotation(*place)[0]


def b_spline(controls: Array, tick: float, accel: float) -> Spline:
    """Return the B-spline of ``controls`` (n, d), at rest at both ends, in Hermite form.

    Control point k belongs to the time (k + 1) * tick. A knot is left out where one cubic
    continues through it, to within a negligible part of ``accel``, m/s².
    """
    padded = np.pad(controls, ((2, 2), (0, 0)), mode="edge")
    needed = np.arange(len(controls) + 2) % MOST_TICKS_BETWEEN_KNOTS == 0
    needed[-1] = True
    for column in padded.T:
        needed[1:-1] |= np.abs(np.diff(column, 4)) > _SAME_POLYNOMIAL * accel * tick**2
    knots = np.flatnonzero(needed)
    before, here, after = padded[knots], padded[knots + 1], padded[knots + 2]
    values = here + ((before - here) + (after - here)) / 6
    return Spline(knots.astype(np.float64) * tick, values, (after - before) / (2 * tick))
