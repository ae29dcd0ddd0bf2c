// From each joint state to a torque command: the law while all is well, else brake and hold.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "laws/law.hpp"
#include "laws/robot_state.hpp"
#include "laws/stall_bridge.hpp"

namespace armdraw {

/// The keys of plugins/controller.yaml, which describes them.
struct LoopSettings {
  std::vector<double> torque_nm, speed_rad_s, error_rad;
  double saturation_s, reference_timeout_s, hold_bandwidth;
  bool robot_adds_gravity;
  bool robot_holds_itself;  ///< It brakes and holds when no controller commands it.
};

/// A loop only ever goes down this list. To track again, make a new one.
enum class Mode : std::uint8_t {
  kWaiting,   ///< Holds the first measured position, until a reference comes.
  kTracking,  ///< The law follows the reference.
  kBraking,   ///< After a fault.
  kHolding,   ///< Holds the position at which the braking ended.
  kReleased,  ///< The caller must stop commanding, so that the robot holds itself.
};

enum class Fault : std::uint8_t {
  kNone,
  kReferenceLost,
  kReferenceNotFinite,
  kStateNotFinite,
  kTorqueNotFinite,
  kSpeed,
  kError,
  kTorque,
  kProgramStopped,
  kMovedInPause,
};

/// The mode, and the first fault. It is small enough to pass between threads without a lock.
struct Status {
  Mode mode = Mode::kWaiting;
  Fault fault = Fault::kNone;
  std::uint16_t joint = 0;  ///< Which joint passed a limit,
  float value = 0;          ///< and with what value.
};

/// Returns the mode's name and, after a colon, any fault as a sentence. This allocates.
std::string describe(const Status& status, const std::vector<std::string>& joint_names);

/// One spell of torque control. After the constructor nothing allocates, locks or throws.
class EffortLoop {
 public:
  /// `period` is the time between two cycles that are on time, s. Throws std::invalid_argument.
  EffortLoop(Dynamics& dynamics, std::unique_ptr<Law> law, const LoopSettings& settings,
             double period);

  /// Returns the command, N m, `elapsed` s after the last. `reference` is null in a cycle that got
  /// none. Its speeds and accelerations are at full pace, as a trajectory controller writes them.
  const Vector& update(double elapsed, const RobotState& robot, const Reference* reference);

  /// Ends the spell, and returns a command that is safe to leave behind: the arm's weight alone.
  const Vector& release();

  Status status() const { return status_; }
  const Law& law() const { return *law_; }
  /// What the last command aimed at.
  const Reference& target() const { return target_; }

 private:
  void measure(const RobotState& robot);
  void watch_pendant(const RobotState& robot);
  void follow(const Reference* reference, double scaling);
  void track();
  void brake();
  void hold();
  bool within(const Vector& values, const Vector& limits, Fault fault);
  void stop(Fault fault, Mode mode = Mode::kBraking);

  Dynamics& dynamics_;
  const std::unique_ptr<Law> law_;
  const LoopSettings settings_;
  const Vector max_torque_, max_speed_, max_error_;
  ComputedTorque holder_;  // Not the law, whose gains or estimates may be the fault's cause.
  StallBridge stalls_;
  JogWatch pendant_;
  Status status_;
  Reference target_, still_;
  Vector q_, v_, error_, gravity_, command_;
  bool measured_ = false, paused_ = false;
  double time_ = 0, reference_time_ = 0, unsaturated_time_ = 0, fault_time_ = 0;
};

}  // namespace armdraw
