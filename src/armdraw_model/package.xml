<?xml version="1.0"?>
<package format="3">
  <name>armdraw_model</name>
  <version>0.1.0</version>
  <description>Kinematics, dynamics and the drawing cell.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_description</exec_depend>
  <exec_depend>coal</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>xacro</exec_depend>

  <exec_depend>python3-scipy</exec_depend>
  <test_depend>python3-mujoco-pip</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
