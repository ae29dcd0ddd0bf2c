"""Signs of life as /diagnostics, where ROS's own tools show them too."""

from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.duration import Duration
from rclpy.node import Node

from armdraw_core import names
from armdraw_core.process_state import Process, this_process
from armdraw_core.supervisor import Activity, Role, Sign
from armdraw_ros import qos

HARDWARE_ID = "armdraw"
LOST = "lost "
"""Before a node's name, this makes the key under which a sign says why that node is lost."""

FAREWELL = Duration(seconds=0.4)
"""How long a node that leaves waits for the others to acknowledge its last sign."""


class Diagnostics:
    """Sends a node's signs, and passes the others' to ``hear``."""

    def __init__(self, node: Node, hear: Callable[[Sign], None]) -> None:
        self._node, self._hear = node, hear
        self._publisher = node.create_publisher(DiagnosticArray, names.DIAGNOSTICS, qos.RECENT)
        node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._read, qos.RECENT)

    def send(self, sign: Sign) -> None:
        """Publish a sign."""
        values = {"role": sign.role.value, "activity": sign.activity.value}
        values["process"] = " ".join(map(str, this_process()))
        values |= {LOST + node: cause for node, cause in sign.lost.items()}
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if sign.lost else DiagnosticStatus.OK,
            name=sign.node,
            message=" ".join(sign.lost.values()) or sign.activity.value,
            hardware_id=HARDWARE_ID,
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
        if (
            sign.activity is Activity.GONE
        ):  # A reader that misses this would take the exit for a hang.
            self._publisher.wait_for_all_acked(FAREWELL)

    def _read(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == HARDWARE_ID:
                values = {each.key: each.value for each in status.values}
                role, activity = Role(values.pop("role")), Activity(values.pop("activity"))
                computer, pid, spent = values.pop("process").split()
                process = Process(computer, int(pid), float(spent))
                lost = {key.removeprefix(LOST): cause for key, cause in values.items()}
                self._hear(Sign(status.name, role, activity, lost, process))
