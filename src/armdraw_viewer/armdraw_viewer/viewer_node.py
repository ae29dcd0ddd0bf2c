"""The live view: one more node on the graph, so it shows a real arm as it shows the plant."""

import math
import queue
import time

import numpy as np
from armdraw_interfaces.msg import DrawStatus
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from armdraw_core.supervisor import Role
from armdraw_ros import names, qos
from armdraw_ros.cell_source import CellSource
from armdraw_ros.node import GraphNode, run_node
from armdraw_viewer.stage import LAYERS, PORT, Stage

FRAME = 1 / 30
"""The least time between two updates of the page, s."""

MOVING = (DrawStatus.APPROACHING, DrawStatus.DRAWING, DrawStatus.STALLED)
BUTTONS = {
    "Pause": (names.PAUSE, MOVING),
    "Continue": (names.CONTINUE, (DrawStatus.PAUSED,)),
    "Stop": (names.STOP, (*MOVING, DrawStatus.PAUSED, DrawStatus.PLANNING, DrawStatus.UNARMED)),
}
"""Each button's service, and the phases in which it can be pressed."""


class Viewer(GraphNode):
    """Serves the page. Callbacks store what comes, and ``tick`` shows it."""

    def __init__(self) -> None:
        super().__init__("viewer", Role.VIEWER)
        cell = CellSource(self).cell
        self._stage = Stage(cell.urdf(), cell.paper_size, self.setting("port", PORT))
        self._stage.robot.move(dict(zip(cell.arm.joint_names, cell.arm.home, strict=True)))
        self._state: JointState | None = None
        self._status = DrawStatus(phase=DrawStatus.IDLE)
        self._worst = 0.0
        self._answer = ""
        self._shown_at = -math.inf
        # Buttons are pressed on viser's threads, and served on ours.
        self._pressed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._buttons, self._triggers = {}, {}
        for label, (service, _) in BUTTONS.items():
            self._triggers[label] = self.create_client(Trigger, service)
            self._buttons[label] = button = self._stage.server.gui.add_button(
                label, disabled=True, color="red" if label == "Stop" else None
            )
            button.on_click(lambda event: self._pressed.put(event.target.label))
        self.create_subscription(JointState, names.JOINT_STATES, self._store_state, qos.NEWEST)
        self.create_subscription(DrawStatus, names.DRAW_STATUS, self._store_status, qos.LATCHED)
        self.create_subscription(Float64, names.PATH_ERROR, self._store_error, qos.LATCHED)
        for topic in (names.SCENE, names.INK):
            self.create_subscription(MarkerArray, topic, self._show_markers, qos.LATCHED)
        self._stage.announce()

    def _store_state(self, state: JointState) -> None:
        self._state = state

    def _store_status(self, status: DrawStatus) -> None:
        if status.phase != self._status.phase:
            self._answer = ""
        self._status = status

    def _store_error(self, error: Float64) -> None:
        self._worst = error.data

    def _show_markers(self, markers: MarkerArray) -> None:
        for marker in markers.markers:
            if marker.ns in LAYERS:
                points = np.array([(point.x, point.y, point.z) for point in marker.points])
                self._stage.show_lines(marker.ns, points.reshape(-1, 2, 3))

    def tick(self) -> None:
        """Pass on the buttons that were pressed, and update the page."""
        while not self._pressed.empty():
            self._press(self._pressed.get())
        if time.monotonic() - self._shown_at >= FRAME:
            self._shown_at = time.monotonic()
            self._show()

    def _press(self, label: str) -> None:
        def note(response: Trigger.Response) -> None:
            self._answer = "" if response.success else response.message

        trigger = self._triggers[label]
        if trigger.service_is_ready():
            trigger.call_async(Trigger.Request()).add_done_callback(lambda f: note(f.result()))
        else:
            self._answer = f"Nothing answers {trigger.srv_name}."

    def _show(self) -> None:
        status = self._status
        with self._stage.server.atomic():
            if self._state is not None:
                angles = zip(self._state.name, self._state.position, strict=False)
                self._stage.robot.move(dict(angles))
                self._state = None
            self._stage.show_status(
                status.phase.capitalize(),
                status.progress,
                f"Stroke {status.stroke} of {status.strokes}, {status.progress:.0%}"
                if status.strokes
                else "",
                f"Largest error: {1e3 * self._worst:.3f} mm" if self._worst else "",
                status.message,
                self._answer,
            )
            for label, (_, phases) in BUTTONS.items():
                self._buttons[label].disabled = status.phase not in phases

    def close(self) -> None:
        """Show the last state, and stop serving the page."""
        self._show()
        self._stage.close()


def main() -> None:
    """Run the node."""
    run_node(Viewer)


if __name__ == "__main__":
    main()
