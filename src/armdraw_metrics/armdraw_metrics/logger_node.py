"""The metrics logger: writes run folders from /joint_states, and shows the ink as it is laid."""

import json
import math
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from armdraw_interfaces.msg import PenPath, Reference
from armdraw_interfaces.srv import FinishRun, StartRun
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from armdraw_metrics import run_folder
from armdraw_metrics.conversions import fixed_frame, ink_markers, pen_markers, scene_markers
from armdraw_metrics.display import LiveInk
from armdraw_metrics.lines import NO_LINES, Lines
from armdraw_metrics.summary import STATUSES, Summary
from armdraw_metrics.trace_writer import TraceWriter
from armdraw_model import pen_path
from armdraw_model.errors import Refusal
from armdraw_ros import names, qos
from armdraw_ros.cell_source import CellSource
from armdraw_ros.conversions import (
    in_chain_order,
    pen_path_from_message,
    seconds,
    strokes_from_messages,
)
from armdraw_ros.lockstep import LockstepReader
from armdraw_ros.node import GraphNode, SchemeMonitor, run_node
from armdraw_ros.state_monitor import StateMonitor

WRITE_PERIOD = 0.2
"""How often the trace is written and the ink is shown, s on the wall clock."""

HOLD = 1.0
"""A state waits for its reference until it is this old on both clocks, s."""

GRACE = 5.0
"""A stopping logger waits this long for /finish_run once the scheme has gone, s."""


@dataclass
class OpenRun:
    """The run that is being logged."""

    folder: Path
    folder_existed: bool
    trace: TraceWriter
    ink: LiveInk
    arrivals: deque[float] = field(default_factory=lambda: deque(maxlen=round(HOLD / WRITE_PERIOD)))
    """The newest state's time at each of the last writes."""
    failure: str = ""


class MetricsLogger(GraphNode):
    """Logs one run after another, between /start_run and /finish_run."""

    def __init__(self) -> None:
        super().__init__("metrics_logger")
        self._torque_known = self.setting("torque_known", False)
        self._publish_frames = self.setting("publish_frames", False)
        self._source = CellSource(self, self._described)
        self._joints = list(self._source.cell.arm.joint_names)
        self._lockstep = LockstepReader(self)
        self._states = StateMonitor(may_stand=self._lockstep.fast, clock=lambda: self.listened)
        self._scheme = SchemeMonitor(self, qos.EVERY)  # In order with a backlog of states.
        self._run: OpenRun | None = None
        self._newest: list[float] | None = None  # The last state: its time, then the joints.
        self._has_effort = self._offered = False
        self._written_at = self._closed_at = self._ink_due = -math.inf
        self._scheme_seen_at = self.listened
        self._shown_ink = NO_LINES
        self._ink = self.create_publisher(MarkerArray, names.INK, qos.LATCHED)
        self._scene = self.create_publisher(MarkerArray, names.SCENE, qos.LATCHED)
        self._error = self.create_publisher(Float64, names.PATH_ERROR, qos.LATCHED)
        self._show_scene(None)
        if self._publish_frames:
            self._frames = self.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
        self.create_subscription(JointState, names.JOINT_STATES, self._store_state, qos.EVERY)
        self.create_subscription(Reference, names.REFERENCE, self._store_reference, qos.EVERY)
        self.create_subscription(PenPath, names.PEN_PATH, self._show_plan, qos.LATCHED)
        self.create_service(FinishRun, names.FINISH_RUN, self._finish)

    def _described(self) -> None:
        if self._publish_frames:
            cell = self._source.cell
            frames = [
                fixed_frame("tool0", "pen_tip", cell.pen_in_tool),
                fixed_frame("base", "paper", cell.paper_in_base),
            ]
            self._frames.publish(TFMessage(transforms=frames))

    def _store_state(self, state: JointState) -> None:
        stamp = seconds(state.header.stamp)
        self._lockstep.reached(stamp)
        q = in_chain_order(state, self._joints)
        if q is None or not math.isfinite(sum(q)) or not self._states.hear(stamp):
            return
        self._newest = [stamp, *q]
        effort = in_chain_order(state, self._joints, "effort") if self._torque_known else None
        self._has_effort = effort is not None and math.isfinite(sum(effort))
        if self._run is not None and not self._run.failure:
            row = self._newest
            if self._run.trace.torque_known:
                row = row + (effort if effort and self._has_effort else [0.0] * len(q))
            self._run.trace.states.append(row)

    def _store_reference(self, batch: Reference) -> None:
        if self._run is None or self._run.failure:
            return
        compute_times = batch.compute_times or [0.0] * len(batch.times)
        try:
            self._run.trace.add_references(
                batch.times, batch.plan_times, batch.positions, batch.pen_down, compute_times
            )
        except ValueError:
            self.get_logger().warning(f"Ignoring a {names.REFERENCE} whose lengths do not match.")

    def _show_plan(self, message: PenPath) -> None:
        try:
            path = pen_path_from_message(message)
        except Refusal as refusal:
            self.get_logger().warning(f"Not showing {names.PEN_PATH}: {refusal}")
        else:
            self._show_scene(path)

    def _show_scene(self, path: pen_path.PenPath | None) -> None:
        scene = scene_markers(self._source.cell.paper_size, path)
        if self._publish_frames:
            scene.markers.extend(pen_markers(self._source.cell.pen_length))
        self._scene.publish(scene)

    def tick(self) -> None:
        """Offer /start_run once ready, and write what is due."""
        now = self.listened
        if not self._offered and self._source.described and self._newest:
            self._offered = True
            self.create_service(StartRun, names.START_RUN, self._start)
        if not self._scheme.gone or not self.stopping:
            self._scheme_seen_at = now
        if self._run and self._newest and now - self._written_at >= WRITE_PERIOD:
            self._written_at = now
            arrivals = self._run.arrivals
            waited = arrivals[0] if len(arrivals) == arrivals.maxlen else -math.inf
            arrivals.append(self._newest[0])
            silent = self._states.silence > 3 * HOLD
            self._write(self._run, math.inf if silent else min(waited, self._newest[0] - HOLD))
            if now >= self._ink_due and self._ink.get_subscription_count():
                self._show_ink(self._run.ink.lines)

    def _write(self, run: OpenRun, expired: float) -> None:
        try:
            run.ink.add(*run.trace.write(expired))
        except OSError as error:
            run.failure = f"Cannot write {run.folder / 'trace.csv'}: {error.strerror}."
            self.get_logger().error(run.failure)
        self._error.publish(Float64(data=run.ink.worst))

    def _show_ink(self, lines: Lines) -> None:
        if lines is not self._shown_ink:
            began = time.thread_time()
            self._shown_ink = lines
            self._ink.publish(ink_markers(lines))
            self._ink_due = self.listened + 10 * (time.thread_time() - began)

    def _start(self, request: StartRun.Request, response: StartRun.Response) -> StartRun.Response:
        try:
            self._run = self._open(request)
        except (Refusal, OSError) as error:
            response.message = str(error)
        else:
            response.ok, response.directory = True, str(self._run.folder)
            self._show_ink(NO_LINES)
        return response

    def _open(self, request: StartRun.Request) -> OpenRun:
        if self.stopping:
            raise Refusal("The logger is stopping. Start the graph again.")
        if self._run:
            raise Refusal(f"{self._run.folder} is still being logged. Finish that run first.")
        strokes, pens = strokes_from_messages(request.strokes)
        settings, plan = _mapping(request.settings_json), _mapping(request.plan_json)
        cell = self._source.cell
        existed = bool(request.directory) and Path(request.directory).expanduser().exists()
        folder = run_folder.new_folder(request.directory, str(settings.get("what", "")))
        run_folder.write_plan(folder, strokes, pens, settings, plan, cell)
        trace = TraceWriter(folder, cell, self._has_effort)
        return OpenRun(folder, existed, trace, LiveInk(Lines.from_strokes(strokes)))

    def _finish(
        self, request: FinishRun.Request, response: FinishRun.Response
    ) -> FinishRun.Response:
        # Messages are handled in the order of their arrival, so the run's states are all in.
        run = self._run
        if run is None:
            response.message = "No run is open."
        elif request.discard:
            self._run, self._closed_at = None, time.monotonic()
            run_folder.discard_run(run.folder, keep_folder=run.folder_existed)
            response.ok = True
        elif request.status not in STATUSES:
            response.message = f"A run's status is one of {', '.join(STATUSES)}."
        else:
            try:
                response.summary_json = json.dumps(self._close(run, request.status, request.reason))
                response.ok, response.message = not run.failure, run.failure
            except (Refusal, OSError) as error:
                response.message = f"Cannot finish {run.folder}: {error}"
        return response

    def _close(self, run: OpenRun, status: str, reason: str) -> Summary:
        self._run = None
        try:
            self._write(run, math.inf)
            self._show_ink(run.ink.lines)
            if run.failure:
                status, reason = "aborted", run.failure
            return run_folder.finish_run(run.folder, status, reason)
        finally:
            self._closed_at = time.monotonic()

    def can_exit(self) -> bool:
        """Wait for an open run to be finished, or finish it if nobody is left to."""
        run = self._run
        if run:
            if not self.count_clients(names.FINISH_RUN):
                self._close(run, "aborted", "The node that started the run has gone.")
            elif self.listened - self._scheme_seen_at > GRACE:
                self._close(run, "aborted", "The graph stopped before the run was finished.")
        # The last response needs a moment to leave.
        return self._run is None and time.monotonic() - self._closed_at > 0.2

    def close(self) -> None:
        """Keep what has been measured, whatever ended the node."""
        if self._run:
            self._run.trace.write()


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
