"""Looks after a graph that waits for other clients' goals."""

import os

from std_msgs.msg import String

from armdraw_bringup.nodes.client import Death
from armdraw_ros import names, qos
from armdraw_ros.intruders import find_intruder
from armdraw_ros.node import GraphNode


class Host(GraphNode):
    """Says when the nodes are up, and ends when one dies or a simulation gets company.

    Attributes:
        cause: Why it ended, unless it was asked to.
    """

    def __init__(self, death: Death, nodes: list[str], simulated: bool) -> None:
        super().__init__("armdraw_up")
        self.cause = ""
        self._death, self._awaited = death, set(nodes)
        self._simulated = simulated
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self.create_timer(0.2, self._look)

    def _look(self) -> None:
        if self._awaited and self._awaited <= set(self.get_node_names()):
            domain = os.environ["ROS_DOMAIN_ID"]
            ready = f"Send goals to {names.DRAW}. " if "drawing_server" in self._awaited else ""
            print(f"Ready on ROS_DOMAIN_ID={domain}. {ready}Ctrl-C stops it.", flush=True)
            self._awaited = set()
        death = self._death()
        intruder = find_intruder(self) if self._simulated else None
        if cause := death[1] if death else intruder:
            self.cause, self.stopping = self.cause or cause, True
            self._alarm.publish(String(data=self.cause))
