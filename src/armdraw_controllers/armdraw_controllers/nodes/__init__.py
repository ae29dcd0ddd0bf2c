"""The ROS shells of this package."""
