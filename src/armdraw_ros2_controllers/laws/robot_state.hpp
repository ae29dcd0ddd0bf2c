// What the robot reports, and how that shows that a person has moved a paused arm.
#pragma once

#include "laws/dynamics.hpp"

namespace armdraw {

/// Slower than this, rad/s, a joint is at rest.
constexpr double kRestSpeed = 0.01;

/// A paused arm that moves further than this, rad, has been moved by a person.
constexpr double kJog = 0.0005;

/// What the robot reports in one cycle.
struct RobotState {
  explicit RobotState(Eigen::Index dof) : q(Vector::Zero(dof)), v(q) {}
  Vector q, v;
  double scaling = 1;  ///< The pace of the reference's clock, from 0 to 1. It is 0 in a pause.
  bool program_running = true;
};

class JogWatch {
 public:
  explicit JogWatch(Eigen::Index dof) : rested_at_(Vector::Zero(dof)) {}

  /// Tells whether the arm has left where it came to rest in this pause. Call it in every cycle.
  bool jogged(const Vector& q, const Vector& v, bool paused) {
    const bool moved = rested_ && (q - rested_at_).lpNorm<Eigen::Infinity>() > kJog;
    if (!rested_) rested_at_ = q;
    rested_ = paused && (rested_ || v.lpNorm<Eigen::Infinity>() < kRestSpeed);
    return moved;
  }

 private:
  Vector rested_at_;
  bool rested_ = false;
};

}  // namespace armdraw
