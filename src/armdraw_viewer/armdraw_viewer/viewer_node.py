"""The live view: one more node on the graph, so it shows a real arm as it shows the plant."""

import math
import time

import numpy as np
from armdraw_interfaces.msg import DrawStatus
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from armdraw_core import names
from armdraw_core.reports import JobStatus, Phase, Status
from armdraw_core.supervisor import Role
from armdraw_ros import qos
from armdraw_ros.cell_source import CellSource
from armdraw_ros.node import GraphNode, run_node
from armdraw_viewer.live import HEARD, Live
from armdraw_viewer.page import FRAME, PORT, Page
from armdraw_viewer.robot import with_meshes


class Viewer(GraphNode):
    """Carries messages to and from ``live``. Callbacks store what comes, and ``tick`` shows it."""

    def __init__(self) -> None:
        super().__init__("viewer", Role.VIEWER)
        cell = CellSource(self).cell
        urdf = with_meshes(cell.urdf(), cell.urdf(meshes=True))
        self._page = Page(urdf, cell.paper_size, self.setting("port", PORT))
        self._page.stage.robot.move(dict(zip(cell.arm.joint_names, cell.arm.home, strict=True)))
        self.live = Live(self._page, self.stepper, self._call)
        self._state: JointState | None = None
        self._shown_at = -math.inf
        self._triggers = {
            name: self.create_client(Trigger, name)
            for name in (names.PAUSE, names.CONTINUE, names.STOP, names.ARM)
        }
        self.create_subscription(JointState, names.JOINT_STATES, self._store_state, qos.NEWEST)
        self.create_subscription(DrawStatus, names.DRAW_STATUS, self._store_status, qos.LATCHED)
        self.create_subscription(Float64, names.PATH_ERROR, self._store_error, qos.LATCHED)
        for topic in (names.SCENE, names.INK):
            self.create_subscription(MarkerArray, topic, self._store_markers, qos.LATCHED)
        self._page.announce()

    def _store_state(self, state: JointState) -> None:
        self._state = state

    def _store_status(self, status: DrawStatus) -> None:
        fields = {name: getattr(status, name) for name in JobStatus.__dataclass_fields__}
        fields["phase"] = Phase(status.phase)
        fields["outcome"] = Status(status.outcome) if status.outcome else None
        self.live.hear_status(JobStatus(**fields))

    def _store_error(self, error: Float64) -> None:
        self.live.worst = error.data

    def _store_markers(self, markers: MarkerArray) -> None:
        for marker in markers.markers:
            if marker.ns in HEARD:
                points = np.array([(point.x, point.y, point.z) for point in marker.points])
                self.live.hear_lines(marker.ns, points.reshape(-1, 2, 3))

    def tick(self) -> None:
        """Update the page when that is due."""
        if time.monotonic() - self._shown_at >= FRAME:
            self._shown_at = time.monotonic()
            self._show()

    def _call(self, service: str) -> None:
        def note(response: Trigger.Response) -> None:
            self.live.answer = "" if response.success else response.message

        trigger = self._triggers[service]
        if trigger.service_is_ready():
            trigger.call_async(Trigger.Request()).add_done_callback(lambda f: note(f.result()))
        else:
            self.live.answer = f"Nothing answers {trigger.srv_name}."

    def _show(self) -> None:
        with self._page.server.atomic():
            if self._state is not None:
                angles = zip(self._state.name, self._state.position, strict=False)
                self._page.stage.robot.move(dict(angles))
                self._state = None
            self.live.update()

    def close(self) -> None:
        """Show the last state, and stop serving the page."""
        self._show()
        self._page.close()


def main() -> None:
    """Run the node."""
    run_node(Viewer)


if __name__ == "__main__":
    main()
