"""Cartesian impedance: stiff in the sheet's plane, and soft along its normal. No sensor or map."""

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from armdraw_controllers.controller import Gain, Gains, TorqueController
from armdraw_controllers.model_error import ModelError
from armdraw_model.arrays import Array

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics

DOWN, CLEAR = 5e-5, 1.5e-3
"""The path draws under the first of these heights, m, and is clear of the sheet over the second."""

LEVER = 0.01
"""An arm with too few joints to move its pen straight down counts a radian as this many metres."""

_WEIGHTS = np.repeat([1.0, LEVER**2], 3)[:, None]


class ImpedanceGains(Gains):
    """Along the normal: ``press``, N, ``stiffness``, N/m, and ``damping``, N s/m.

    The pen lands as if the sheet were ``reach`` lower than planned, m. Every other direction has
    computed torque's ``kp``, 1/s², and ``kd``, 1/s. Without ``learn_friction``, the law relies on
    the nominal model alone.
    """

    press: Gain = 1.2
    stiffness: Gain = 100.0
    damping: Gain = 150.0
    reach: Gain = Field(default=0.0015, le=0.005)
    kp: Gain = 3600.0
    kd: Gain = 120.0
    learn_friction: bool = True


class Impedance(TorqueController):
    """τ = M q̈_d + C q̇ + g + Pᵀ M P (Kp e + Kd ė) + jᵀ f, and what the model lacks.

    j is the Jacobian's row for the tip's height z, and P takes the motion along the sheet's normal
    out of a joint vector. f = stiffness (z_d − reach − z) + damping (ż_d − ż) − press. In the air
    the normal is as stiff as the rest.
    """

    gains_type = ImpedanceGains
    feels_for_paper = True

    def __init__(self, dynamics: "Dynamics", gains: ImpedanceGains, period: float) -> None:
        super().__init__(dynamics, gains, period)
        self._model_error = ModelError(dynamics, period) if gains.learn_friction else None
        self._sunk = gains.reach
        self._regular = 1e-10 * np.eye(dynamics.dof)

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        gains, pen, path = self.gains, self.dynamics.pen(q, v), self.dynamics.pen(q_d, v_d)
        normal, weighted = pen.jacobian[2], _WEIGHTS * pen.jacobian
        up = np.linalg.solve(weighted.T @ pen.jacobian + self._regular, normal)
        error, rate, mass = q_d - q, v_d - v, self.dynamics.mass_matrix(q)
        torque = self.dynamics.inverse_dynamics(q, v, a_d)
        if path.height < DOWN and normal @ up > 0.5:
            up /= normal @ up
            self._sunk = path.pose[2, 3] - pen.pose[2, 3]
            error, rate = (each - up * (normal @ each) for each in (error, rate))
            stiff = mass @ (gains.kp * error + gains.kd * rate)
            spring = gains.stiffness * (self._sunk - gains.reach) - gains.press
            force = spring + gains.damping * (path.twist[2] - pen.twist[2])
            torque += stiff + normal * (force - up @ stiff)
        else:
            # The pen comes down to ``reach``, and leaves from wherever it has sunk to.
            if path.height < CLEAR:
                slope = self._sunk / (CLEAR - DOWN)
                error = error - up * slope * (CLEAR - path.height)
                rate = rate + up * slope * path.twist[2]
            else:
                self._sunk = gains.reach
            torque += mass @ (gains.kp * error + gains.kd * rate)
        if self._model_error:
            torque += self._model_error.torque(v + rate + 20 * error)
            self._model_error.observe(q, v, torque, pen)
        return torque
