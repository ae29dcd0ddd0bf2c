"""Draw a square.

ros2 launch draw_square.launch.py robot:=planar2 controller:=computed-torque timing:=quintic
"""

from launch import LaunchDescription

from armdraw_bringup.nodes.launching import drawing_launch


def generate_launch_description() -> LaunchDescription:
    return drawing_launch("square")
