torque_law:
  ros__parameters:
    joints: [hinge]
    robot:
      speed_scaling_interface: speed_scaling/speed_scaling_factor
      program_running_interface: gpio/program_running
    limits:
      torque_nm: [20.0]
      error_rad: [0.05]
    gains:
      kp: [900.0]
      kd: [60.0]

torque_trajectory_controller:
  ros__parameters:
    joints: [hinge]
    command_joints: [torque_law/hinge]
    command_interfaces: [position, velocity, acceleration]
    state_interfaces: [position, velocity]
    speed_scaling:
      state_interface: speed_scaling/speed_scaling_factor
