"""Inverse dynamics of a walking leg. No ROS."""
