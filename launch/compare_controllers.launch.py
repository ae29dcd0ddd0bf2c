"""Run PD, PD with gravity compensation and computed torque on the 2-link arm, over the graph.

ros2 launch compare_controllers.launch.py kp:=100,80 kd:=20,16 gravity:=false fast:=true
"""

from launch import LaunchDescription

from armdraw_bringup.experiment import Experiment
from armdraw_bringup.nodes.launching import program_launch


def generate_launch_description() -> LaunchDescription:
    return program_launch("compare_controllers", Experiment)
