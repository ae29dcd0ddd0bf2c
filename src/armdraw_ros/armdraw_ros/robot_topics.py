"""Passes what the driver says of the robot to a ``RobotStatus``."""

from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool, Float64
from ur_dashboard_msgs.msg import RobotMode, SafetyMode

from armdraw_core import names
from armdraw_core.robot_status import RobotStatus
from armdraw_ros import qos


def mode_name(message: Any) -> str:
    """Name a ``RobotMode`` or a ``SafetyMode``, in lower case with spaces."""
    kind = type(message)
    constants = (name for name in dir(kind) if name.isupper())
    name = next((each for each in constants if getattr(kind, each) == message.mode), "unknown")
    return name.lower().replace("_", " ")


def watch_stops(node: Node, status: RobotStatus) -> None:
    """Subscribe to the modes and the program's state. Each is sent only when it changes."""
    for kind, topic, hear in (
        (SafetyMode, names.SAFETY_MODE, lambda mode: status.hear_safety_mode(mode_name(mode))),
        (RobotMode, names.ROBOT_MODE, lambda mode: status.hear_robot_mode(mode_name(mode))),
        (Bool, names.PROGRAM_RUNNING, lambda running: status.hear_program(running.data)),
    ):
        node.create_subscription(kind, topic, hear, qos.LATCHED_CHANGES)


def watch_scaling(node: Node, status: RobotStatus) -> None:
    """Subscribe to the speed scaling, which comes in every cycle."""

    def hear(percent: Float64) -> None:
        status.hear_scaling(percent.data)

    node.create_subscription(Float64, names.SPEED_SCALING, hear, qos.NEWEST)
