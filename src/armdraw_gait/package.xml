<?xml version="1.0"?>
<package format="3">
  <name>armdraw_gait</name>
  <version>0.1.0</version>
  <description>Inverse dynamics of a walking leg.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>


  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
