#include "laws/stall_bridge.hpp"

namespace armdraw {

/// An error that changes by more than this, rad, beyond what its own rate explains, has stepped.
constexpr double kStep = 1e-4;

StallBridge::StallBridge(Eigen::Index dof, double period, double bandwidth)
    : period_(period), bandwidth_(bandwidth), behind_(dof), result_(dof) {
  error_ = error_rate_ = step_ = Vector::Zero(dof);
}

const Reference& StallBridge::bridge(const Vector& q, const Vector& v, const Reference& given) {
  // The error shows the step, and the clock does not: a late cycle may bring a stale state first.
  step_ = given.q - behind_.q - q - (error_ + period_ * error_rate_);
  if (started_ && step_.lpNorm<Eigen::Infinity>() > kStep) {
    behind_.q += step_;
    behind_.v = given.v - v - error_rate_;
  }
  started_ = true;
  behind_.a = -bandwidth_ * (bandwidth_ * behind_.q + 2 * behind_.v);
  result_.q = given.q - behind_.q;
  result_.v = given.v - behind_.v;
  result_.a = given.a - behind_.a;
  error_ = result_.q - q;
  error_rate_ = result_.v - v;
  behind_.v += period_ * behind_.a;
  behind_.q += period_ * behind_.v;
  return result_;
}

}  // namespace armdraw
