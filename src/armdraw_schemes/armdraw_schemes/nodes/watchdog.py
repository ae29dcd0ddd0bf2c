"""The watchdog: stops the controllers when the robot stops or the commanding node dies.

Left alone, the driver would resume a frozen goal, or hold a stale target, once a stop is cleared.
And it would repeat a dead torque node's last torque for ever.
"""

import math
import time

from armdraw_interfaces.msg import Heartbeat
from std_msgs.msg import Float64MultiArray, String

from armdraw_controllers.nodes.torque_names import TORQUE_HEARTBEAT
from armdraw_ros import names, qos
from armdraw_ros.intruders import find_intruder
from armdraw_ros.node import GraphNode, SchemeMonitor, patience, run_node
from armdraw_schemes.nodes.controllers import Controllers
from armdraw_schemes.nodes.robot_status import RobotStatus

TORQUE_PATIENCE = 0.1
SIMULATED_TORQUE_PATIENCE = 1.2
"""How long the torque node may be silent while it commands the arm, s."""


class Watchdog(GraphNode):
    """Acts only while armdraw moves the arm, so it leaves other users' goals alone."""

    def __init__(self) -> None:
        super().__init__("watchdog")
        self._simulated = self.setting("target", "robot") != "robot"
        self._patience = patience(self)
        self._controllers = Controllers(self)
        self._scheme = SchemeMonitor(self)
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self._watching = False
        self._halts = 0
        self._torque_due = math.inf
        effort = names.commands_topic(names.FORWARD_EFFORT_CONTROLLER)
        self._efforts = self.create_publisher(Float64MultiArray, effort, qos.NEWEST)
        self.create_subscription(Heartbeat, TORQUE_HEARTBEAT, self._hear_torque_node, qos.NEWEST)
        RobotStatus(self, lambda _: self._halt())
        self.create_timer(0.1, self._look_for_intruder)

    def tick(self) -> None:
        if self._watching and time.monotonic() > self._torque_due:
            self._halt()
            self._alarm.publish(String(data="The torque node died or hangs."))
        state, silent = self._scheme.last.state, self._scheme.silence > self._patience
        if self._watching and (silent or state == Heartbeat.GONE):
            self._halt()
            self._alarm.publish(String(data="The node that commands the arm died or hangs."))
        self._watching = state == Heartbeat.MOVING and not silent

    def can_exit(self) -> bool:
        return not self._watching and not self._halts

    def _hear_torque_node(self, heartbeat: Heartbeat) -> None:
        if heartbeat.state == Heartbeat.MOVING:
            wait = SIMULATED_TORQUE_PATIENCE if self._simulated else TORQUE_PATIENCE
            self._torque_due = time.monotonic() + wait
        elif heartbeat.state == Heartbeat.IDLE:
            self._torque_due = math.inf

    def _look_for_intruder(self) -> None:
        if self._simulated and (intruder := find_intruder(self)):
            self._alarm.publish(String(data=intruder))

    def _halt(self) -> None:
        if self._watching:
            if self._torque_due < math.inf:
                self._torque_due = math.inf
                self._efforts.publish(Float64MultiArray(data=[0.0] * 6))  # Acts before any switch.
            self._controllers.cancel_goals()
            self._halts += 1
            self.start(self._hand_back())

    async def _hand_back(self) -> None:
        await self._controllers.hand_back()
        self._halts -= 1


def main() -> None:
    """Run the node."""
    run_node(Watchdog)


if __name__ == "__main__":
    main()
