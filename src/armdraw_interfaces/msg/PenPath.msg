# The pen's timed motion in the paper frame: a cubic Hermite spline, at rest at both ends.
float64[] times           # s, increasing from 0
float64[] positions       # m; x, y, z for each time
float64[] velocities      # m/s, likewise
float64[] rotations       # rad; the pen's turn from upright as a rotation vector. May be empty.
float64[] rotation_rates  # rad/s, likewise
float64[] stroke_times    # s; the start and the end of each stroke
