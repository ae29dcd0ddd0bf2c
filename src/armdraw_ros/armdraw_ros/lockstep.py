"""Back-pressure for a simulation that runs as fast as it can."""

import math

from armdraw_interfaces.msg import Lockstep

from armdraw_core import names
from armdraw_ros import qos
from armdraw_ros.node import GraphNode

WINDOW = 0.4
"""The plant runs at most this far past the slowest reader's last report, s on its clock."""


class LockstepReader:
    """Reports how far a node has read /joint_states, if its ``fast`` parameter is set.

    The plant stays within ``window`` of this node, s. A node that guards the force needs less than
    ``WINDOW``, or the pen would be crushed before it read of the touch.

    Attributes:
        held: While set, nothing is reported, so the plant stands still at ``limit``.
    """

    def __init__(self, node: GraphNode, window: float = WINDOW) -> None:
        self._window = window
        self.fast = node.setting("fast", False)
        self.held = False
        self._name = node.get_name()
        self._reported = -math.inf
        if self.fast:
            self._publisher = node.create_publisher(Lockstep, names.LOCKSTEP, qos.EVERY)

    @property
    def limit(self) -> float:
        """The time up to which the plant may run, s."""
        return self._reported + self._window

    def reached(self, time: float) -> None:
        """Let the plant run on: the joint state of ``time``, s, has been dealt with."""
        if self.fast and not self.held and time - self._reported >= self._window / 4:
            self._reported = time
            self._publisher.publish(Lockstep(node=self._name, time=self.limit - WINDOW))
