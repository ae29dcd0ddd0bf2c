"""Go to a start pose, and draw over, down and over to a target pose.

ros2 launch place_and_draw.launch.py target_pose:=60,-40,0,0,15,45
"""

from launch import LaunchDescription

from armdraw_bringup.nodes.launching import drawing_launch


def generate_launch_description() -> LaunchDescription:
    return drawing_launch("place-and-draw")
