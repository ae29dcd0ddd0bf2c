<?xml version="1.0"?>
<package format="3">
  <name>armdraw_cli</name>
  <version>0.1.0</version>
  <description>The armdraw command.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw</exec_depend>
  <exec_depend>armdraw_artwork</exec_depend>
  <exec_depend>armdraw_bringup</exec_depend>
  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_controllers</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_gait</exec_depend>
  <exec_depend>armdraw_inspection</exec_depend>
  <exec_depend>armdraw_interfaces</exec_depend>
  <exec_depend>armdraw_labs</exec_depend>
  <exec_depend>armdraw_metrics</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_plant</exec_depend>
  <exec_depend>armdraw_ros</exec_depend>
  <exec_depend>armdraw_schemes</exec_depend>
  <exec_depend>armdraw_trajectories</exec_depend>
  <exec_depend>armdraw_viewer</exec_depend>
  <exec_depend>armdraw_virtual</exec_depend>
  <exec_depend>controller_manager_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>ur_dashboard_msgs</exec_depend>

  <test_depend>launch_testing</test_depend>
  <test_depend>launch_testing_ros</test_depend>
  <test_depend>pinocchio</test_depend>
  <test_depend>python3-pil</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-shapely</test_depend>
  <test_depend>python3-yaml</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
