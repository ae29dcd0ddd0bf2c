"""The logger in its own process, with the test as the rest of the graph."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

pytest.importorskip("rclpy")

from armdraw_interfaces.srv import FinishRun, StartRun
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from armdraw_core import names
from armdraw_core.supervisor import Activity, Role, Sign
from armdraw_metrics.storage.run import load_run
from armdraw_ros import qos
from armdraw_ros.conversions import strokes_to_messages, to_time
from armdraw_ros.diagnostics import Diagnostics

LINE = np.array([[0, 0], [0.04, 0]])

LOGGER = "from armdraw_metrics.logger_node import main; main()"

STALLING_LOGGER = f"""
import signal, time
from armdraw_metrics.recording.display import LiveInk

add, clock = LiveInk.add, time.monotonic

def take_a_minute_and_be_asked_to_stop(self, tip, ink):
    if ink.any():
        time.monotonic = lambda: clock() + 60
        signal.raise_signal(signal.SIGTERM)
    add(self, tip, ink)

LiveInk.add = take_a_minute_and_be_asked_to_stop
{LOGGER}
"""


class Graph:
    def __init__(self, node, cell, logger):
        self.node, self.cell, self.logger = node, cell, logger
        self.states = self.node.create_publisher(JointState, names.JOINT_STATES, qos.EVERY)
        description = self.node.create_publisher(String, names.ROBOT_DESCRIPTION, qos.LATCHED)
        description.publish(String(data=cell.urdf()))
        self.start = self.node.create_client(StartRun, names.START_RUN)
        self.finish = self.node.create_client(FinishRun, names.FINISH_RUN)
        self.wait(lambda: self.send(0, cell.arm.home) or self.start.service_is_ready())
        self.wait(self.finish.service_is_ready)

    def wait(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            assert self.logger.poll() is None
            self.node.executor.spin_once(timeout_sec=0.05)

    def call(self, client, **fields):
        future = client.call_async(client.srv_type.Request(**fields))
        self.wait(future.done)
        return future.result()

    def latched(self, kind, topic, condition=bool):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos.LATCHED)
        self.wait(lambda: heard and condition(heard[-1]))
        return heard[-1]

    def send(self, stamp, q):
        joints = ["gripper", *self.cell.arm.joint_names[::-1]]
        state = JointState(name=joints, position=[9.0, *q[::-1].tolist()], effort=[1.0] * 7)
        state.header.stamp = to_time(stamp)
        self.states.publish(state)

    def open(self, folder):
        strokes = strokes_to_messages([LINE], ["red"])
        return self.call(self.start, directory=str(folder), strokes=strokes)

    def draw(self, first_stamp, count):
        """Send states whose tip runs 0.2 mm beside the line."""
        tips = np.linspace((0, 2e-4, 0), (0.04, 2e-4, 0), count)
        joints = self.cell.joints_for(self.cell.upright_poses(tips), self.cell.arm.home)
        for number, q in enumerate(joints):
            self.send(first_stamp + 0.008 * number, q)


@pytest.fixture
def graph(request, ros_node, cell):
    program = getattr(request, "param", LOGGER)
    command = [sys.executable, "-c", program, "--ros-args", "-p", "publish_frames:=true"]
    with subprocess.Popen(command) as logger:
        try:
            yield Graph(ros_node, cell, logger)
        finally:
            logger.kill()


def test_runs_are_logged_one_after_another(graph, tmp_path):
    assert graph.open(tmp_path / "unused").ok
    assert "still being logged" in graph.open(tmp_path / "second").message
    assert graph.call(graph.finish, discard=True).ok
    assert not list(tmp_path.iterdir())

    assert graph.open(tmp_path / "run").ok
    graph.draw(10, 101)
    # The states stop, as when the robot is lost: the last ones are written all the same.
    graph.wait(lambda: load_run(tmp_path / "run").trace["pen_down"].sum() == 101)
    summary = json.loads(graph.call(graph.finish, status="cancelled").summary_json)
    assert summary["status"] == "cancelled"
    assert summary["path_error_mm"]["max"] == pytest.approx(0.2, abs=1e-4)
    assert summary["J_tau"] is None
    run = load_run(tmp_path / "run")
    assert (run.trace["pen_down"].sum(), run.pens) == (101, ["red"])
    assert "holds a run" in graph.open(tmp_path / "run").message

    ink = graph.latched(MarkerArray, names.INK).markers[0]
    assert ink.header.frame_id == "paper"
    assert [ink.points[0].x, ink.points[-1].x] == pytest.approx([0, 0.04], abs=1e-6)
    assert graph.latched(Float64, names.PATH_ERROR).data == pytest.approx(2e-4, abs=1e-7)
    frames = graph.latched(TFMessage, "/tf_static").transforms
    assert [frame.child_frame_id for frame in frames] == ["pen_tip", "paper", "level"]
    assert frames[1].transform.translation.x == graph.cell.paper_in_base[0, 3]


def test_the_trace_grows_and_an_abandoned_run_is_finished_as_aborted(graph, tmp_path):
    assert graph.open(tmp_path).ok
    graph.draw(10, 300)
    graph.wait(lambda: load_run(tmp_path).trace["pen_down"].sum() >= 150)
    graph.node.destroy_client(graph.finish)
    graph.logger.send_signal(signal.SIGINT)
    assert graph.logger.wait(120) == 0
    summary = load_run(tmp_path).summary
    assert summary["status"] == "aborted"
    assert summary["draw_time_s"] == pytest.approx(299 * 0.008)
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("graph", [STALLING_LOGGER], ids=["stalling"], indirect=True)
def test_a_logger_does_not_take_its_own_stall_for_the_graphs_end(graph, tmp_path):
    heard = []
    signs = Diagnostics(graph.node, heard.append)
    graph.node.create_timer(
        0.1, lambda: signs.send(Sign("scheme", Role.SCHEME, Activity.MOVING, {}))
    )
    graph.wait(lambda: any(sign.role is Role.LOGGER for sign in heard))
    assert graph.open(tmp_path).ok
    graph.draw(10, 101)
    graph.latched(Float64, names.PATH_ERROR, lambda error: error.data > 0)
    graph.finish.call_async(FinishRun.Request(status="cancelled"))
    assert graph.logger.wait(120) == 0
    assert load_run(tmp_path).summary["status"] == "cancelled"
