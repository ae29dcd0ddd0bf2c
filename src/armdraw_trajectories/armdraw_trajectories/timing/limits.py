"""What the tip's and the joints' limits allow in each cell of a track."""

from dataclasses import dataclass, replace

import numpy as np

from armdraw_artwork.geometry.plane import Indices
from armdraw_common import progress
from armdraw_core.correction import PLAN_ACCEL_SHARE
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.timing.track import Track

JOINT_SPEED_SHARE = 0.95
JOINT_ACCEL_SHARE = 0.9
"""The parts of the joints' limits that are used. The rest covers their change within a cell."""

CRAWL_SPEED = 0.0001
CRAWL_ACCEL = 0.001
"""No joint slows the tip below these, m/s and m/s². The plan's check refuses such a place."""

CELL_SWING = 0.03
SWING_RATE = 4.0
"""The most swing in one cell, and in a second.

Swing is a joint's turn divided by the margin to the nearest singularity. The Jacobian's inverse
changes by about that part of itself, so a cell, or a cubic between two knots, must span little.
"""

_REFINEMENTS, _MOST_CUTS, _LEAST_MARGIN = 3, 8, 0.02
_CHUNK = 16384
_SHORTEST_DIFFERENCE = 1e-10


@dataclass(frozen=True)
class Limits:
    """Bounds on the speed v and the acceleration u along the track, each (n,), in m and s.

    They hold where ``v <= speed``, ``u² + (curvature v²)² <= accel²`` and
    ``|u| / joint_accel + (v / joint_coast)² <= 1``.

    Attributes:
        speed: From the tip's limit and the joints' speeds.
        accel: The tip's limit.
        joint_accel: The acceleration that takes a joint to its limit, from rest.
        joint_coast: The steady speed that takes a joint to its limit of acceleration.
    """

    speed: Array
    accel: Array
    joint_accel: Array
    joint_coast: Array

    @classmethod
    def loose(cls, count: int) -> "Limits":
        """Return limits for ``count`` cells that are too wide to slow any motion."""
        return cls(*np.full((4, count), 1e6))

    def with_tip(self, speed: Array | float, accel: Array | float) -> "Limits":
        """Add limits on the tip's speed and acceleration."""
        return replace(
            self, speed=np.minimum(self.speed, speed), accel=np.minimum(self.accel, accel)
        )


def joint_limits(
    track: Track, cell: Cell, stage: str = "Timing the strokes", learns: bool = False
) -> tuple[Track, Limits]:
    """Return the track, cut finer near singularities, and what the joints allow along it.

    The tip's own limits are left infinite. So are all limits where it is out of reach. The work
    is reported as ``stage``. A plan that ``learns`` leaves room for its corrected command.
    """
    measures = np.zeros((4, len(track.length)))
    cells = np.arange(len(track.length))
    for refinement in range(_REFINEMENTS + 1):
        for first in progress.tracked(range(0, len(cells), _CHUNK), stage):
            chunk = cells[first : first + _CHUNK]
            measures[:, chunk] = _measure(track, cell, chunk)
        counts = np.ceil(np.nan_to_num(measures[3]) * track.length / CELL_SWING)
        counts = counts.clip(1, _MOST_CUTS).astype(np.intp)
        if refinement == _REFINEMENTS or (counts == 1).all():
            break
        track, measures = track.cut(counts), measures.repeat(counts, axis=1)
        cells = np.flatnonzero(counts.repeat(counts) > 1)
    by_speed, by_accel, by_coast, by_swing = 1 / np.fmax(measures, 1e-9)
    crawl = np.minimum(CRAWL_SPEED, np.sqrt(CRAWL_ACCEL / track.curvature.clip(min=1e-9)))
    share = PLAN_ACCEL_SHARE if learns else JOINT_ACCEL_SHARE
    return track, Limits(
        speed=np.minimum(JOINT_SPEED_SHARE * by_speed, SWING_RATE * by_swing).clip(min=CRAWL_SPEED),
        accel=np.full(len(track.length), np.inf),
        joint_accel=np.maximum(share * by_accel, CRAWL_ACCEL),
        joint_coast=np.maximum(np.sqrt(share * by_coast), crawl),
    )


def _measure(track: Track, cell: Cell, cells: Indices) -> Array:
    """Return four figures for each cell, (4, m), each of the joint for which it is greatest.

    They are |q'| / max speed, |q'| / max acceleration, |q''| / max acceleration, and the swing
    per metre. The derivatives are by distance, so that a joint's speed is q' v and its
    acceleration q' u + q'' v².
    """
    # A cell ends as the next one starts, except at a stop, where the direction jumps.
    own_end = np.append(track.from_rest[cells[1:]] | (np.diff(cells) > 1), True)
    nodes = np.repeat(cells, 1 + own_end)
    starts = np.arange(len(cells)) + np.cumsum(own_end) - own_end
    along = track.length[nodes]
    along[starts] = 0
    slopes, margin = _joint_slopes(track, cell, nodes, along)

    length = track.length[cells, None]
    slope = np.maximum(np.abs(slopes[starts]), np.abs(slopes[starts + 1]))
    bend = np.abs(slopes[starts + 1] - slopes[starts]) / np.maximum(length, _SHORTEST_DIFFERENCE)
    margin = np.minimum(margin[starts], margin[starts + 1]).clip(min=_LEAST_MARGIN)
    speed, accel = cell.arm.max_velocity, cell.arm.max_acceleration
    return np.max([slope / speed, slope / accel, bend / accel, slope / margin[:, None]], axis=2)


def _joint_slopes(track: Track, cell: Cell, cells: Indices, along: Array) -> tuple[Array, Array]:
    """Return q' (m, dof), NaN out of reach, and the margin to the nearest singularity (m,)."""
    rotations = spins = None
    if track.rotations is not None:
        rotations, change = track.rotation(cells, along)
        ahead, behind = (se3.so3_exp(rotations + step * change) for step in (1e-7, -1e-7))
        spins = se3.so3_log(ahead @ behind.swapaxes(1, 2)) / 2e-7
    poses = cell.upright_poses(track.position(cells, along), rotations)
    q, slopes = cell.joint_motion(poses, cell.arm.home, track.axes(cells, along)[0], spins)
    q[np.isnan(q.sum(axis=1))] = cell.arm.home
    return slopes, np.min(list(cell.margins(q).values()), axis=0)
