"""A plan as goals for a trajectory controller, each of which joins on to the one that runs."""

from collections.abc import Callable

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_schemes.planning.moves import BRAKING_TIME, brake

PART = 20.0
"""How much of a plan one goal holds, s."""

RESERVE = 5.0
"""The next goal is sent when this much of the running one is left, s."""

OVERLAP = 0.6
"""How far in the past a goal begins, s, so that it covers the controller's present time."""

Stop = Callable[[float], tuple[float, float]]
"""Gives the start and the duration of a stop, s, from the earliest time at which it may start."""


def part_from(
    commands: Spline,
    time: float,
    length: float = PART,
    reserve: float = RESERVE,
    stop: Stop = lambda earliest: (earliest, BRAKING_TIME),
) -> tuple[Spline, bool]:
    """Cut the goal that covers ``time``, s, and tell whether it is the last.

    Every goal but the last ends by braking along the line. The arm reaches that end only if the
    next goal never comes. The braking also gives each goal the zero final velocity that the
    controller demands.
    """
    since = max(float(commands.times[0]), min(time, commands.duration) - OVERLAP)
    if since + length + reserve >= commands.duration:
        return commands.between(since, commands.duration), True
    return brake(commands, since, *stop(since + length)), False


def slowed_until(part: Spline, now: float, until: float, scaling: float) -> tuple[Spline, float]:
    """Give a part's beginning the pace of a robot that is slowed to ``scaling``.

    The controller enters a goal by the unscaled time since its stamp. Between now and the goal's
    arrival, the running goal advances only at the scaled pace. So the new goal must do the same
    from ``now`` to ``until``, s on the part's clock, or the command would step when it arrives.

    Returns:
        The goal, and the time on its clock that stands for ``now``.
    """
    since = max(float(part.times[0]), now - OVERLAP * scaling)
    if not since + 1e-3 < until < part.duration - 0.01:
        return part, now
    slow, rest = part.between(since, until), part.between(until + 1e-5, part.duration)
    times = np.concatenate([until + (slow.times - until) / scaling, rest.times])
    values = np.concatenate([slow.values, rest.values])
    rates = np.concatenate([scaling * slow.rates, rest.rates])
    return Spline(times, values, rates), until + (now - until) / scaling


def locate(commands: Spline, q: Array, guess: float) -> float:
    """Return the time near ``guess``, s, at which the commands are ``q``; else ``guess``."""
    times = guess + np.append(0, np.linspace(-OVERLAP, OVERLAP, 150))
    for _ in range(3):
        values, rates, _ = commands.sample(times)
        speeds = (rates**2).sum(axis=1) + 1e-12
        times = times + np.clip(((q - values) * rates).sum(axis=1) / speeds, -0.008, 0.008)
    found = times[np.abs(commands.sample(times)[0] - q).max(axis=1) < 1e-7]
    return float(found[np.abs(found - guess).argmin()]) if len(found) else guess
