"""Draw a shape, some text or a file. Every option of `armdraw draw` is an argument.

ros2 launch draw.launch.py what:=logo.svg size:=120
"""

from launch import LaunchDescription

from armdraw_bringup.nodes.launching import drawing_launch


def generate_launch_description() -> LaunchDescription:
    return drawing_launch()
