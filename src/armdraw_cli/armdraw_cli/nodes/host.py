"""Looks after a graph that waits for other clients' goals."""

import math
import os
import time

from armdraw_interfaces.msg import DrawStatus
from std_msgs.msg import String

from armdraw_bringup.nodes.client import Death
from armdraw_bringup.roll_call import SLOW_STOP, RollCall
from armdraw_ros import names, qos
from armdraw_ros.intruders import find_intruder
from armdraw_ros.node import GraphNode

ALARMING = 5.0
"""How long the drawing server is given to end its goal on an alarm, s."""


class Host(GraphNode):
    """Says when the nodes are up, and ends when one dies or hangs, or a simulation gets company.

    Attributes:
        cause: Why it ended, unless it was asked to.
    """

    def __init__(self, death: Death, nodes: list[str], simulated: bool) -> None:
        super().__init__("armdraw_up")
        self.cause = ""
        self._death, self._awaited = death, set(nodes)
        self._roll = RollCall(nodes)
        self._simulated = simulated
        self._may_be_drawing = "drawing_server" in nodes
        self._alarmed_at = math.inf
        self.create_subscription(DrawStatus, names.DRAW_STATUS, self._hear_status, qos.LATCHED)
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self.create_timer(0.2, self._look)

    def can_exit(self) -> bool:
        # Our exit signals the nodes, and a signal that overtook the alarm would pass for a cancel.
        alarming = self.cause and self.listened < self._alarmed_at + ALARMING
        return not (alarming and self._may_be_drawing)

    def _hear_status(self, status: DrawStatus) -> None:
        self._may_be_drawing = status.phase not in (DrawStatus.IDLE, DrawStatus.REPORTING)

    def _look(self) -> None:
        present = set(self.get_node_names())
        if self._awaited and self._awaited <= present:
            domain = os.environ["ROS_DOMAIN_ID"]
            ready = f"Send goals to {names.DRAW}. " if "drawing_server" in self._awaited else ""
            print(f"Ready on ROS_DOMAIN_ID={domain}. {ready}Ctrl-C stops it.", flush=True)
            self._awaited = set()
        self.cause = self.cause or self._find_fault(present) or ""
        if self.cause:
            self.stopping = True
            self._alarmed_at = min(self._alarmed_at, self.listened)
            self._alarm.publish(String(data=self.cause))

    def _find_fault(self, present: set[str]) -> str | None:
        if death := self._death():
            return death[1]
        if not self.stopping and (hang := self._roll.hang(present, time.monotonic())):
            print(hang[1], SLOW_STOP, flush=True)
            return hang[1]
        return find_intruder(self) if self._simulated else None
