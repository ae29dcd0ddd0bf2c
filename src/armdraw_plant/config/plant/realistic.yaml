# These figures are assumptions, not measurements of a robot.
# A file given to --plant overrides any of these keys.

# The robot's own position loop (--controller servo).
servo_delay_cycles: 1         # driver cycles: 8 ms on a CB3, 2 ms on an e-Series
servo_lag_s: 0.03             # first-order time constant, after the delay

# The sensors, one sigma.
position_noise_rad: 5.0e-6
velocity_noise_rad_s: 1.0e-4

# The mechanism.
mass_error: 0.03              # every link is this fraction heavier than in the URDF
payload_kg: 0.0               # a point mass at tool0
coulomb_friction_nm: 1.0
viscous_friction_nms: 2.0
wrist_friction_share: 0.2     # of both frictions
origin_error_m: 0.0           # joint origins move by up to this along each axis
origin_error_rad: 0.0         # and turn by up to this about each

# The way from forward_effort_controller to the motors (e-Series).
effort_delay_cycles: 1
effort_jitter_cycles: 1       # each torque is up to this much later still

seed: 0                       # of the noise, the jitter and the origins' errors
