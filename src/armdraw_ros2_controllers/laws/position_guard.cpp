#include "laws/position_guard.hpp"

#include <cmath>

namespace armdraw {

/// A paused arm that gets this much further from its target, rad, is being moved by a person,
/// even if it was never seen at rest.
constexpr double kCarriedOff = 0.005;

const Vector& PositionGuard::update(const RobotState& robot, const Vector* command) {
  if (!started_) target_ = robot.q;
  started_ = true;
  if (!fault_) fault_ = find_fault(robot, command);
  if (fault_) return robot.q.allFinite() ? target_ = robot.q : target_;
  if (robot.scaling <= 0) return target_;  // The target must not leave a paused arm either.
  if (command) target_ = *command;
  lag_ = (target_ - robot.q).lpNorm<Eigen::Infinity>();
  return target_;
}

const char* PositionGuard::find_fault(const RobotState& robot, const Vector* command) {
  if (!robot.q.allFinite() || !robot.v.allFinite() || !std::isfinite(robot.scaling)) {
    return "The robot's state is not finite.";
  }
  if (!robot.program_running) return "The robot's program is not running.";
  if (command && !command->allFinite()) return "A command needs a finite angle for each joint.";
  const bool paused = robot.scaling <= 0;
  const bool carried_off =
      paused && (target_ - robot.q).lpNorm<Eigen::Infinity>() > lag_ + kCarriedOff;
  if (watch_.jogged(robot.q, robot.v, paused) || carried_off) {
    return "The arm was moved while the robot was paused.";
  }
  return nullptr;
}

}  // namespace armdraw
