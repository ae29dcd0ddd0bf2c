#include "laws/effort_loop.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace armdraw {
namespace {

/// Braking lasts at most this long, s. A load that the model lacks would keep the arm creeping.
constexpr double kLongestBraking = 0.15;

/// Returns the gains of computed torque that damp an error critically at `bandwidth`, rad/s.
FeedbackGains critically_damped(double bandwidth) {
  return {{bandwidth * bandwidth}, {2 * bandwidth}};
}

}  // namespace

EffortLoop::EffortLoop(Dynamics& dynamics, std::unique_ptr<Law> law, const LoopSettings& settings,
                       double period)
    : dynamics_(dynamics),
      law_(std::move(law)),
      settings_(settings),
      max_torque_(per_joint("limits.torque_nm", settings.torque_nm, dynamics.dof())),
      max_speed_(per_joint("limits.speed_rad_s", settings.speed_rad_s, dynamics.dof())),
      max_error_(per_joint("limits.error_rad", settings.error_rad, dynamics.dof())),
      holder_(dynamics, critically_damped(settings.hold_bandwidth)),
      stalls_(dynamics.dof(), period, settings.hold_bandwidth),
      pendant_(dynamics.dof()),
      target_(dynamics.dof()),
      still_(dynamics.dof()) {
  q_ = v_ = error_ = gravity_ = command_ = Vector::Zero(dynamics.dof());
}

const Vector& EffortLoop::update(double elapsed, const RobotState& robot,
                                 const Reference* reference) {
  time_ += elapsed;
  measure(robot);
  watch_pendant(robot);
  within(v_, max_speed_, Fault::kSpeed);
  // A fault changes the mode at once, so the steps below it answer in the same cycle.
  if (status_.mode <= Mode::kTracking) follow(reference, robot.scaling);
  if (status_.mode == Mode::kTracking) track();
  if (status_.mode == Mode::kBraking) brake();
  if (status_.mode != Mode::kTracking) hold();
  command_ = command_.cwiseMax(-max_torque_).cwiseMin(max_torque_);
  if (!settings_.robot_adds_gravity) command_ += gravity_;
  return command_;
}

const Vector& EffortLoop::release() {
  status_.mode = Mode::kReleased;
  return settings_.robot_adds_gravity ? command_.setZero() : command_ = gravity_;
}

void EffortLoop::measure(const RobotState& robot) {
  if (!robot.q.allFinite() || !robot.v.allFinite() || !std::isfinite(robot.scaling)) {
    v_.setZero();  // Blind, the loop can only carry the arm's weight where it last saw it.
    stop(Fault::kStateNotFinite, settings_.robot_holds_itself ? Mode::kReleased : Mode::kBraking);
    return;
  }
  q_ = robot.q;
  v_ = robot.v;
  gravity_ = dynamics_.gravity(q_);
  if (!measured_) still_.q = q_;
  measured_ = true;
}

/// A person can move an arm that is stopped or paused, and no target may outlive that.
void EffortLoop::watch_pendant(const RobotState& robot) {
  paused_ = robot.scaling <= 0;
  if (!settings_.robot_holds_itself) return;
  if (!robot.program_running) stop(Fault::kProgramStopped, Mode::kReleased);
  const bool jogged = pendant_.jogged(q_, v_, paused_);
  const bool carried_off = paused_ && status_.mode != Mode::kTracking &&
                           ((q_ - still_.q).cwiseAbs() - max_error_).maxCoeff() > 0;
  if (jogged || carried_off) stop(Fault::kMovedInPause, Mode::kReleased);
}

void EffortLoop::follow(const Reference* reference, double scaling) {
  if (!reference) {
    const bool late = time_ - reference_time_ > settings_.reference_timeout_s;
    if (status_.mode == Mode::kTracking && late) stop(Fault::kReferenceLost);
  } else if (!reference->q.allFinite() || !reference->v.allFinite() || !reference->a.allFinite()) {
    stop(Fault::kReferenceNotFinite);
  } else {
    const double pace = std::max(scaling, 0.0);
    target_.q = reference->q;
    target_.v = pace * reference->v;
    target_.a = pace * pace * reference->a;
    if (status_.mode == Mode::kWaiting) unsaturated_time_ = time_;
    reference_time_ = time_;
    status_.mode = Mode::kTracking;
  }
}

void EffortLoop::track() {
  if (!within(error_ = target_.q - q_, max_error_, Fault::kError)) return;
  // A paused robot ignores torque, so a law that learns would learn nonsense.
  command_ = (paused_ ? holder_ : *law_).torque(q_, v_, stalls_.bridge(q_, v_, target_)) - gravity_;
  if (!command_.allFinite()) {
    stop(Fault::kTorqueNotFinite);
  } else if ((command_.cwiseAbs() - max_torque_).maxCoeff() <= 0) {
    unsaturated_time_ = time_;
  } else if (time_ - unsaturated_time_ > settings_.saturation_s) {
    within(command_, max_torque_, Fault::kTorque);
  }
}

/// While the position to hold moves with the arm, the holder only damps.
void EffortLoop::brake() {
  still_.q = q_;
  const bool at_rest = v_.lpNorm<Eigen::Infinity>() < kRestSpeed;
  if (measured_ && (at_rest || time_ - fault_time_ > kLongestBraking)) {
    status_.mode = Mode::kHolding;
  }
}

void EffortLoop::hold() {
  if (status_.mode == Mode::kReleased) still_.q = q_;
  target_ = still_;
  command_ = holder_.torque(q_, v_, still_) - gravity_;
  if (!measured_ || !command_.allFinite()) command_.setZero();
}

/// Stops with `fault` if any of `values` is past its limit, and tells whether none is.
bool EffortLoop::within(const Vector& values, const Vector& limits, Fault fault) {
  Eigen::Index joint = 0;
  if ((values.cwiseAbs() - limits).maxCoeff(&joint) <= 0) return true;
  if (status_.fault == Fault::kNone) {
    status_.joint = static_cast<std::uint16_t>(joint);
    status_.value = static_cast<float>(std::abs(values[joint]));
  }
  stop(fault);
  return false;
}

void EffortLoop::stop(Fault fault, Mode mode) {
  if (status_.fault == Fault::kNone) {
    status_.fault = fault;
    fault_time_ = time_;
  }
  // In a pause the arm does not obey, so where it would end up is not ours to hold.
  const bool unheard = paused_ && settings_.robot_holds_itself;
  status_.mode = std::max(status_.mode, unheard ? Mode::kReleased : mode);
}

std::string describe(const Status& status, const std::vector<std::string>& joint_names) {
  constexpr const char* kModes[] = {"waiting", "tracking", "braking", "holding", "released"};
  const std::string& joint = joint_names[status.joint];
  std::ostringstream text;
  text.precision(3);
  text << kModes[static_cast<int>(status.mode)];
  switch (status.fault) {
    case Fault::kNone:
      break;
    case Fault::kReferenceLost:
      text << ": The reference stopped coming.";
      break;
    case Fault::kReferenceNotFinite:
      text << ": The reference needs a finite position, velocity and acceleration for each joint.";
      break;
    case Fault::kStateNotFinite:
      text << ": The robot's state is not finite.";
      break;
    case Fault::kTorqueNotFinite:
      text << ": The law's torque is not finite.";
      break;
    case Fault::kSpeed:
      text << ": " << joint << " turns at " << status.value << " rad/s, past its limit.";
      break;
    case Fault::kError:
      text << ": " << joint << " is " << status.value << " rad off its reference, past its limit.";
      break;
    case Fault::kTorque:
      text << ": " << joint << " keeps asking for " << status.value << " N m, past its limit.";
      break;
    case Fault::kProgramStopped:
      text << ": The robot's program is not running.";
      break;
    case Fault::kMovedInPause:
      text << ": The arm was moved while the robot was paused.";
      break;
  }
  return text.str();
}

}  // namespace armdraw
