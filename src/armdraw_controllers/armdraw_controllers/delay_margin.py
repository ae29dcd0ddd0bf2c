"""How late a torque law's answer may come before the arm that it holds starts to oscillate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from armdraw_controllers.controller import TorqueController
from armdraw_model.arrays import Array

FREQUENCIES = np.geomspace(0.05, 20_000, 1500)
"""Where a loop's gain may cross one, rad/s."""

NUDGE = 1e-6


class Feedback(NamedTuple):
    """A law near rest: τ = ``holding`` − ``stiffness`` Δq − ``damping`` q̇."""

    holding: Array
    stiffness: Array
    damping: Array


def linearise(make_law: Callable[[], TorqueController], q: Array) -> Feedback:
    """Probe a law that is to hold ``q``. Each probe gets a new one, as a law may learn."""
    rest = np.zeros_like(q)

    def torque(offset: Array, v: Array) -> Array:
        return np.array(make_law().torque(q + offset, v, q, rest, rest))

    holding, nudges = torque(rest, rest), NUDGE * np.eye(len(q))
    by_angle = np.array([holding - torque(nudge, rest) for nudge in nudges])
    by_speed = np.array([holding - torque(rest, nudge) for nudge in nudges])
    return Feedback(holding, by_angle.T / NUDGE, by_speed.T / NUDGE)


def delay_margin(mass: Array, stiffness: Array, damping: Array) -> float:
    """Return the shortest delay d, s, at which M q̈(t) + D q̇(t − d) + K q(t − d) = 0 is unstable.

    It has a root iω where an eigenvalue of the loop L(ω) = M⁻¹ (K + iω D) / ω² equals exp(iω d).
    So each crossing of |λ| = 1 gives a delay, arg λ / ω. It is 0 if no delay is needed.
    """
    k, d = np.linalg.solve(mass, stiffness), np.linalg.solve(mass, damping)
    undelayed = np.block([[np.zeros_like(k), np.eye(len(k))], [-k, -d]])
    if np.linalg.eigvals(undelayed).real.max() > -1e-6:
        return 0.0
    omega = FREQUENCIES[:, None, None]
    loops = np.linalg.eigvals((k + 1j * omega * d) / omega**2)
    loops = np.take_along_axis(loops, np.abs(loops).argsort(axis=1), axis=1)
    above = np.abs(loops) > 1
    if above[-1].any():
        return 0.0
    steps, modes = np.nonzero(above[:-1] != above[1:])
    delays = np.angle(loops[steps, modes]) % (2 * np.pi) / FREQUENCIES[steps + 1]
    return float(delays.min()) if len(delays) else 0.0
