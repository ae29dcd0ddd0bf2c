"""Tells the graph why it must stop, for a launch in which a process has died."""

from std_msgs.msg import String

from armdraw_ros import names, qos
from armdraw_ros.node import GraphNode, run_node


class Alarm(GraphNode):
    """Repeats its ``cause`` parameter on /alarm for long enough to be discovered, then exits."""

    def __init__(self) -> None:
        super().__init__("alarm")
        self._cause = String(data=self.setting("cause", ""))
        self._publisher = self.create_publisher(String, names.ALARM, qos.EVERY)
        self.create_timer(1.5, self._finish)

    def tick(self) -> None:
        self._publisher.publish(self._cause)

    def _finish(self) -> None:
        self.stopping = True


if __name__ == "__main__":
    run_node(Alarm)
