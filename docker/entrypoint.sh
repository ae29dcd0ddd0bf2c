#!/bin/sh
# Run a command with ROS 2 Jazzy and armdraw sourced.
set -e
. /opt/ros/jazzy/setup.sh
. /opt/armdraw/.venv-jazzy/setup.sh
exec "$@"
