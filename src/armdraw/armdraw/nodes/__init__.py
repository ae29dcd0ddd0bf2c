"""What a session runs on ROS."""
