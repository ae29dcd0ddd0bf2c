"""The ROS-free logic that all nodes share: waiting, supervision and the robot's state."""
