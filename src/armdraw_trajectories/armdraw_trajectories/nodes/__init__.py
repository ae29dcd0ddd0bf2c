"""The parts of the drawing server that speak ROS."""
