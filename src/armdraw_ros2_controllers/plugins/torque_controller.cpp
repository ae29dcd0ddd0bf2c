#include "plugins/torque_controller.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <thread>

namespace armdraw {

using controller_interface::interface_configuration_type;
using controller_interface::InterfaceConfiguration;
using controller_interface::return_type;
using Outcome = controller_interface::CallbackReturn;

static_assert(std::atomic<Status>::is_always_lock_free);

/// What a reference interface holds until it is written, in each cycle.
constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();

/// Runs a step of the life cycle. A step that throws is logged, and fails.
template <typename Step>
static Outcome attempt(const rclcpp::Logger& logger, Step step) {
  try {
    step();
    return Outcome::SUCCESS;
  } catch (const std::exception& error) {
    RCLCPP_ERROR(logger, "%s", error.what());
    return Outcome::FAILURE;
  }
}

InterfaceConfiguration TorqueController::command_interface_configuration() const {
  return {interface_configuration_type::INDIVIDUAL, interfaces(configured_.joints, {"effort"})};
}

InterfaceConfiguration TorqueController::state_interface_configuration() const {
  return {interface_configuration_type::INDIVIDUAL, reads_.names()};
}

Outcome TorqueController::on_init() {
  return attempt(get_node()->get_logger(), [this] {
    parameters_ = std::make_unique<controller::ParamListener>(get_node());
    declare_gains();
  });
}

Outcome TorqueController::on_configure(const rclcpp_lifecycle::State&) {
  return attempt(get_node()->get_logger(), [this] {
    status_timer_.reset();
    configured_ = parameters_->get_params();
    reads_ = {configured_.joints, configured_.robot.speed_scaling_interface,
              configured_.robot.program_running_interface};
    const auto& model = configured_.model;
    dynamics_ =
        std::make_unique<Dynamics>(get_robot_description(), configured_.joints, model.rotor_inertia,
                                   Eigen::Vector3d(model.gravity.data()));
    reference_ = Reference(dynamics_->dof());
    make_loop();  // Only to refuse bad parameters now, and to learn the estimates' names.
    status_ = Status{Mode::kReleased};
    make_topics();
  });
}

Outcome TorqueController::on_activate(const rclcpp_lifecycle::State&) {
  return attempt(get_node()->get_logger(), [this] {
    make_loop();
    // No reference from before this moment may count.
    std::fill(reference_interfaces_.begin(), reference_interfaces_.end(), kUnset);
    references_read_ = inbox_.get().count;
    status_ = loop_->status();
  });
}

Outcome TorqueController::on_deactivate(const rclcpp_lifecycle::State&) {
  write(loop_->release());
  status_ = loop_->status();
  return Outcome::SUCCESS;
}

void TorqueController::make_loop() {
  const auto now = parameters_->get_params();
  LoopSettings settings{};
  settings.torque_nm = now.limits.torque_nm;
  settings.speed_rad_s = now.limits.speed_rad_s;
  settings.error_rad = now.limits.error_rad;
  settings.saturation_s = now.limits.saturation_s;
  settings.reference_timeout_s = now.limits.reference_timeout_s;
  settings.hold_bandwidth = now.hold_bandwidth;
  settings.robot_adds_gravity = configured_.robot.adds_gravity;
  settings.robot_holds_itself = !configured_.robot.program_running_interface.empty();
  loop_ = std::make_unique<EffortLoop>(*dynamics_, make_law(*dynamics_), settings,
                                       1.0 / get_update_rate());
  robot_ = RobotState(dynamics_->dof());
  robot_.q.setConstant(kUnset);
  state_period_ = 1 / now.state_publish_rate;
}

void TorqueController::make_topics() {
  const auto node = get_node();
  const auto& joints = configured_.joints;
  subscription_ =
      node->create_subscription<Point>("~/reference", rclcpp::SystemDefaultsQoS().keep_last(1),
                                       [this](const Point& point) { hear_reference(point); });

  control_msgs::msg::InterfaceValue columns;
  columns.interface_names = {"reference", "error", "torque"};
  state_.joint_names = joints;
  state_.interface_values.assign(joints.size(), columns);
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (const auto& name : loop_->law().estimate_names()) {
    const auto slash = name.rfind('/');
    const auto joint = std::find(joints.begin(), joints.end(), name.substr(0, slash));
    const auto row = static_cast<std::size_t>(joint - joints.begin());
    places.emplace_back(row, state_.interface_values[row].interface_names.size());
    state_.interface_values[row].interface_names.push_back(name.substr(slash + 1));
  }
  for (auto& row : state_.interface_values) row.values.assign(row.interface_names.size(), kUnset);
  estimate_slots_.clear();
  for (const auto& [row, column] : places) {
    estimate_slots_.push_back(&state_.interface_values[row].values[column]);
  }
  state_publisher_ = std::make_unique<realtime_tools::RealtimePublisher<State>>(
      node->create_publisher<State>("~/controller_state", rclcpp::SystemDefaultsQoS()));
  // The first message, with no values yet, goes from here, so that no later copy allocates.
  while (!state_publisher_->try_publish(state_)) std::this_thread::yield();

  reported_.clear();
  status_publisher_ =
      node->create_publisher<std_msgs::msg::String>("~/status", rclcpp::QoS(1).transient_local());
  status_timer_ =
      node->create_wall_timer(std::chrono::milliseconds(20), [this] { report_status(); });
}

std::vector<hardware_interface::CommandInterface>
TorqueController::on_export_reference_interfaces() {
  const auto names = interfaces(configured_.joints, {"position", "velocity", "acceleration"});
  reference_interfaces_.assign(names.size(), kUnset);
  std::vector<hardware_interface::CommandInterface> exported;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto slash = names[i].rfind('/');
    exported.emplace_back(get_name() + "/" + names[i].substr(0, slash), names[i].substr(slash + 1),
                          &reference_interfaces_[i]);
  }
  return exported;
}

void TorqueController::hear_reference(const Point& point) {
  const auto dof = configured_.joints.size();
  std::vector<double> values;
  for (const auto* given : {&point.positions, &point.velocities, &point.accelerations}) {
    auto part = *given;
    if (part.empty() && given != &point.positions) part.assign(dof, 0.0);
    if (part.size() != dof) part.assign(dof, INFINITY);  // The loop then brakes, and says why.
    values.insert(values.end(), part.begin(), part.end());
  }
  inbox_.set(Inbox{values, inbox_.get().count + 1});
}

/// Text allocates, so the status is put into words here, outside the real-time loop.
void TorqueController::report_status() {
  const Status status = status_;
  const auto text = describe(status, configured_.joints);
  if (text == reported_) return;
  reported_ = text;
  status_publisher_->publish(std_msgs::msg::String().set__data(text));
  RCLCPP_ERROR_EXPRESSION(get_node()->get_logger(), status.fault != Fault::kNone, "%s",
                          text.c_str());
}

return_type TorqueController::update_reference_from_subscribers(const rclcpp::Time&,
                                                                const rclcpp::Duration&) {
  inbox_.try_get([this](const Inbox& inbox) {
    if (inbox.count == references_read_) return;
    references_read_ = inbox.count;
    std::copy(inbox.values.begin(), inbox.values.end(), reference_interfaces_.begin());
  });
  return return_type::OK;
}

return_type TorqueController::update_and_write_commands(const rclcpp::Time& time,
                                                        const rclcpp::Duration& period) {
  reads_.read(state_interfaces_, robot_);
  const Vector& command = loop_->update(period.seconds(), robot_, take_reference());
  write(command);
  status_ = loop_->status();
  if ((state_due_ -= period.seconds()) <= 0) publish_state(time, command);
  // On an error the manager deactivates the whole chain, and so the robot takes over.
  return loop_->status().mode == Mode::kReleased ? return_type::ERROR : return_type::OK;
}

/// Returns what was written to the reference interfaces in this cycle, or null, and clears them.
const Reference* TorqueController::take_reference() {
  Eigen::Map<Matrix> written(reference_interfaces_.data(), dynamics_->dof(), 3);
  if (written.array().isNaN().all()) return nullptr;
  reference_.q = written.col(0);
  reference_.v = written.col(1);
  reference_.a = written.col(2);
  written.setConstant(kUnset);
  return &reference_;
}

void TorqueController::write(const Vector& command) {
  for (Eigen::Index i = 0; i < command.size(); ++i) {
    // This fails only while another thread has the interface, and the next cycle writes again.
    std::ignore = command_interfaces_[static_cast<std::size_t>(i)].set_value(command[i]);
  }
}

void TorqueController::publish_state(const rclcpp::Time& time, const Vector& command) {
  state_.header.stamp = time;
  Eigen::Index i = 0;
  for (auto& row : state_.interface_values) {
    row.values[0] = loop_->target().q[i];
    row.values[1] = loop_->target().q[i] - robot_.q[i];
    row.values[2] = command[i++];
  }
  i = 0;
  for (double* slot : estimate_slots_) *slot = loop_->law().estimates()[i++];
  if (state_publisher_->try_publish(state_)) state_due_ = std::max(state_due_ + state_period_, 0.0);
}

}  // namespace armdraw
