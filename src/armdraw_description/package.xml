<?xml version="1.0"?>
<package format="3">
  <name>armdraw_description</name>
  <version>0.1.0</version>
  <description>The arms' URDF, with a pen and a sheet of paper.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <exec_depend>xacro</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
