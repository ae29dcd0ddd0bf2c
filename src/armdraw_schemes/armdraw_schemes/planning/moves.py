"""Joint motions that are no part of the drawing: to the paper, off it, and to a halt."""

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning.check import require

JOINT_SPEED = 0.5
"""The fastest that a joint turns on the way to the paper, rad/s."""

TIP_SPEED = 0.2
"""The fastest that the tip travels on the way to the paper, m/s, unless the cell's cap is lower."""

LIMIT_SHARE = 0.95
"""How much of a joint's speed and acceleration limits these motions may use."""

CLEAR_HEIGHT = 0.02
"""How high the pen is lifted off the paper, m."""

BRAKING_TIME = 0.4
"""The least time that a stop along the line takes, s. It covers half as much of the plan's time."""

PEAK_RATE = 1.875
"""A quintic's greatest speed over its mean speed."""


def _quintic(knots: int) -> tuple[Array, Array, Array]:
    """Return ``knots`` fractions of the time, with the fraction travelled and its rate."""
    x = np.linspace(0, 1, knots)
    return x, x**3 * (10 - 15 * x + 6 * x**2), 30 * (x * (1 - x)) ** 2


def _tip_speed(cell: Cell) -> float:
    return min(TIP_SPEED, cell.safety.speed_cap or TIP_SPEED)


def _timed(cell: Cell, x: Array, q: Array, rates: Array, duration: float) -> Spline:
    """Stretch a move of 1 s to ``duration``, or to more if the joints' own limits need that."""
    accelerations = Spline(x, q, rates).sample(x)[2]
    speed_share = (np.abs(rates) / cell.arm.max_velocity).max()
    acceleration_share = (np.abs(accelerations) / cell.arm.max_acceleration).max()
    duration = max(duration, speed_share / LIMIT_SHARE, np.sqrt(acceleration_share / LIMIT_SHARE))
    return Spline(x * duration, q, rates / duration)


def joint_move(cell: Cell, start: Array, end: Array) -> Spline:
    """Move slowly along a straight line in joint space, from rest to rest."""
    travel = end - start
    x, along, rate = _quintic(41 + int(200 * np.abs(travel).max()))
    q = start + along[:, None] * travel
    tip_rates = np.linalg.norm(cell.pen_jacobian(q)[:, :3] @ travel, axis=1) * rate
    duration = max(
        1.0, PEAK_RATE * np.abs(travel).max() / JOINT_SPEED, tip_rates.max() / _tip_speed(cell)
    )
    return _timed(cell, x, q, rate[:, None] * travel, duration)


def rise(cell: Cell, start: Array, height: float = CLEAR_HEIGHT) -> Spline | None:
    """Lift the pen along the paper's normal to ``height``, m. None if it need not or cannot."""
    pose = cell.pen_pose(start)
    distance = height - float(cell.height_of(pose[:3, 3]))
    if not cell.can_lift or distance < 0.002:
        return None
    x, along, rate = _quintic(41)
    poses = np.repeat(pose[None], len(x), axis=0)
    poses[:, 2, 3] += distance * along
    q, rates = cell.joint_motion(poses, start, np.outer(rate * distance, [0.0, 0.0, 1.0]))  # in 1 s
    out_of_reach = np.isnan(q).any(axis=1) | (np.abs(q[0] - start).max() > 1e-4)
    require(~out_of_reach, x, lambda _: "the pen cannot be lifted straight up", "Jog it clear.")
    duration = max(0.6, PEAK_RATE * distance / _tip_speed(cell), np.abs(rates).max() / JOINT_SPEED)
    return _timed(cell, x, q, rates, duration)


def braking_clock(elapsed: Array, duration: float = BRAKING_TIME) -> tuple[Array, Array]:
    """Return how far the plan's clock has run after braking for ``elapsed``, s, and its rate."""
    x = np.clip(elapsed / duration, 0, 1)
    return duration * (x - x**3 + x**4 / 2), 1 - 3 * x**2 + 2 * x**3


def brake(motion: Spline, since: float, at: float, duration: float = BRAKING_TIME) -> Spline:
    """Follow ``motion`` from ``since`` to ``at``, s, then slow to rest without leaving its line."""
    elapsed = _ramp_times(duration)
    advance, rate = braking_clock(elapsed, duration)
    values, rates, _ = motion.sample(at + advance)
    return motion.between(since, at).then(Spline(elapsed, values, rates * rate[:, None]))


def speed_up(motion: Spline, at: float, duration: float, start: Array) -> Spline:
    """Start from rest at ``start``, near ``motion`` at time ``at``, and join it in ``duration``, s.

    From then on the result keeps the clock of ``motion``.
    """
    left = _ramp_times(duration)[::-1]
    advance, rate = braking_clock(left, duration)
    joined = at + duration / 2
    values, rates, _ = motion.sample(joined - advance)
    _, along, along_rate = _quintic(len(left))
    offset = start - values[0]
    values = values + np.outer(1 - along, offset)
    rates = rates * rate[:, None] - np.outer(along_rate / duration, offset)
    ramp = Spline(joined - left, values, rates)
    return ramp.then(motion.between(joined, max(motion.duration, joined + 0.01)))


def _ramp_times(duration: float) -> Array:
    return np.linspace(0, duration, 1 + round(duration / 0.008))
