"""The whole graph in one process, with no ROS, on a counted clock."""
