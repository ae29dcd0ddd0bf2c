"""The simulated arm, which stands in for the robot's driver."""
