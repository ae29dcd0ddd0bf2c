# What all four controllers take. A list "per joint" has one number for all, or one for each.
# A change acts from the next activation on; one of joints, model or robot, from the next
# configuration.
controller:
  joints:
    type: string_array
    default_value: []
    description: The joints to command by effort, from the base outward.
    validation: {unique<>: null}
  model:
    rotor_inertia:
      type: double_array
      default_value: [0.0]
      description: What each motor adds to its joint's inertia, kg m^2, per joint.
    gravity:
      type: double_array
      default_value: [0.0, 0.0, -9.81]
      description: The acceleration of gravity in the frame of the description's root, m/s^2.
      validation: {fixed_size<>: 3}
  robot:
    adds_gravity:
      type: bool
      default_value: false
      description: The robot carries its own weight, as a UR does, so commands leave that out.
    speed_scaling_interface:
      type: string
      default_value: ""
      description: The state interface that slows the trajectory controller in front, if any.
    program_running_interface:
      type: string
      default_value: ""
      description: A state interface that is 0 while the robot's program is stopped. Name one only
        if the robot holds itself when no controller is active.
  limits:
    torque_nm:
      type: double_array
      default_value: []
      description: Where the torque on top of gravity is clipped, per joint. Required.
    saturation_s:
      type: double
      default_value: 0.1
      description: How long the law may ask for more than that.
      validation: {gt_eq<>: 0.0}
    speed_rad_s:
      type: double_array
      default_value: [1.5]
      description: The highest measured speed, per joint.
    error_rad:
      type: double_array
      default_value: [0.02]
      description: The largest distance from the reference, per joint.
    reference_timeout_s:
      type: double
      default_value: 0.02
      description: How long the last reference stands in for one that does not come.
      validation: {gt_eq<>: 0.0}
  hold_bandwidth:
    type: double
    default_value: 25.0
    description: Braking and holding are critically damped computed torque of this frequency, rad/s.
    validation: {gt<>: 0.0}
  state_publish_rate:
    type: double
    default_value: 100.0
    description: The most messages a second on ~/controller_state.
    validation: {gt<>: 0.0}
