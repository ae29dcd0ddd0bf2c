# Plain PD on a UR5e, for timing only. It cancels the gravity that the robot adds, which takes more
# torque than the shipped limits allow.
torque_law:
  ros__parameters:
    limits:
      torque_nm: [150.0]
