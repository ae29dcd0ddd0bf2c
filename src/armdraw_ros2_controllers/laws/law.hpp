// What a control law is, and the three that learn nothing. In all of them e = q_d − q.
#pragma once

#include <string>
#include <vector>

#include "laws/dynamics.hpp"

namespace armdraw {

/// The joints' desired angles, speeds and accelerations.
struct Reference {
  explicit Reference(Eigen::Index dof) : q(Vector::Zero(dof)), v(q), a(q) {}
  Vector q, v, a;
};

/// A law keeps its `Dynamics` by reference, and allocates only in its constructor.
class Law {
 public:
  explicit Law(Dynamics& dynamics) : dynamics_(dynamics), torque_(dynamics.dof()) {}
  virtual ~Law() = default;

  /// Returns the whole torque for the next period, the arm's weight included, N m.
  virtual const Vector& torque(const Vector& q, const Vector& v, const Reference& desired) = 0;

  /// What the law has learnt so far, and a name, JOINT/PARAMETER, for each. Most have none.
  const Vector& estimates() const { return estimates_; }
  const std::vector<std::string>& estimate_names() const { return estimate_names_; }

 protected:
  Dynamics& dynamics_;
  Vector torque_, estimates_;
  std::vector<std::string> estimate_names_;
};

/// Each is one number, or one for each joint.
struct FeedbackGains {
  std::vector<double> kp, kd;
};

/// τ = Kp e + Kd ė. It sags until Kp e carries the arm's weight.
class Pd : public Law {
 public:
  Pd(Dynamics& dynamics, const FeedbackGains& gains);
  const Vector& torque(const Vector& q, const Vector& v, const Reference& desired) override;

 private:
  Vector kp_, kd_;
};

/// τ = Kp e + Kd ė + g(q).
class PdGravity : public Pd {
 public:
  using Pd::Pd;
  const Vector& torque(const Vector& q, const Vector& v, const Reference& desired) override;
};

/// τ = M(q) (a_d + Kd ė + Kp e) + C(q, v) v + g(q), with Kp in 1/s² and Kd in 1/s.
class ComputedTorque : public Pd {
 public:
  using Pd::Pd;
  const Vector& torque(const Vector& q, const Vector& v, const Reference& desired) override;

 private:
  Vector acceleration_{dynamics_.dof()};
};

}  // namespace armdraw
