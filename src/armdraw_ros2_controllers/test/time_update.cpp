// time_update TYPE URDF_TEXT ARM_YAML LAW_YAML JOINT...
// Prints how long each of 20,000 calls of a plugin's update took, in µs on the wall clock. The
// trajectory controller runs in front, and the arm is always a little behind it.

#include <iostream>
#include <std_msgs/msg/string.hpp>

#include "test/rig.hpp"

int main(int count, char** arguments) {
  constexpr int kCycles = 20000;
  constexpr double kStart = -1, kEnd = 1, kLag = 1e-4;
  const double seconds = kCycles * kPeriod.seconds();
  const Names joints(arguments + 5, arguments + count);
  start_ros();
  const auto rig =
      std::make_shared<Rig>(std::make_shared<rclcpp::executors::SingleThreadedExecutor>(),
                            arguments[2], joints, Names{arguments[3], arguments[4]});
  const auto place = [&](double s) {  // The quintic that the trajectory controller follows.
    for (const auto& joint : joints) {
      const double share = s * s * s * (10 - 15 * s + 6 * s * s);
      rig->set(joint + "/position", kStart + (kEnd - kStart) * share - kLag * s);
      rig->set(joint + "/velocity", (kEnd - kStart) * 30 * s * s * (1 - s) * (1 - s) / seconds);
    }
    rig->tick();
  };
  place(0);
  if (!rig->load(arguments[1]) || !rig->switch_to({kLaw, kFront})) return 1;
  rig->move_to(kEnd, seconds);

  std::vector<double> times;
  for (int cycle = 0; cycle < kCycles; ++cycle) {
    place(static_cast<double>(cycle) / kCycles);
    rig->front->update(rig->time, kPeriod);
    const auto start = std::chrono::steady_clock::now();
    rig->law->update(rig->time, kPeriod);
    const auto end = std::chrono::steady_clock::now();
    times.push_back(std::chrono::duration<double, std::micro>(end - start).count());
  }

  // A fault lasts, so a law that is still tracking has run in every cycle.
  std::string status = "waiting";
  const auto listener = rig->law->get_node()->create_subscription<std_msgs::msg::String>(
      "~/status", rclcpp::QoS(1).transient_local(),
      [&](const std_msgs::msg::String& message) { status = message.data; });
  rig->until([&] { return status != "waiting" && status != "released"; }, [] {});
  if (status != "tracking") {
    std::cerr << "The controller is " << status << '\n';
    return 1;
  }
  for (const double time : times) std::cout << time << '\n';
  rclcpp::shutdown();
}
