"""The parts of the command line and the launch files that speak ROS."""
