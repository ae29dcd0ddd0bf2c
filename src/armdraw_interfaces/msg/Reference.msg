# Where the plan wanted the arm at the times of some joint states.
float64[] times       # s on the robot's clock: the stamps of those joint states
float64[] plan_times  # s along the pen path; negative on the way to it
float64[] positions   # rad; one value a joint, in chain order, for each time
bool[] pen_down       # for each time
float64[] compute_times  # s that the scheme spent computing, for each time
