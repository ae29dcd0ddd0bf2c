<?xml version="1.0"?>
<package format="3">
  <name>armdraw</name>
  <version>0.1.0</version>
  <description>The Python interface: plan, simulate, sweep and draw.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_artwork</exec_depend>
  <exec_depend>armdraw_bringup</exec_depend>
  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_controllers</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_metrics</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_plant</exec_depend>
  <exec_depend>armdraw_ros</exec_depend>
  <exec_depend>armdraw_schemes</exec_depend>
  <exec_depend>armdraw_trajectories</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>

  <test_depend>armdraw_labs</test_depend>
  <test_depend>python3-pil</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
