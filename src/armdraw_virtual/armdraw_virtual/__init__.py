"""A virtual robot: the simulated arm behind a UR controller's own protocols, without ROS."""
