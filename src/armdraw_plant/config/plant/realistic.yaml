# These figures are assumptions, not measurements of a robot.
# A file given to --plant overrides any of these keys.

# The robot's own position loop (--controller servo).
servo_delay_cycles: 1         # driver cycles: 8 ms on a CB3, 2 ms on an e-Series
servo_lag_s: 0.03             # first-order time constant, after the delay
# servo_resonance_hz: 7       # a second-order mode after the lag, also where the robot plays
# servo_damping: 0.35         # that mode's damping ratio

# The sensors, one sigma.
position_noise_rad: 5.0e-6
velocity_noise_rad_s: 1.0e-4

# The mechanism.
mass_error: 0.03              # every link is this fraction heavier than in the URDF
payload_kg: 0.0               # a point mass at tool0
coulomb_friction_nm: null     # null is 1 N m, or for an arm from a file 1 for each 4 kg m² moved
viscous_friction_nms: null    # null is twice as much, in N m s/rad
wrist_friction_share: 0.2     # of both frictions, from the fourth joint on
origin_error_m: 0.0           # joint origins move by up to this along each axis
origin_error_rad: 0.0         # and turn by up to this about each
origin_errors_hidden: false   # true keeps those errors out of /robot_description

# Where the pen and the paper truly are. What is left out is where the cell says.
# pen_tip_m: [0, 0, 0.12]            # in tool0
# paper_position_m: [-0.5, 0, 0]     # in base
# paper_rpy_rad: [0, 0, -1.5708]

# The way from forward_effort_controller to the motors (e-Series).
effort_delay_cycles: 1
effort_jitter_cycles: 1       # each torque is up to this much later still

# The sheet and the pen. With neither surface nor pen_stiffness_n_m, the sheet does not push back.
# surface: sheet.csv          # x_mm,y_mm,z_mm on a grid in the paper frame, relative to this file
# pen_stiffness_n_m: 1000     # of the pen's spring
pen_travel_m: 0.005           # then the spring meets its hard end
pen_drag: 0.2                 # the force against sliding, as a share of the pressing force

# The wrist's force sensor (e-Series), or an outside one, on each axis.
force_noise_n: 0.2            # one sigma
force_bias_n: 2.0
force_drift_n_s: 0.013        # 4 N in five minutes, as users of real ones report
force_offset_n: 0.5           # left by a contact of 10 N, and less by a lighter one; it fades
force_spike_n: 0.0            # two readings are off by this much, about every 0.7 s
force_gain: 1.0               # 0 is a dead sensor, and -1 one of the opposite sign
# force_rate_hz: 25           # default: a reading in every cycle
tcp_rpy_rad: [0.0, 0.0, 0.0]  # the pendant's TCP in tool0. The arm's own sensor has its axes.

seed: 0                       # of the noise, the jitter and the origins' errors
