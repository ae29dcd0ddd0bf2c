"""Learn the friction and weight that the model lacks, from the law's torques and the motion.

A joint's friction is as strong at the tip as a pen's force is, so a soft law must cancel it.
"""

from typing import TYPE_CHECKING

import numpy as np

from armdraw_model.arrays import Array

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics, PenState

WINDOW = 0.01
"""Torques and accelerations are averaged over this long, s."""

SLIDING = 0.002
"""A joint that turns at this speed, rad/s, has most of its friction. A slower one may be stuck."""

NEAR = 0.005
"""Under this height, m, the sheet may push the pen with a force that is not known."""

CONTACT = np.array([1.0, 1.0, 30.0])
"""How large that force may be, along each axis of the paper, N."""

NOISE, STUCK = 0.05, 2.0
"""How far a joint's torque may miss the fit while it slides, and while it is stuck, N m."""


class ModelError:
    """Recursive least squares, for each joint's Coulomb and viscous friction, the share by which
    the arm is too heavy, and a payload's mass and first moments."""

    def __init__(self, dynamics: "Dynamics", period: float) -> None:
        self._dynamics, self._period, dof = dynamics, period, dynamics.dof
        self._steps = max(round(WINDOW / period), 1)
        self._fit = np.zeros(2 * dof + 5)
        self._doubt = np.diag([*[1.0] * dof, *[2.0] * dof, 0.05, 1.0, *[0.05] * 3]) ** 2
        self._weight = self._rest = np.zeros(dof)
        self._samples: list[tuple[Array, Array, Array]] = []

    def torque(self, v: Array) -> Array:
        """Return what to add to the model's torque, for joints that are to turn at ``v``."""
        coulomb, viscous = self._fit[: 2 * len(v)].reshape(2, -1)
        return self._weight + coulomb * np.tanh(v / SLIDING) + viscous * v

    def observe(self, q: Array, v: Array, torque: Array, pen: "PenState") -> None:
        """Take a period's measured state, and the torque that answers it."""
        self._samples.append((q, v, torque))
        if len(self._samples) > self._steps:
            self._update(pen, *np.array(self._samples).swapaxes(0, 1))
            del self._samples[:-1]

    def _update(self, pen: "PenState", angles: Array, speeds: Array, torques: Array) -> None:
        q, v, rest = angles[:-1].mean(axis=0), speeds[:-1].mean(axis=0), self._rest
        a = (speeds[-1] - speeds[0]) / (self._steps * self._period)
        nominal = self._dynamics.inverse_dynamics(q, v, a)
        payload = self._dynamics.regressor(q, rest, rest, rest)[:, -10:-6]
        weights = np.column_stack([self._dynamics.gravity(q), payload])
        regressor = np.hstack([np.diag(np.sign(v)), np.diag(v), weights])
        slides = (speeds * np.sign(v)).min(axis=0) > SLIDING
        noise = np.diag(np.where(slides, NOISE, STUCK) ** 2)
        if pen.height < NEAR:
            noise += (pen.jacobian[:3].T * CONTACT**2) @ pen.jacobian[:3]
        spread = regressor @ self._doubt
        gain = np.linalg.solve(spread @ regressor.T + noise, spread).T
        self._fit += gain @ (torques[:-1].mean(axis=0) - nominal - regressor @ self._fit)
        self._doubt -= gain @ spread
        self._weight = weights @ self._fit[-5:]
