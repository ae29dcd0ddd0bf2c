# The arm is exactly its URDF: no lag, noise, friction or model error.
servo_delay_cycles: 0
servo_lag_s: 0.0
position_noise_rad: 0.0
velocity_noise_rad_s: 0.0
mass_error: 0.0
coulomb_friction_nm: 0.0
viscous_friction_nms: 0.0
effort_delay_cycles: 0
effort_jitter_cycles: 0
