# The gains of the PD, PD-gravity and computed-torque controllers.
feedback_gains:
  gains:
    kp:
      type: double_array
      default_value: [100.0]
      description: Per joint, in N m/rad, or in 1/s^2 for computed torque.
    kd:
      type: double_array
      default_value: [20.0]
      description: Per joint, in N m s/rad, or in 1/s for computed torque.
