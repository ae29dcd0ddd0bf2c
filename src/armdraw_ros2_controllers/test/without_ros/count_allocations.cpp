// count_allocations URDF_TEXT JOINT...
// Runs each law through every mode of its loop. Prints a line for each part of that: its name,
// its allocations, its waits for a lock, and the status that it ended in.

#include <iostream>
#include <mutex>

#include "laws/adaptive.hpp"
#include "laws/effort_loop.hpp"
#include "test/allocation_counter.hpp"

using namespace armdraw;

namespace {

constexpr double kPeriod = 0.002;

void print(const std::string& name, const Counts& found, const std::string& status) {
  std::cout << name << ' ' << found.allocations << ' ' << found.locks << ' ' << status << '\n';
}

void run(const std::string& name, Dynamics& dynamics, std::unique_ptr<Law> law) {
  EffortLoop loop(dynamics, std::move(law), {{1000}, {2}, {0.1}, 0.1, 0.02, 25, true, true},
                  kPeriod);
  RobotState robot(dynamics.dof());
  Reference reference(dynamics.dof());
  reference.q.setConstant(0.01);
  const auto cycles = [&](int count, const Reference* given) {
    const Counts found = counted([&] {
      for (int i = 0; i < count; ++i) loop.update(kPeriod, robot, given);
    });
    print(name, found, describe(loop.status(), dynamics.joint_names()));
  };
  robot.v.setConstant(0.1);
  cycles(5, nullptr);
  cycles(200, &reference);
  cycles(20, nullptr);
  cycles(200, nullptr);
  robot.program_running = false;
  cycles(5, nullptr);
}

}  // namespace

int main(int count, char** arguments) {
  std::mutex mutex;
  const Counts own = counted([&] {
    const std::lock_guard lock(mutex);
    const Vector one(100);
  });
  print("counter", own, "works");

  Dynamics dynamics(arguments[1], {arguments + 2, arguments + count}, {0.1}, {0, 0, -9.81});
  const FeedbackGains gains{{100}, {20}};
  const AdaptiveGains learning{{10}, {5},   "all", 1,  1,    0.2, {1},
                               {1},  0.002, {},    {}, true, 10,  {10}};
  run("pd", dynamics, std::make_unique<Pd>(dynamics, gains));
  run("pd-gravity", dynamics, std::make_unique<PdGravity>(dynamics, gains));
  run("computed-torque", dynamics, std::make_unique<ComputedTorque>(dynamics, gains));
  run("adaptive", dynamics, std::make_unique<Adaptive>(dynamics, learning, kPeriod));
}
