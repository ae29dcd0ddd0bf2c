// The ros2_control shell around a PositionGuard. It takes the forward position controller's input.

#include <controller_interface/controller_interface.hpp>
#include <optional>
#include <pluginlib/class_list_macros.hpp>
#include <realtime_tools/realtime_thread_safe_box.hpp>
#include <std_msgs/msg/float64_multi_array.hpp>

#include "laws/position_guard.hpp"
#include "plugins/robot_interfaces.hpp"

namespace armdraw {

class GuardedPositionController : public controller_interface::ControllerInterface {
  using Configuration = controller_interface::InterfaceConfiguration;
  using Kind = controller_interface::interface_configuration_type;
  using Result = controller_interface::return_type;
  using Message = std_msgs::msg::Float64MultiArray;

  Configuration command_interface_configuration() const override {
    return {Kind::INDIVIDUAL, interfaces(reads_.joints, {"position"})};
  }

  Configuration state_interface_configuration() const override {
    return {Kind::INDIVIDUAL, reads_.names()};
  }

  CallbackReturn on_init() override {
    auto_declare<Names>("joints", {});
    auto_declare<std::string>("commands_topic", "~/commands");
    auto_declare<std::string>(kScaling, "speed_scaling/speed_scaling_factor");
    auto_declare<std::string>(kRunning, "gpio/program_running");
    return CallbackReturn::SUCCESS;
  }

  CallbackReturn on_configure(const rclcpp_lifecycle::State&) override {
    const auto node = get_node();
    reads_ = {node->get_parameter("joints").as_string_array(),
              node->get_parameter(kScaling).as_string(), node->get_parameter(kRunning).as_string()};
    if (reads_.joints.empty()) {
      RCLCPP_ERROR(node->get_logger(), "Give the arm's joints as the parameter 'joints'.");
      return CallbackReturn::FAILURE;
    }
    command_.resize(static_cast<Eigen::Index>(reads_.joints.size()));
    subscription_ = node->create_subscription<Message>(
        node->get_parameter("commands_topic").as_string(), rclcpp::SystemDefaultsQoS().keep_last(1),
        [this](const Message& message) { hear(message.data); });
    return CallbackReturn::SUCCESS;
  }

  CallbackReturn on_activate(const rclcpp_lifecycle::State&) override {
    guard_.emplace(command_.size());
    robot_ = RobotState(command_.size());
    robot_.q.setConstant(NAN);
    commands_read_ = inbox_.get().count;  // No command from before this moment may count.
    return CallbackReturn::SUCCESS;
  }

  CallbackReturn on_deactivate(const rclcpp_lifecycle::State&) override {
    if (guard_->fault()) RCLCPP_WARN(get_node()->get_logger(), "Released: %s", guard_->fault());
    return CallbackReturn::SUCCESS;
  }

  Result update(const rclcpp::Time&, const rclcpp::Duration&) override {
    reads_.read(state_interfaces_, robot_);
    const Vector& target = guard_->update(robot_, take_command());
    for (Eigen::Index i = 0; target.allFinite() && i < target.size(); ++i) {
      // This fails only while another thread has the interface, and the next cycle writes again.
      std::ignore = command_interfaces_[static_cast<std::size_t>(i)].set_value(target[i]);
    }
    // On an error the manager deactivates the controller, and so the robot takes over.
    return guard_->fault() ? Result::ERROR : Result::OK;
  }

  void hear(std::vector<double> angles) {
    if (angles.size() != reads_.joints.size()) angles.assign(reads_.joints.size(), NAN);
    inbox_.set(Inbox{angles, inbox_.get().count + 1});
  }

  /// Returns the command that has come since the last cycle, or null.
  const Vector* take_command() {
    const auto before = commands_read_;
    inbox_.try_get([this](const Inbox& inbox) {
      if (inbox.count == commands_read_) return;
      commands_read_ = inbox.count;
      std::copy(inbox.values.begin(), inbox.values.end(), command_.begin());
    });
    return commands_read_ == before ? nullptr : &command_;
  }

  static constexpr const char* kScaling = "robot.speed_scaling_interface";
  static constexpr const char* kRunning = "robot.program_running_interface";

  RobotInterfaces reads_;
  RobotState robot_{0};
  Vector command_;
  std::optional<PositionGuard> guard_;
  realtime_tools::RealtimeThreadSafeBox<Inbox> inbox_;
  std::uint64_t commands_read_ = 0;
  rclcpp::Subscription<Message>::SharedPtr subscription_;
};

}  // namespace armdraw

PLUGINLIB_EXPORT_CLASS(armdraw::GuardedPositionController,
                       controller_interface::ControllerInterface)
