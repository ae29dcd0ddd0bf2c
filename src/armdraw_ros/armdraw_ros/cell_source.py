"""A node's cell: from its parameters, with the geometry that the robot itself describes."""

from collections.abc import Callable

from std_msgs.msg import String

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.parameters import CellOptions
from armdraw_ros import qos
from armdraw_ros.node import GraphNode


class CellSource:
    """Holds ``cell``, which is ``described`` once /robot_description has come."""

    def __init__(self, node: GraphNode, on_described: Callable[[], None] = lambda: None) -> None:
        self.cell = self._configured = node.read_parameters(CellOptions).load_cell()
        self.description = ""
        self._node = node
        self._on_described = on_described
        node.create_subscription(String, names.ROBOT_DESCRIPTION, self._describe, qos.LATCHED)

    @property
    def described(self) -> bool:
        """Whether ``cell`` has the robot's own geometry yet."""
        return bool(self.description)

    def _describe(self, description: String) -> None:
        try:
            self.cell = self._configured.with_description(description.data)
        except Refusal as refusal:
            self._node.failure = refusal
            return
        self.description = description.data
        self._on_described()
