"""What every node decides alike, without ROS: waiting, supervision and the robot's state."""
