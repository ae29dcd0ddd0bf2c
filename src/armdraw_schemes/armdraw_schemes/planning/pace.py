"""Gentle changes of pace: when and how quickly a motion may brake, or start again, on its line.

Braking adds to the acceleration that the motion has anyway, so a stop is chosen by checking it.
"""

from dataclasses import dataclass

import numpy as np

from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_schemes.planning.check import ROUNDING
from armdraw_schemes.planning.moves import BRAKING_TIME, braking_clock

DURATIONS = BRAKING_TIME * np.array([1, 1.5, 2, 3, 4, 6, 9])
"""How long a change of pace may take, s."""

DELAYS = np.array([0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.4, 2])
"""The delays to try for a stop, s. Just before a corner there is no room to brake harder."""

SHARES = np.linspace(0, 1, 61)
"""Where a change of pace is checked, as shares of its duration."""


def ink_acceleration(path: PenPath) -> float:
    """Return the tip's greatest acceleration while it inks, m/s². No stop may brake harder."""
    knots = path.position.times
    times = np.concatenate([knots[:-1] + 1e-7, knots[1:] - 1e-7])
    accelerations = path.position.sample(times[path.pen_down(times)])[2]
    return float(np.linalg.norm(accelerations, axis=1).max(initial=1e-3))


@dataclass(frozen=True)
class PaceLimits:
    """What a change of pace must keep to.

    Attributes:
        joints: The checked motion, on the clock of ``path``.
        joint_acceleration: Each joint's limit, (dof,), rad/s².
        ink_acceleration: The tip's limit while it inks, m/s².
    """

    path: PenPath
    joints: Spline
    joint_acceleration: Array
    ink_acceleration: float

    def stop(self, earliest: float) -> tuple[float, float]:
        """Return the start and the duration, s, of the stop that ends first within the limits."""
        starts, durations = (grid.ravel() for grid in np.meshgrid(earliest + DELAYS, DURATIONS))
        advance, rate = braking_clock(SHARES * BRAKING_TIME)
        times = starts[:, None] + durations[:, None] * advance / BRAKING_TIME
        best = self._choose(times, rate, -_rate_change(durations), starts + durations)
        return float(starts[best]), float(durations[best])

    def restart(self, at: float) -> float:
        """Return the shortest time, s, in which the arm gets from rest at ``at`` to full pace."""
        advance, rate = braking_clock(SHARES * BRAKING_TIME)
        times = at + DURATIONS[:, None] * (0.5 - advance / BRAKING_TIME)  # A stop, run backwards.
        return float(DURATIONS[self._choose(times, rate, _rate_change(DURATIONS), DURATIONS)])

    def arrive(self, at: float) -> float:
        """Return the shortest time, s, in which the arm gets from full pace to rest at ``at``."""
        advance, rate = braking_clock(SHARES * BRAKING_TIME)
        times = at - DURATIONS[:, None] * (0.5 - advance / BRAKING_TIME)
        return float(DURATIONS[self._choose(times, rate, -_rate_change(DURATIONS), DURATIONS)])

    def _choose(self, times: Array, rate: Array, change: Array, costs: Array) -> int:
        """Pick the cheapest of n candidates that keeps the limits, or else the gentlest.

        Each is at ``times`` (n, k) on the motion's clock, which runs at ``rate`` (k,). That rate
        changes by ``change`` (n, k), 1/s.
        """

        def accelerations(spline: Spline) -> Array:
            _, velocity, own = spline.sample(times)
            moving = (times < spline.duration)[..., None]
            return moving * (own * rate[:, None] ** 2 + velocity * change[..., None])

        joints = (np.abs(accelerations(self.joints)) / self.joint_acceleration).max(axis=2)
        tip = np.linalg.norm(accelerations(self.path.position), axis=2) / self.ink_acceleration
        used = np.maximum(joints, tip * self.path.pen_down(times)).max(axis=1)
        return int(np.lexsort((costs, np.maximum(used, ROUNDING)))[0])


def _rate_change(durations: Array) -> Array:
    """Return how quickly a clock's rate changes, (n, k), 1/s, at ``SHARES`` of each duration."""
    return 6 * SHARES * (1 - SHARES) / durations[:, None]
