<?xml version="1.0"?>
<package format="3">
  <name>armdraw_viewer</name>
  <version>0.1.0</version>
  <description>The live view, the studio and the replay, in a browser.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_artwork</exec_depend>
  <exec_depend>armdraw_bringup</exec_depend>
  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_inspection</exec_depend>
  <exec_depend>armdraw_interfaces</exec_depend>
  <exec_depend>armdraw_metrics</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_ros</exec_depend>
  <exec_depend>armdraw_trajectories</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <!-- From requirements/libraries.txt, not from rosdep: viser, websockets, trimesh, pycollada. -->

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
