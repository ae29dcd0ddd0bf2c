"""The robot's modes and program, and any alarm: reasons for which the arm must not move."""

from collections.abc import Callable
from typing import Any

from std_msgs.msg import Bool, String
from ur_dashboard_msgs.msg import RobotMode, SafetyMode

from armdraw_ros import names, qos
from armdraw_ros.node import GraphNode

START_PROGRAM = "Start the External Control program on the teach pendant."


def _mode_name(message: Any) -> str:
    kind = type(message)
    constants = (name for name in dir(kind) if name.isupper())
    name = next((each for each in constants if getattr(kind, each) == message.mode), "unknown")
    return name.lower().replace("_", " ")


class RobotStatus:
    """Calls ``on_stop`` with the cause whenever the robot stops or a node raises an alarm.

    A topic that has been silent counts as fine, as mock hardware sends none of them.
    """

    def __init__(self, node: GraphNode, on_stop: Callable[[str], None]) -> None:
        self._on_stop = on_stop
        self._stops = dict.fromkeys(("safety", "robot", "program"), "")
        node.create_subscription(SafetyMode, names.SAFETY_MODE, self._safety, qos.LATCHED)
        node.create_subscription(RobotMode, names.ROBOT_MODE, self._robot, qos.LATCHED)
        node.create_subscription(Bool, names.PROGRAM_RUNNING, self._program, qos.LATCHED)
        node.create_subscription(String, names.ALARM, self._alarm, qos.EVERY)

    @property
    def stop(self) -> str:
        """Why the robot cannot move now, with what to do; empty if it can."""
        return next(filter(None, self._stops.values()), "")

    def _note(self, source: str, fine: bool, cause: str) -> None:
        self._stops[source] = "" if fine else cause
        if not fine:
            self._on_stop(self.stop)

    def _alarm(self, message: String) -> None:
        self._on_stop(message.data)

    def _safety(self, message: SafetyMode) -> None:
        cause = f"The robot is in {_mode_name(message)}. Clear it on the teach pendant."
        self._note("safety", message.mode in (SafetyMode.NORMAL, SafetyMode.REDUCED), cause)

    def _robot(self, message: RobotMode) -> None:
        cause = f"The robot's mode is {_mode_name(message)}. Power it on and release its brakes."
        self._note("robot", message.mode == RobotMode.RUNNING, cause)

    def _program(self, message: Bool) -> None:
        self._note("program", message.data, f"The robot's program has stopped. {START_PROGRAM}")
