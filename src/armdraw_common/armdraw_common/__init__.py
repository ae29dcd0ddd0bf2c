"""What any package of armdraw needs: errors, progress, plugins, users' files. No robots, no ROS."""
