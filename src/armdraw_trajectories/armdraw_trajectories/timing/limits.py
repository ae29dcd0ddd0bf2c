"""What the tip's and the joints' limits allow in each cell of a track."""

from dataclasses import dataclass

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.timing.polylines import Indices
from armdraw_trajectories.timing.track import Track

JOINT_SPEED_SHARE = 0.95
JOINT_ACCEL_SHARE = 0.9
"""The parts of the joints' limits that are used. The rest covers their change within a cell."""

CRAWL_SPEED = 0.0005
CRAWL_ACCEL = 0.001
"""No joint slows the tip below these, m/s and m/s². The plan's check refuses such a place."""

_CHUNK = 16384
_SHORTEST_DIFFERENCE = 1e-7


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


def limits_along(track: Track, cell: Cell, speed: Array | float, accel: Array | float) -> Limits:
    """Combine the tip's ``speed`` and ``accel`` with the limits of the arm's joints.

    A cell that is out of reach gets the tip's limits alone.
    """
    count = len(track.length)
    loads = np.zeros((3, count))
    for first in range(0, count, _CHUNK):
        cells = np.arange(first, min(first + _CHUNK, count))
        loads[:, cells] = _joint_loads(track, cell, cells)
    by_speed, by_accel, by_coast = 1 / np.fmax(loads, 1e-9)
    return Limits(
        speed=np.minimum(speed, np.maximum(JOINT_SPEED_SHARE * by_speed, CRAWL_SPEED)),
        accel=np.full(count, accel),
        joint_accel=np.maximum(JOINT_ACCEL_SHARE * by_accel, CRAWL_ACCEL),
        joint_coast=np.maximum(np.sqrt(JOINT_ACCEL_SHARE * by_coast), CRAWL_SPEED),
    )


def _joint_loads(track: Track, cell: Cell, cells: Indices) -> Array:
    """Return the worst joint's |q'| / max speed, |q'| / max accel and |q''| / max accel, (3, m).

    The derivatives are by distance, so that a joint's speed is q' v and its acceleration
    q' u + q'' v².
    """
    # A cell ends as the next one starts, except at a stop, where the direction jumps.
    own_end = np.append(track.from_rest[cells[1:]], True)
    nodes = np.repeat(cells, 1 + own_end)
    starts = np.arange(len(cells)) + np.cumsum(own_end) - own_end
    along = track.length[nodes]
    along[starts] = 0
    slopes = _joint_slopes(track, cell, nodes, along)

    slope = np.maximum(np.abs(slopes[starts]), np.abs(slopes[starts + 1]))
    step = np.maximum(track.length[cells], _SHORTEST_DIFFERENCE)
    bend = np.abs(slopes[starts + 1] - slopes[starts]) / step[:, None]
    arm = cell.arm
    loads = slope / arm.max_velocity, slope / arm.max_acceleration, bend / arm.max_acceleration
    return np.max(loads, axis=2)


def _joint_slopes(track: Track, cell: Cell, cells: Indices, along: Array) -> Array:
    """Return how far each joint turns per metre of track, (m, dof); NaN out of reach."""
    rotations = spins = None
    if track.rotations is not None:
        rotations, change = track.rotation(cells, along)
        ahead, behind = (se3.so3_exp(rotations + step * change) for step in (1e-7, -1e-7))
        spins = se3.so3_log(ahead @ behind.swapaxes(1, 2)) / 2e-7
    poses = cell.upright_poses(track.position(cells, along), rotations)
    q = cell.joints_for(poses, cell.arm.home)
    reached = np.isfinite(q).all(axis=1)
    q[~reached] = cell.arm.home
    slopes = cell.joint_rates(q, track.axes(cells, along)[0], spins)
    return np.where(reached[:, None], slopes, np.nan)
