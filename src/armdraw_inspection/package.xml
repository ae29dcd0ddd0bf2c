<?xml version="1.0"?>
<package format="3">
  <name>armdraw_inspection</name>
  <version>0.1.0</version>
  <description>The real ink in a picture of the sheet, and calibration from it.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_artwork</exec_depend>
  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>armdraw_core</exec_depend>
  <exec_depend>armdraw_metrics</exec_depend>
  <exec_depend>armdraw_model</exec_depend>
  <exec_depend>armdraw_plant</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <!-- From requirements/libraries.txt, not from rosdep: scikit-image. -->

  <test_depend>python3-matplotlib</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
