"""Feedback linearisation by the inverse dynamics, with e = q_d − q."""

from armdraw_controllers.controller import Gains, PerJoint, TorqueController
from armdraw_model.arrays import Array


class ComputedTorqueGains(Gains):
    """The coefficients of the error's equation: ``kp``, 1/s², and ``kd``, 1/s."""

    kp: PerJoint = 100.0
    kd: PerJoint = 20.0


class ComputedTorque(TorqueController):
    """τ = M(q) (q̈_d + Kd ė + Kp e) + C(q, q̇) q̇ + g(q).

    Where the model is right, the error obeys ë + Kd ė + Kp e = 0 whatever the reference.
    """

    gains_type = ComputedTorqueGains

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        acceleration = a_d + self.gains.kd * (v_d - v) + self.gains.kp * (q_d - q)
        return self.dynamics.inverse_dynamics(q, v, acceleration)
