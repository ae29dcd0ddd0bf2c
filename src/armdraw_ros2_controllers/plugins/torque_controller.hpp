// The ros2_control shell around an EffortLoop. Each plugin gives it a law.
#pragma once

#include <armdraw_ros2_controllers/controller.hpp>
#include <atomic>
#include <control_msgs/msg/dynamic_joint_state.hpp>
#include <controller_interface/chainable_controller_interface.hpp>
#include <memory>
#include <realtime_tools/realtime_publisher.hpp>
#include <realtime_tools/realtime_thread_safe_box.hpp>
#include <std_msgs/msg/string.hpp>
#include <string>
#include <trajectory_msgs/msg/joint_trajectory_point.hpp>
#include <vector>

#include "laws/effort_loop.hpp"
#include "plugins/robot_interfaces.hpp"

namespace armdraw {

class TorqueController : public controller_interface::ChainableControllerInterface {
 public:
  controller_interface::InterfaceConfiguration command_interface_configuration() const override;
  controller_interface::InterfaceConfiguration state_interface_configuration() const override;

  CallbackReturn on_init() override;
  CallbackReturn on_configure(const rclcpp_lifecycle::State&) override;
  CallbackReturn on_activate(const rclcpp_lifecycle::State&) override;
  CallbackReturn on_deactivate(const rclcpp_lifecycle::State&) override;

 protected:
  virtual void declare_gains() = 0;
  /// Returns the law with the present gains, before it has learnt anything.
  virtual std::unique_ptr<Law> make_law(Dynamics& dynamics) = 0;

  std::vector<hardware_interface::CommandInterface> on_export_reference_interfaces() override;
  controller_interface::return_type update_reference_from_subscribers(
      const rclcpp::Time&, const rclcpp::Duration&) override;
  controller_interface::return_type update_and_write_commands(
      const rclcpp::Time& time, const rclcpp::Duration& period) override;

 private:
  using State = control_msgs::msg::DynamicJointState;
  using Point = trajectory_msgs::msg::JointTrajectoryPoint;

  void make_loop();
  void make_topics();
  void hear_reference(const Point& point);
  void report_status();
  const Reference* take_reference();
  void write(const Vector& command);
  void publish_state(const rclcpp::Time& time, const Vector& command);

  std::unique_ptr<controller::ParamListener> parameters_;
  controller::Params configured_;
  std::unique_ptr<Dynamics> dynamics_;
  std::unique_ptr<EffortLoop> loop_;
  RobotInterfaces reads_;
  RobotState robot_{0};
  Reference reference_{0};

  realtime_tools::RealtimeThreadSafeBox<Inbox> inbox_;  // As the reference interfaces are.
  std::uint64_t references_read_ = 0;
  rclcpp::Subscription<Point>::SharedPtr subscription_;

  State state_;
  std::vector<double*> estimate_slots_;  // Where each of the law's estimates goes in state_.
  double state_period_ = 0, state_due_ = 0;
  std::unique_ptr<realtime_tools::RealtimePublisher<State>> state_publisher_;

  std::atomic<Status> status_{Status{}};
  std::string reported_;
  rclcpp::Publisher<std_msgs::msg::String>::SharedPtr status_publisher_;
  rclcpp::TimerBase::SharedPtr status_timer_;
};

}  // namespace armdraw
