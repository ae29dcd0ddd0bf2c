// Passes streamed joint positions on, and drops the target that a person moves the arm away from.
#pragma once

#include "laws/robot_state.hpp"

namespace armdraw {

/// One spell of position control. After the constructor nothing allocates, locks or throws.
class PositionGuard {
 public:
  explicit PositionGuard(Eigen::Index dof) : watch_(dof), target_(Vector::Zero(dof)) {}

  /// Returns the target, rad. `command` is null in a cycle that got none. The first target is the
  /// measured position, and so is every target after a fault.
  const Vector& update(const RobotState& robot, const Vector* command);

  /// Null, or why the caller must stop commanding for good, so that the robot holds itself.
  const char* fault() const { return fault_; }

 private:
  const char* find_fault(const RobotState& robot, const Vector* command);

  JogWatch watch_;
  Vector target_;
  double lag_ = 0;  // How far the arm was from its target when the robot last played, rad.
  bool started_ = false;
  const char* fault_ = nullptr;
};

}  // namespace armdraw
