"""Proportional and derivative feedback on each joint, with e = q_d − q."""

from armdraw_controllers.controller import Gains, PerJoint, TorqueController
from armdraw_model.arrays import Array


class PDGains(Gains):
    """Stiffness ``kp``, N m/rad, and damping ``kd``, N m s/rad."""

    kp: PerJoint = 100.0
    kd: PerJoint = 20.0


class PD(TorqueController):
    """τ = Kp e + Kd ė. It needs no model, and sags until Kp e carries the arm's weight."""

    gains_type = PDGains

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        return self.gains.kp * (q_d - q) + self.gains.kd * (v_d - v)


class PDGravity(PD):
    """τ = Kp e + Kd ė + g(q). It is exact at rest, and lags whenever the reference accelerates."""

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        return super().torque(q, v, q_d, v_d, a_d) + self.dynamics.gravity(q)
