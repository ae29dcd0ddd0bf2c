<?xml version="1.0"?>
<package format="3">
  <name>armdraw_artwork</name>
  <version>0.1.0</version>
  <description>From shapes, words, files and pictures to ordered strokes on a sheet.</description>
  <maintainer email="maintainers@users.noreply.armdraw.example">Armdraw maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>armdraw_common</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <!-- From requirements/libraries.txt, not from rosdep: HersheyFonts, cssselect2, ezdxf,
       OpenCV, pi-heif, scikit-image, tinycss2, uharfbuzz. -->

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
