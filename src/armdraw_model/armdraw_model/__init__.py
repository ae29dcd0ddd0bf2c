"""Kinematics, dynamics and the cell: the robot, its pen and the paper. No ROS."""
