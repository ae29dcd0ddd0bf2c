"""The ways in which a checked plan becomes the arm's commands."""
