"""The metrics logger's node: it feeds a ``Recorder``, and shows the ink as it is laid."""

import json
import math
import time

from armdraw_interfaces.msg import PenPath, Reference
from armdraw_interfaces.srv import FinishRun, StartRun
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from armdraw_common.errors import Refusal
from armdraw_core import names, pen_path
from armdraw_core.reports import RunEnd, RunStart
from armdraw_core.supervisor import Role
from armdraw_metrics.conversions import fixed_frame, ink_markers, pen_markers, scene_markers
from armdraw_metrics.measuring.lines import NO_LINES, Flags, Lines
from armdraw_metrics.recording.display import LiveInk
from armdraw_metrics.recording.recorder import LoggerParameters, Recorder
from armdraw_metrics.storage.summary import STATUSES, Summary
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.described.arm import DescribedArm
from armdraw_model.mounting import pose_in_root
from armdraw_ros import qos
from armdraw_ros.cell_source import CellSource
from armdraw_ros.conversions import (
    in_chain_order,
    pen_path_from_message,
    references_from_message,
    seconds,
    strokes_from_messages,
)
from armdraw_ros.lockstep import LockstepReader
from armdraw_ros.node import GraphNode, run_node

GRACE = 3.0
"""A stopping logger waits this long for /finish_run once the scheme and the server have gone, s."""


class MetricsLogger(GraphNode):
    """Logs one run after another, between /start_run and /finish_run."""

    def __init__(self) -> None:
        super().__init__("metrics_logger", Role.LOGGER)
        parameters = self.read_parameters(LoggerParameters)
        self._torque_known = parameters.torque_known
        self._publish_frames = parameters.publish_frames
        self._source = CellSource(self, self._described)
        self._joints = list(self._source.cell.arm.joint_names)
        self._lockstep = LockstepReader(self)
        self._recorder = Recorder(parameters, self.stepper, self.alarm_raiser())
        self._recorder.on_ink = self._add_ink
        self._offered = False
        self._wrench, self._deaf_at = parameters.wrench, 0.0
        self._closed_at = self._ink_due = self._needed_at = -math.inf
        self._shown_ink = NO_LINES
        self._ink = self.create_publisher(MarkerArray, names.INK, qos.LATCHED)
        self._scene = self.create_publisher(MarkerArray, names.SCENE, qos.LATCHED)
        self._error = self.create_publisher(Float64, names.PATH_ERROR, qos.LATCHED)
        self._show_scene(None)
        if self._publish_frames:
            self._frames = self.create_publisher(TFMessage, "tf_static", qos.LATCHED)
        self.create_subscription(JointState, names.JOINT_STATES, self._store_state, qos.EVERY)
        self.create_subscription(JointState, names.PEN_STATES, self._store_pen, qos.EVERY)
        if topic := parameters.wrench:
            self.create_subscription(WrenchStamped, topic, self._store_force, qos.EVERY_OF_ANY)
        if self._torque_known:
            self.create_subscription(
                Float64MultiArray, names.CONTROL_EFFORT, self._store_effort, qos.EVERY
            )
        self.create_subscription(Reference, names.REFERENCE, self._store_reference, qos.EVERY)
        self.create_subscription(PenPath, names.PEN_PATH, self._show_plan, qos.LATCHED)
        self.create_service(FinishRun, names.FINISH_RUN, self._finish)

    def _described(self) -> None:
        if self._publish_frames:
            cell = self._source.cell
            flange, base, paper = "tool0", "base", cell.paper_in_base
            if (
                isinstance(arm := cell.arm, DescribedArm)
                and "pen_tip" not in self._source.description
            ):
                flange, base = arm.flange, arm.bodies[0].name  # Its driver has the file's links.
                paper = se3.inverse(arm.base_link_in_base) @ paper
            level_in_paper = se3.inverse(pose_in_root(cell.urdf(), "paper"))
            frames = [
                fixed_frame(flange, "pen_tip", cell.pen_in_tool),
                fixed_frame(base, "paper", paper),
                fixed_frame("paper", names.LEVEL_FRAME, level_in_paper),
            ]
            self._frames.publish(TFMessage(transforms=frames))

    def _store_state(self, state: JointState) -> None:
        stamp = seconds(state.header.stamp)
        self._lockstep.reached(stamp)
        if q := in_chain_order(state, self._joints):
            torque = in_chain_order(state, self._joints, "effort") if self._torque_known else None
            self._recorder.hear_state(stamp, q, torque)

    def _store_pen(self, state: JointState) -> None:
        if len(state.position) == len(state.effort) == 2:
            (depth, crush), (force, _) = state.position, state.effort
            self._recorder.hear_pen(seconds(state.header.stamp), depth, crush, force)

    def _store_force(self, reading: WrenchStamped) -> None:
        force = reading.wrench.force
        self._recorder.hear_force(seconds(reading.header.stamp), (force.x, force.y, force.z))

    def _store_effort(self, effort: Float64MultiArray) -> None:
        if len(effort.data) == 3:
            self._recorder.hear_effort(*effort.data)

    def _store_reference(self, batch: Reference) -> None:
        try:
            self._recorder.hear_references(references_from_message(batch))
        except ValueError:
            self.get_logger().warning(f"Ignoring a {names.REFERENCE} whose lengths do not match.")

    def _show_plan(self, message: PenPath) -> None:
        try:
            path = pen_path_from_message(message)
        except Refusal as refusal:
            self.get_logger().warning(f"Not showing {names.PEN_PATH}: {refusal}")
        else:
            with self.pulse.busy():
                self._show_scene(path)

    def _show_scene(self, path: pen_path.PenPath | None) -> None:
        scene = scene_markers(self._source.cell.paper_size, path)
        if self._publish_frames:
            scene.markers.extend(pen_markers(self._source.cell.pen_length))
        self._scene.publish(scene)

    def tick(self) -> None:
        """Offer /start_run once ready, and write what is due."""
        if not self._offered and self._source.described and self._hears_all():
            self._offered = True
            self.create_service(StartRun, names.START_RUN, self._start)
        if not (self.stopping and all(map(self.supervisor.gone, (Role.SCHEME, Role.SERVER)))):
            self._needed_at = self.listened
        self._recorder.tick()

    def _hears_all(self) -> bool:
        """A run's columns are fixed when it opens, so wait a little for what tells of contact."""
        if not self._recorder.hears:
            self._deaf_at = self.listened
            return False
        heard = self._recorder.witnesses
        topics = ((names.PEN_STATES, heard.sheet), (self._wrench, heard.sensor))
        due = any(topic and self.count_publishers(topic) and not came for topic, came in topics)
        return not due or self.listened - self._deaf_at > GRACE

    def _add_ink(self, tips: Array, inks: Flags) -> None:
        self._live_ink.add(tips, inks)
        self._error.publish(Float64(data=self._live_ink.worst))
        if self.listened >= self._ink_due and self._ink.get_subscription_count():
            self._show_ink(self._live_ink.lines)

    def _show_ink(self, lines: Lines) -> None:
        if lines is not self._shown_ink:
            began = time.thread_time()
            self._shown_ink = lines
            self._ink.publish(ink_markers(lines))
            self._ink_due = self.listened + 10 * (time.thread_time() - began)

    def _start(self, request: StartRun.Request, response: StartRun.Response) -> StartRun.Response:
        try:
            with self.pulse.busy():
                response.directory, response.ok = self._open(request), True
        except Refusal as refusal:
            response.message = str(refusal)
        return response

    def _open(self, request: StartRun.Request) -> str:
        if self.stopping:
            raise Refusal("The logger is stopping. Start the graph again.")
        strokes, pens = strokes_from_messages(request.strokes)
        settings, plan = _mapping(request.settings_json), _mapping(request.plan_json)
        start = RunStart(request.directory, settings, plan, strokes, pens)
        folder = self._recorder.open(start, self._source.cell)
        self._live_ink = LiveInk(Lines.from_strokes(strokes))
        self._show_ink(NO_LINES)
        return str(folder)

    def _finish(
        self, request: FinishRun.Request, response: FinishRun.Response
    ) -> FinishRun.Response:
        # Messages are handled in the order of their arrival, so the run's states are all in.
        if self._recorder.run is None:
            response.message = "No run is open."
        elif request.discard:
            self._recorder.discard()
            response.ok = True
        elif request.status not in STATUSES:
            response.message = f"A run's status is one of {', '.join(STATUSES)}."
        else:
            end = self._close(request.status, request.reason)
            response.ok, response.message = not end.failure, end.failure
            response.directory, response.summary_json = end.directory, json.dumps(end.summary)
        self._closed_at = time.monotonic()
        return response

    def _close(self, status: str, reason: str) -> RunEnd:
        with self.pulse.busy():
            end = self._recorder.close(status, reason)
            self._show_ink(self._live_ink.lines)
        return end

    def can_exit(self) -> bool:
        """Wait for an open run to be finished, or finish it if nobody is left to."""
        if self._recorder.run:
            asking = self.count_clients(self.resolve_service_name(names.FINISH_RUN))
            if self.supervisor.has_lost(Role.SERVER) or not asking:
                self._close("aborted", self.supervisor.cause or "The run's client has gone.")
            elif self.listened - self._needed_at > GRACE:
                self._close("aborted", "The graph stopped before the run was finished.")
        # The last response needs a moment to leave.
        return self._recorder.run is None and time.monotonic() - self._closed_at > 0.2

    def close(self) -> None:
        """Keep what has been measured, whatever ended the node."""
        self._recorder.abandon()


def _mapping(text: str) -> Summary:
    try:
        mapping = json.loads(text or "{}", parse_constant=lambda _: None)
    except ValueError as error:
        raise Refusal(f"A run's settings and plan must be JSON: {error}.") from error
    if not isinstance(mapping, dict):
        raise Refusal("A run's settings and plan must each be a JSON object.")
    return mapping


def main() -> None:
    """Run the node."""
    run_node(MetricsLogger)


if __name__ == "__main__":
    main()
