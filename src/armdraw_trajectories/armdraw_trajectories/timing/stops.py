"""Textbook timing: one cubic or quintic in time from each corner to the next, at rest at both."""

from dataclasses import dataclass, replace

import numpy as np

from armdraw_artwork.geometry.plane import Indices
from armdraw_model.arrays import Array
from armdraw_trajectories.profiles import Segment
from armdraw_trajectories.timing.limits import Limits
from armdraw_trajectories.timing.polylines import Polylines
from armdraw_trajectories.timing.track import Track

CURVE_TURN = np.radians(30)
CURVE_POINTS = 5
"""A flattened curve turns by less than this at a point. In all it turns more, or has so many."""


@dataclass(frozen=True)
class StoppingMotion:
    """Legs from rest to rest, which all follow one profile.

    Attributes:
        durations: Of each piece, (pieces,), s.
        profile: From 0 to 1 in 1 s.
        times: When each leg starts, and the last one ends, (legs + 1,), s.
        distances: Where, m.
        cell_distances: Where each cell starts, m.
    """

    durations: Array
    profile: Segment
    times: Array
    distances: Array
    cell_distances: Array

    def locate(self, times: Array) -> tuple[Indices, Array]:
        """Return the cell that the pen is in at each of ``times``, and how far into it, m."""
        leg = np.searchsorted(self.times, times, "right") - 1
        phase = (times - self.times[leg]) / (self.times[leg + 1] - self.times[leg])
        length = self.distances[leg + 1] - self.distances[leg]
        distance = self.distances[leg] + length * self.profile.sample(phase)[0]
        cells = np.searchsorted(self.cell_distances, distance, "right") - 1
        return cells, distance - self.cell_distances[cells]


def stop_at_corners(lines: Polylines, flatness: float) -> Polylines:
    """Take the leeway from every point that is not part of a flattened curve.

    A curve shows as a run of slight turns, on chords that lie within ``flatness`` metres of the
    arc that those turns imply.
    """
    lengths, turns = lines.segments()[0], lines.turns()
    sagitta = np.minimum(lengths, np.roll(lengths, 1)) * turns / 8
    slight = (sagitta <= flatness) & (turns <= CURVE_TURN)
    slight &= ~(lines.is_first | lines.is_last)
    run = np.cumsum(~slight)
    points, turned = np.bincount(run, slight)[run], np.bincount(run, slight * turns)[run]
    on_curve = slight & ((points >= CURVE_POINTS) | (turned > CURVE_TURN))
    return replace(lines, leeway=np.where(on_curve, lines.leeway, 0.0))


def time_with_stops(track: Track, limits: Limits, profile: Segment) -> StoppingMotion:
    """Give each leg the shortest duration at which ``profile`` keeps ``limits`` all along it."""
    firsts, leg = np.flatnonzero(track.from_rest), np.cumsum(track.from_rest) - 1
    length = np.bincount(leg, track.length)[leg]
    entry = (track.distance - track.distance[firsts][leg]) / length
    speed, accel = length * _peaks(profile, entry, entry + track.length / length)

    # Those are for a leg of 1 s. Speed falls with the duration, acceleration with its square.
    needed = np.max(
        [
            speed / limits.speed,
            np.sqrt(np.hypot(accel, track.curvature * speed**2) / limits.accel),
            np.sqrt(accel / limits.joint_accel + (speed / limits.joint_coast) ** 2),
        ],
        axis=0,
    )
    durations = np.zeros(len(leg))
    np.maximum.at(durations, firsts[leg], needed)
    return StoppingMotion(
        durations=track.per_piece(durations),
        profile=profile,
        times=np.append(0, np.cumsum(durations[firsts])),
        distances=np.append(track.distance[firsts], track.distance[-1:] + track.length[-1:]),
        cell_distances=track.distance,
    )


def _peaks(profile: Segment, entry: Array, leave: Array) -> Array:
    """Return the profile's greatest speed and |acceleration| between two positions, (2, n)."""
    position, *rates = profile.sample(np.linspace(0, 1, 2001))
    peaks = []
    for rate in np.abs(rates):
        peak = np.maximum(np.interp(entry, position, rate), np.interp(leave, position, rate))
        summit = position[rate.argmax()]
        for place in (summit, 1 - summit):  # The profile is symmetric.
            peak[(entry <= place) & (place <= leave)] = rate.max()
        peaks.append(peak)
    return np.array(peaks)
