# How far a node has read /joint_states. A fast simulation waits for its slowest reader.
string node
float64 time  # s on the robot's clock
