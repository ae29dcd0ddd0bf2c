#include "laws/law.hpp"

namespace armdraw {

Pd::Pd(Dynamics& dynamics, const FeedbackGains& gains)
    : Law(dynamics),
      kp_(per_joint("kp", gains.kp, dynamics.dof())),
      kd_(per_joint("kd", gains.kd, dynamics.dof())) {}

const Vector& Pd::torque(const Vector& q, const Vector& v, const Reference& desired) {
  return torque_ = kp_.cwiseProduct(desired.q - q) + kd_.cwiseProduct(desired.v - v);
}

const Vector& PdGravity::torque(const Vector& q, const Vector& v, const Reference& desired) {
  return torque_ = Pd::torque(q, v, desired) + dynamics_.gravity(q);
}

const Vector& ComputedTorque::torque(const Vector& q, const Vector& v, const Reference& desired) {
  acceleration_ = desired.a + Pd::torque(q, v, desired);
  return torque_ = dynamics_.inverse_dynamics(q, v, acceleration_);
}

}  // namespace armdraw
