// A real controller manager on mock hardware and a counted clock. It has the stock trajectory
// controller and one of the plugins. The caller plays the robot: it sets the state, and reads the
// torque.
#pragma once

#include <chrono>
#include <controller_manager/controller_manager.hpp>
#include <cstdlib>
#include <future>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <trajectory_msgs/msg/joint_trajectory.hpp>
#include <vector>

using Names = std::vector<std::string>;

inline const std::string kLaw = "torque_law", kFront = "torque_trajectory_controller";
inline const std::string kScaling = "speed_scaling/speed_scaling_factor";
inline const std::string kRunning = "gpio/program_running";
inline const rclcpp::Duration kPeriod = std::chrono::milliseconds(2);

/// Starts ROS with discovery off, so that no robot's driver ever hears this process.
inline void start_ros() {
  setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF", 1);
  unsetenv("ROS_STATIC_PEERS");
  unsetenv("ROS_DISCOVERY_SERVER");
  const char* arguments[] = {"rig", "--ros-args", "--log-level", "pal_statistics:=error"};
  rclcpp::init(4, arguments);
}

class Rig : public controller_manager::ControllerManager {
 public:
  using Controller = controller_interface::ControllerInterfaceBaseSharedPtr;

  /// `urdf` has no ros2_control tag. `files` hold the parameters of both controllers.
  Rig(const std::shared_ptr<rclcpp::Executor>& executor, const std::string& urdf,
      const Names& joints, const Names& files)
      : ControllerManager(executor, with_hardware(urdf, joints), true, "controller_manager", "",
                          options(files)),
        executor_(executor),
        joints_(joints) {
    executor->add_node(get_node_base_interface());
    set(kScaling, 1);
    set(kRunning, 1);
    for (const auto& joint : joints) set(joint + "/position", 0), set(joint + "/velocity", 0);
    tick();
  }

  /// Loads and configures the chain, and tells whether the law took `changes` to its parameters.
  bool load(const std::string& type, const std::vector<rclcpp::Parameter>& changes = {}) {
    return while_cycling([&] {
      law = load_controller(kLaw, "armdraw_ros2_controllers/" + type);
      front = load_controller(kFront, "joint_trajectory_controller/JointTrajectoryController");
      if (!law || !front) throw std::runtime_error("A plugin did not load.");
      for (const auto& change : changes) law->get_node()->set_parameter(change);
      return configure_controller(kLaw) == kOk && configure_controller(kFront) == kOk;
    });
  }

  bool switch_to(const Names& start, const Names& stop = {}) {
    const auto strict = controller_manager_msgs::srv::SwitchController::Request::STRICT;
    return while_cycling([&] {
      return switch_controller(start, stop, strict, true, std::chrono::seconds(60)) == kOk;
    });
  }

  /// Mock hardware copies a command to the state of that name, which is how the robot reports.
  void set(const std::string& interface, double value) {
    if (!claimed_.count(interface)) {
      claimed_.emplace(interface, resource_manager_->claim_command_interface(interface));
    }
    std::ignore = claimed_.at(interface).set_value(value);
  }

  /// Returns what the hardware was commanded, as of the start of this cycle.
  double torque(const std::string& joint) {
    return resource_manager_->claim_state_interface(joint + "/effort").get_optional().value();
  }

  /// Starts a cycle: moves the clock on, and reads the hardware.
  void tick() {
    time += kPeriod;
    std::ignore = rcl_set_ros_time_override(get_clock()->get_clock_handle(), time.nanoseconds());
    read(time, kPeriod);
  }

  void cycle() {
    tick();
    update(time, kPeriod);
  }

  /// Delivers messages and runs `step`, until `done`.
  template <typename Done, typename Step>
  void until(Done done, Step step) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(15);
    while (!done()) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("Waited in vain.");
      executor_->spin_once(std::chrono::milliseconds(1));
      step();
    }
  }

  /// Publishes `message`, and returns once this process has received it.
  template <typename Message>
  void send(const std::string& topic, const Message& message) {
    bool heard = false;
    const auto listener =
        create_subscription<Message>(topic, 1, [&](const Message&) { heard = true; });
    const auto publisher = create_publisher<Message>(topic, 1);
    until([&] { return publisher->get_subscription_count() == 2; }, [] {});
    publisher->publish(message);
    until([&] { return heard; }, [] {});
    executor_->spin_some();
  }

  /// Has the trajectory controller take every joint to `angle`, from rest to rest.
  void move_to(double angle, double seconds) {
    trajectory_msgs::msg::JointTrajectory trajectory;
    trajectory.joint_names = joints_;
    auto& end = trajectory.points.emplace_back();
    end.positions.assign(joints_.size(), angle);
    end.velocities = end.accelerations = std::vector<double>(joints_.size());
    end.time_from_start = rclcpp::Duration::from_seconds(seconds);
    send("/" + kFront + "/joint_trajectory", trajectory);
  }

  Controller law, front;
  rclcpp::Time time{1, 0, RCL_ROS_TIME};

 private:
  static constexpr auto kOk = controller_interface::return_type::OK;

  /// The manager's services wait for its loop, so they need another thread. The robot stands still.
  template <typename Work>
  bool while_cycling(Work work) {
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) cycle();
    return result.get();
  }

  static rclcpp::NodeOptions options(const Names& files) {
    return controller_manager::get_cm_node_options().parameter_overrides({
        {"use_sim_time", true},
        {"update_rate", 500},
        {kLaw + ".params_file", files},
        {kFront + ".params_file", files},
    });
  }

  static std::string with_hardware(std::string urdf, const Names& joints) {
    const auto part = [](const std::string& tag, const std::string& name, const Names& interfaces) {
      std::string xml = "<" + tag + " name='" + name + "'>";
      for (const auto& kind : interfaces) {
        xml += "<command_interface name='" + kind + "'/><state_interface name='" + kind + "'/>";
      }
      return xml + "</" + tag + ">";
    };
    std::string xml =
        "<ros2_control name='rig' type='system'>"
        "<hardware><plugin>mock_components/GenericSystem</plugin></hardware>";
    for (const auto& joint : joints)
      xml += part("joint", joint, {"position", "velocity", "effort"});
    xml += part("gpio", "speed_scaling", {"speed_scaling_factor"});
    xml += part("gpio", "gpio", {"program_running"});
    return urdf.insert(urdf.rfind("</robot>"), xml + "</ros2_control>");
  }

  const std::shared_ptr<rclcpp::Executor> executor_;
  const Names joints_;
  std::map<std::string, hardware_interface::LoanedCommandInterface> claimed_;
};
