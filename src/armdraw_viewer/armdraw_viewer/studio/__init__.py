"""Choosing, checking and queueing drawings: all that the studio decides, with no ROS or page."""
