"""The watchdog's node."""

import json

from armdraw_core.supervisor import Role
from armdraw_ros.intruders import find_intruder
from armdraw_ros.node import GraphNode, run_node
from armdraw_ros.robot_topics import watch_stops
from armdraw_schemes.nodes.manager_link import ManagerLink
from armdraw_schemes.parameters import WatchdogParameters
from armdraw_schemes.watchdog import Watchdog


class WatchdogNode(GraphNode):
    """In a simulation it also raises the alarm when a second arm appears."""

    def __init__(self) -> None:
        super().__init__("watchdog", Role.WATCHDOG)
        parameters = self.read_parameters(WatchdogParameters)
        joints = json.loads(parameters.joints)
        manager = ManagerLink(self, joints, parameters.trajectory_controller)
        self._raise_alarm = self.alarm_raiser()
        self._watchdog = Watchdog(manager, self.supervisor, self.stepper, self._alarm)
        self.on_alarm(self._watchdog.halt)
        watch_stops(self, self._watchdog.status)
        if not parameters.target.may_be_physical:
            self.create_timer(0.1, self._look_for_intruder)

    def tick(self) -> None:
        self._watchdog.tick()

    def _alarm(self, cause: str) -> None:
        self._raise_alarm(cause)
        self.get_logger().error(cause)

    def _look_for_intruder(self) -> None:
        if intruder := find_intruder(self):
            self._raise_alarm(intruder)


def main() -> None:
    """Run the node."""
    run_node(WatchdogNode)


if __name__ == "__main__":
    main()
