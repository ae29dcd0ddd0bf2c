#include "laws/adaptive.hpp"

#include <algorithm>
#include <stdexcept>

namespace armdraw {

Adaptive::Adaptive(Dynamics& dynamics, const AdaptiveGains& gains, double period)
    : Law(dynamics),
      dof_(dynamics.dof()),
      links_(kLinkParameters * dof_),
      period_(period),
      coulomb_speed_(gains.coulomb_speed),
      bounded_(gains.bounded),
      slope_(per_joint("slope", gains.slope, dof_)),
      kd_(per_joint("kd", gains.kd, dof_)),
      max_friction_(per_joint("max_friction", gains.max_friction, dof_).replicate(2, 1)),
      bodies_(dynamics.link_parameters(), gains.link_size, gains.max_extra_mass),
      v_r_(dof_),
      a_r_(dof_),
      sliding_(dof_),
      gradient_(links_ + 2 * dof_),
      regressor_(Matrix::Zero(dof_, gradient_.size())) {
  for (const auto& joint : dynamics.joint_names()) {
    for (const auto* name : {"mass", "mx", "my", "mz", "ixx", "ixy", "iyy", "ixz", "iyz", "izz"}) {
      estimate_names_.push_back(joint + "/" + name);
    }
  }
  for (const auto* name : {"viscous", "coulomb"}) {
    for (const auto& joint : dynamics.joint_names()) {
      estimate_names_.push_back(joint + "/" + name);
    }
  }
  estimates_.setZero(gradient_.size()).head(links_) = dynamics.link_parameters();
  for (const auto& [name, value] : gains.initial) {
    estimates_[index_of(name)] = value;
  }
  set_rates(gains);
}

const Vector& Adaptive::torque(const Vector& q, const Vector& v, const Reference& desired) {
  v_r_ = desired.v + slope_.cwiseProduct(desired.q - q);
  a_r_ = desired.a + slope_.cwiseProduct(desired.v - v);
  sliding_ = v - v_r_;
  regressor_.leftCols(links_) = dynamics_.regressor(q, v, v_r_, a_r_);
  regressor_.middleCols(links_, dof_).diagonal() = v_r_;
  regressor_.rightCols(dof_).diagonal() = (v_r_ / coulomb_speed_).array().tanh();
  torque_ = dynamics_.rotor_inertia().cwiseProduct(a_r_) - kd_.cwiseProduct(sliding_);
  torque_.noalias() += regressor_ * estimates_;
  gradient_.noalias() = regressor_.transpose() * sliding_;
  estimates_.noalias() -= period_ * rates_ * gradient_;
  if (bounded_) {
    bodies_.project(estimates_);
    estimates_.tail(2 * dof_) = estimates_.tail(2 * dof_).cwiseMax(0.0).cwiseMin(max_friction_);
  }
  return torque_;
}

void Adaptive::set_rates(const AdaptiveGains& gains) {
  const bool named = gains.adapt == "named", all = gains.adapt == "all";
  if (named == gains.named_rates.empty()) {
    throw std::invalid_argument("'adapt: named' and named_rates go together.");
  }
  if (named && gains.bounded) {
    throw std::invalid_argument("Bounds move a link's ten estimates together: set bounded false.");
  }
  rates_.setZero(estimates_.size(), estimates_.size());
  for (const auto& [name, rate] : gains.named_rates) {
    rates_.diagonal()[index_of(name)] = rate;
  }
  for (Eigen::Index start = 0; !named && start < links_; start += kLinkParameters) {
    const bool last = start + kLinkParameters == links_;
    const double rate = last ? gains.payload_rate : (all ? gains.link_rate : 0.0);
    rates_.block<kLinkParameters, kLinkParameters>(start, start) = rate * bodies_.rates();
  }
  if (all) {
    rates_.diagonal().segment(links_, dof_) = per_joint("viscous_rate", gains.viscous_rate, dof_);
    rates_.diagonal().tail(dof_) = per_joint("coulomb_rate", gains.coulomb_rate, dof_);
  }
}

Eigen::Index Adaptive::index_of(const std::string& estimate) const {
  const auto found = std::find(estimate_names_.begin(), estimate_names_.end(), estimate);
  if (found == estimate_names_.end()) {
    throw std::invalid_argument("adaptive has no estimate '" + estimate +
                                "'. Write JOINT/PARAMETER, such as " + estimate_names_[0] + ".");
  }
  return found - estimate_names_.begin();
}

}  // namespace armdraw
