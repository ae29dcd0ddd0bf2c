// How the plugins name and read the robot's interfaces, and take their input.
#pragma once

#include <cstdint>
#include <hardware_interface/loaned_state_interface.hpp>
#include <string>
#include <vector>

#include "laws/robot_state.hpp"

namespace armdraw {

using Names = std::vector<std::string>;

/// The newest message on a controller's input, and how many there have been.
struct Inbox {
  std::vector<double> values;
  std::uint64_t count = 0;
};

/// Returns JOINT/KIND for every joint of the first kind, then of the second, and so on.
inline Names interfaces(const Names& joints, const Names& kinds) {
  Names names;
  for (const auto& kind : kinds) {
    for (const auto& joint : joints) names.push_back(joint + "/" + kind);
  }
  return names;
}

/// The state interfaces that fill a RobotState. A robot may lack the last two, which are then
/// empty.
struct RobotInterfaces {
  Names joints;
  std::string speed_scaling, program_running;

  Names names() const {
    auto all = interfaces(joints, {"position", "velocity"});
    for (const auto& name : {speed_scaling, program_running}) {
      if (!name.empty()) all.push_back(name);
    }
    return all;
  }

  /// A value that another thread has at this moment stays as it was.
  void read(const std::vector<hardware_interface::LoanedStateInterface>& loaned,
            RobotState& robot) const {
    auto interface = loaned.begin();
    const auto next = [&](double last) { return (interface++)->get_optional().value_or(last); };
    for (double& angle : robot.q) angle = next(angle);
    for (double& speed : robot.v) speed = next(speed);
    if (!speed_scaling.empty()) robot.scaling = next(robot.scaling);
    if (!program_running.empty()) robot.program_running = next(robot.program_running) > 0;
  }
};

}  // namespace armdraw
