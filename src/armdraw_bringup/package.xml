<?xml version="1.0"?>
<package format="3">
  <name>armdraw_bringup</name>
  <version>0.1.0</version>
  <description>A run's settings, the graph's description and the launch files.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>armdraw_artwork</exec_depend>
  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_controllers</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_interfaces</exec_depend>
  <exec_depend>armdraw_labs</exec_depend>
  <exec_depend>armdraw_metrics</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_plant</exec_depend>
  <exec_depend>armdraw_ros</exec_depend>
  <exec_depend>armdraw_schemes</exec_depend>
  <exec_depend>armdraw_trajectories</exec_depend>
  <exec_depend>armdraw_virtual</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>controller_manager</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-setproctitle</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2controlcli</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>
  <exec_depend>ur_description</exec_depend>
  <exec_depend>ur_calibration</exec_depend>
  <exec_depend>ur_robot_driver</exec_depend>

  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
