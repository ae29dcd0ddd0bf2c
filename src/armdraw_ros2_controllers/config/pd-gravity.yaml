# PD with gravity compensation on a UR5e. Load it after ur5e.yaml.
torque_law:
  ros__parameters:
    type: armdraw_ros2_controllers/PdGravityController
    gains:
      kp: [3000.0, 4000.0, 2500.0, 300.0, 300.0, 250.0]  # N m/rad
      kd: [150.0, 180.0, 120.0, 11.0, 11.0, 10.0]        # N m s/rad
