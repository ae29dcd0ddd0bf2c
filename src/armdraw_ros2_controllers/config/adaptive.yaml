# Slotine and Li's adaptive law on a UR5e. Load it after ur5e.yaml.
torque_law:
  ros__parameters:
    type: armdraw_ros2_controllers/AdaptiveController
    gains:
      slope: [15.0]
      kd: [130.0, 150.0, 100.0, 8.0, 8.0, 8.0]
      link_rate: 5.0
      payload_rate: 20.0
      viscous_rate: [200.0, 200.0, 200.0, 20.0, 20.0, 20.0]
      coulomb_rate: [100.0, 100.0, 100.0, 10.0, 10.0, 10.0]
      coulomb_speed: 0.05
      max_extra_mass: 2.0
      max_friction: [3.0, 3.0, 3.0, 0.5, 0.5, 0.5]
