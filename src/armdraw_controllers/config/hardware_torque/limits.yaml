# Where the torque node stops a UR5e. One number, or one for each joint.
# On another UR, torque_nm is the same share of each motor's torque.
torque_nm: [60, 60, 45, 10, 10, 10]   # on top of the gravity that the robot adds
saturation_s: 0.1                     # how long a law may ask for more than that
speed_rad_s: 1.5
error_rad: 0.02                       # from the reference
lowest_rate_hz: 125                   # of the loop, whatever the gains would allow
longest_gap_s: 0.05                   # between two of its cycles
