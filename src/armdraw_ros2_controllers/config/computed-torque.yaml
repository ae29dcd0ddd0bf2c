# Computed torque on a UR5e. Load it after ur5e.yaml.
torque_law:
  ros__parameters:
    type: armdraw_ros2_controllers/ComputedTorqueController
    gains:
      kp: [1200.0]  # 1/s^2
      kd: [55.0]    # 1/s
