<?xml version="1.0"?>
<package format="3">
  <name>armdraw_controllers</name>
  <version>0.1.0</version>
  <description>PD, computed-torque and adaptive torque controllers, as plugins.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_interfaces</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_ros</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>

  <test_depend>pinocchio</test_depend>
  <test_depend>python3-pip</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-wheel</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
