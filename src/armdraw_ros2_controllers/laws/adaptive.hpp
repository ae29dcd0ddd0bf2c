// Slotine and Li's adaptive law, which learns masses and friction while it tracks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "laws/law.hpp"
#include "laws/physical_links.hpp"

namespace armdraw {

/// The keys of plugins/adaptive_gains.yaml, which describes them.
struct AdaptiveGains {
  std::vector<double> slope, kd;
  std::string adapt;
  double link_rate, payload_rate, link_size;
  std::vector<double> viscous_rate, coulomb_rate;
  double coulomb_speed;
  std::map<std::string, double> named_rates, initial;
  bool bounded;
  double max_extra_mass;
  std::vector<double> max_friction;
};

/// τ = Y(q, v, v_r, a_r) θ − K_D s and dθ/dt = −Γ Yᵀ s, with v_r = v_d + Λ e and s = v − v_r.
///
/// θ holds ten parameters for each link, then each joint's viscous friction, then its Coulomb
/// friction. It starts at the nominal model, without friction. The rotors' inertia is known.
class Adaptive : public Law {
 public:
  /// `period` is the time between two calls of `torque`, s. Throws std::invalid_argument.
  Adaptive(Dynamics& dynamics, const AdaptiveGains& gains, double period);
  const Vector& torque(const Vector& q, const Vector& v, const Reference& desired) override;

 private:
  void set_rates(const AdaptiveGains& gains);
  Eigen::Index index_of(const std::string& estimate) const;

  const Eigen::Index dof_, links_;
  const double period_, coulomb_speed_;
  const bool bounded_;
  const Vector slope_, kd_, max_friction_;
  const PhysicalLinks bodies_;
  Vector v_r_, a_r_, sliding_, gradient_;
  Matrix regressor_, rates_;
};

}  // namespace armdraw
