<?xml version="1.0"?>
<package format="3">
  <name>armdraw_common</name>
  <version>0.1.0</version>
  <description>What any package of armdraw needs: errors, progress, plugins and users' files.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-bs4</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <!-- From requirements/libraries.txt, not from rosdep: cloudpickle. -->

  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
