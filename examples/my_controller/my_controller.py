"""Computed torque with an integral term, which takes up a load that the model lacks."""

from armdraw_controllers.controller import Gains, PerJoint, TorqueController
from armdraw_model.arrays import Array


class PIDGains(Gains):
    kp: PerJoint = 4800.0  # 1/s². The three gains put all three poles at −40/s.
    ki: PerJoint = 64000.0  # 1/s³
    kd: PerJoint = 120.0  # 1/s


class IntegralAction(TorqueController):
    gains_type = PIDGains
    integral: Array | float = 0.0

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        gains, error = self.gains, q_d - q
        self.integral = self.integral + error * self.period
        feedback = gains.kp * error + gains.ki * self.integral + gains.kd * (v_d - v)
        return self.dynamics.inverse_dynamics(q, v, a_d + feedback)
