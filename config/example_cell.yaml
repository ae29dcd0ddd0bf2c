# A cell: the robot, its pen, the paper and the safety limits. Copy this file and use it with
# --cell FILE. Only format_version is required, and docs/cell.md explains every key.
format_version: 1
robot: ur5
mounting: floor  # or wall, ceiling, or {rpy_rad: [ROLL, PITCH, YAW]}

# The file that ur_calibration wrote for your robot, relative to this one.
# calibration: my_robot_calibration.yaml

# `armdraw teach` measures the pen's tip and the paper's pose. They are left out here, so that
# these example figures can never pass for a real robot's. A simulation uses the values shown.
pen:
  press_depth_m: 0.0
  travel_m: 0.005
  # tip_m: [0.0, 0.0, 0.12]

paper:
  size_m: [0.297, 0.21]
  # frame: base
  # position_m: [-0.5, 0.0, 0.0]
  # rpy_rad: [0.0, 0.0, -1.5707963]

table_height_m: 0.0

safety:
  speed_cap_m_s: 0.1
  max_path_error_m: 0.005
  max_dig_m: 0.002
  keep_out:
    - name: laptop
      frame: base
      min_m: [-0.7, 0.45, 0.0]
      max_m: [-0.3, 0.8, 0.3]
