"""The parts of the plant node that speak ROS."""
