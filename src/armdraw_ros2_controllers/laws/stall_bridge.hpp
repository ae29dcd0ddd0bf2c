// Hides from a law the step that a stalled computer makes in its error.
#pragma once

#include "laws/law.hpp"

namespace armdraw {

/// In a stall the reference runs on and the arm does not, so the error comes back with a step.
/// A law that learns would take that step for a wrong mass, and any law but computed torque closes
/// it at another pace in each joint, which bends the path. This takes the step out of the
/// reference, and gives it back at one pace for all joints, with the speed and acceleration of
/// that.
class StallBridge {
 public:
  /// The step is given back critically damped at `bandwidth`, rad/s. `period` is the loop's, s.
  StallBridge(Eigen::Index dof, double period, double bandwidth);

  /// Returns what the law is to follow in this cycle. It is `given` until there has been a step.
  const Reference& bridge(const Vector& q, const Vector& v, const Reference& given);

 private:
  const double period_, bandwidth_;
  Reference behind_;  // How far the result is behind the given reference.
  Reference result_;
  Vector error_, error_rate_, step_;
  bool started_ = false;
};

}  // namespace armdraw
