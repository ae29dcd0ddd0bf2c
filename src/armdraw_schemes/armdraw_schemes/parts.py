"""A plan as goals for a trajectory controller, each of which joins on to the one that runs."""

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.spline import Spline
from armdraw_schemes.moves import brake

PART = 20.0
"""How much of a plan one goal holds, s."""

RESERVE = 5.0
"""The next goal is sent when this much of the running one is left, s."""

OVERLAP = 0.6
"""How far back a goal reaches, so that the controller finds itself inside it, s."""


def part_from(commands: Spline, time: float) -> tuple[Spline, bool]:
    """Cut the goal that covers ``time``, s, and tell whether it is the last.

    Any other ends by braking along the line. That end is never reached unless the next goal fails
    to come, and it gives every goal the zero final velocity that the controller demands.
    """
    since = max(float(commands.times[0]), min(time, commands.duration) - OVERLAP)
    if since + PART + RESERVE >= commands.duration:
        return commands.between(since, commands.duration), True
    return brake(commands, since, since + PART), False


def locate(commands: Spline, q: Array, guess: float) -> float:
    """Return the time near ``guess``, s, at which the commands are ``q``; else ``guess``."""
    times = guess + np.append(0, np.linspace(-OVERLAP, OVERLAP, 150))
    for _ in range(3):
        values, rates, _ = commands.sample(times)
        speeds = (rates**2).sum(axis=1) + 1e-12
        times = times + np.clip(((q - values) * rates).sum(axis=1) / speeds, -0.008, 0.008)
    found = times[np.abs(commands.sample(times)[0] - q).max(axis=1) < 1e-7]
    return float(found[np.abs(found - guess).argmin()]) if len(found) else guess
