"""Draw the Batman logo.

ros2 launch draw_batman.launch.py target:=mock scheme:=resolved-rate
"""

from launch import LaunchDescription

from armdraw_bringup.nodes.launching import drawing_launch


def generate_launch_description() -> LaunchDescription:
    return drawing_launch("batman")
