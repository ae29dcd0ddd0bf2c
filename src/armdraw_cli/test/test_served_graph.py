"""A graph that is up, used by an outside client: what its nodes carry to and from the core."""

import dataclasses
import signal
from pathlib import Path

import numpy as np
import pytest
from action_msgs.srv import CancelGoal
from armdraw_interfaces.action import FollowPenPath
from armdraw_interfaces.msg import Heartbeat, PenPath, Stroke
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState

from armdraw_bringup.graph import describe
from armdraw_bringup.processes import Processes
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from graph_checks import GraphChecks

LINE = [Stroke(x=[0.0, 0.02], y=[0.0, 0.0])]


class TestFastIk(GraphChecks):
    scheme = "ik"

    @pytest.fixture(scope="class")
    @classmethod
    def graph(cls, shared_armdraw, observer):
        command = shared_armdraw("up", "--fast")
        observer.until(lambda: "Ready" in command.output or command.ended)
        return command

    @pytest.fixture(autouse=True)
    def given(self, graph, observer, tmp_path):
        self.observer, self.folder = observer, tmp_path

    def test_every_node_shows_on_diagnostics_that_it_lives(self, observer):
        heard, beats = {}, []
        subscriptions = [
            observer.node.create_subscription(
                DiagnosticArray, "/diagnostics", lambda m: heard.update({m.status[0].name: m}), 10
            ),
            observer.node.create_subscription(Heartbeat, "/heartbeat", beats.append, 1),
        ]
        nodes = {"plant", "drawing_server", "ik_scheme", "metrics_logger", "watchdog", "armdraw_up"}
        observer.until(lambda: heard.keys() == nodes and beats)
        assert {message.status[0].message for message in heard.values()} == {"idle"}
        for subscription in subscriptions:
            observer.node.destroy_subscription(subscription)

    @pytest.mark.parametrize(
        ("goal", "cause"),
        [
            ({}, "empty"),
            ({"what": "batman", "speed_mm_s": -1.0}, "--speed"),
            ({"what": "batman", "options": "{rotat: 1}"}, "Did you mean rotate"),
            ({"strokes": [Stroke(x=[0.0, np.nan], y=[0.0, 0.0])]}, "not finite"),
        ],
    )
    def test_a_bad_goal_is_refused_and_leaves_no_run(self, observer, goal, cause):
        result = observer.draw(**goal)
        assert (result.status, result.directory) == ("refused", "")
        assert cause in result.message
        observer.until(lambda: cause in observer.status.message)
        assert (observer.status.phase, observer.status.outcome) == ("idle", "refused")

    @pytest.mark.parametrize(("end", "cause"), [(2e9, "hours"), (0.0, "increase from 0")])
    def test_a_bad_pen_path_is_refused_and_the_graph_lives_on(self, observer, end, cause):
        client = ActionClient(observer.node, FollowPenPath, "/follow_pen_path")
        observer.until(client.server_is_ready)
        path = PenPath(times=[0.0, end], positions=[0.0, 0.0, 0.02] * 2, velocities=[0.0] * 6)
        handle = observer.result_of(client.send_goal_async(FollowPenPath.Goal(path=path)))
        result = observer.outcome(handle)
        client.destroy()
        assert (result.status, cause in result.message) == ("refused", True)

    def test_it_pauses_for_a_change_of_pen_and_refuses_a_second_goal(self, observer):
        strokes = [Stroke(x=[0.0], y=[y], pen=pen) for y, pen in ((0.0, "red"), (0.01, "blue"))]
        goal = observer.send(strokes=strokes)
        observer.until(lambda: observer.status.phase == "paused")
        assert observer.status.pen == "blue"
        assert "under way" in observer.draw(what="square").message
        observer.call("/continue")
        assert observer.outcome(goal).path_error_max_mm < 0.1
        assert not observer.call("/continue").success

    def test_a_long_stroke_is_sent_in_parts_with_no_stop_even_when_slowed(self, observer):
        observer.pendant(speed_slider=0.9, joint_order="with-gripper")
        result = observer.draw(what="circle", speed_mm_s=10.0)
        observer.pendant(speed_slider=1.0)
        assert result.path_error_max_mm < 0.1
        trace = np.genfromtxt(Path(result.directory, "trace.csv"), delimiter=",", names=True)
        ink = trace[trace["plan_pen_down"] > 0][20:-20]
        speeds = np.hypot(np.diff(ink["pen_x_m"]), np.diff(ink["pen_y_m"])) / 0.008
        assert speeds == pytest.approx(0.009, rel=0.05)

    def test_a_second_simulation_needs_a_namespace_of_its_own(self, armdraw, observer):
        assert "already has" in armdraw("draw", "square").finish(2).output
        before, beside = observer.q, ("--namespace", "left", "--scheme", "jacobian-transpose")
        command = armdraw("draw", "square", "--size", 10, "--fast", *beside, "--out", "run")
        observer.until(
            lambda: observer.node.count_publishers("/left/joint_states") or command.ended
        )
        assert command.finish().summary()["path_error_mm"]["max"] < 0.1
        observer.travel(0.05)
        assert observer.q == pytest.approx(before, abs=1e-5)

    def test_another_arm_on_the_domain_ends_the_graph(self, graph, observer):
        observer.node.create_publisher(JointState, "/joint_states", 1)
        assert "Something else offers /joint_states" in graph.finish(1).output


class TestResolvedRateWithNoCommand:
    """The nodes alone, as under a lab's own launch file, with a gain typed as an integer."""

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def nodes(cls, observer, tmp_path_factory):
        settings = Settings(scheme="resolved-rate")
        nodes = [
            dataclasses.replace(node, parameters=node.parameters | {"gain": 20})
            for node in describe(resolve(settings))
        ]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(tmp_path_factory.mktemp("runs"))
            with Processes(nodes) as processes:
                yield processes
                processes.kill(["watchdog"])

    def test_pausing_by_service_and_at_the_pendant_leaves_no_gap(self, observer):
        observer.pendant(joint_order="shuffled")
        goal = observer.send(what="circle", size_mm=30.0, speed_mm_s=25.0)
        observer.until_drawing(0.1)
        observer.pendant(paused=True)
        observer.until(lambda: observer.status.phase == "stalled")
        observer.until(lambda: not observer.active_controllers())
        observer.pendant(paused=False)
        observer.until_drawing(0.3)
        assert observer.call("/pause").success
        observer.until(lambda: observer.status.phase == "paused")
        assert observer.height > 0.015
        assert observer.call("/continue").success
        result = observer.outcome(goal)
        assert (result.status, result.path_error_max_mm < 0.1) == ("done", True), result
        asked = observer.call("/resolved_rate_scheme/get_parameters", GetParameters, names=["gain"])
        assert asked.values[0].integer_value == 20

    def test_after_stop_and_a_jog_play_brings_no_controller_back(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.pendant(program_running=False)
        assert "External Control" in observer.outcome(goal).message
        observer.jog(observer.q + np.array([0, -0.05, 0, 0, 0, 0]))
        observer.pendant(program_running=True)
        assert observer.travel(1.0) < 1e-4
        assert not observer.active_controllers()

    def test_cancelling_the_schemes_goal_ends_the_drawing(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.call("/follow_pen_path/_action/cancel_goal", CancelGoal)
        assert observer.outcome(goal).status == "cancelled"

    def test_the_scheme_stops_the_arm_when_the_watchdog_hangs(self, nodes, observer):
        goal = observer.send(what="circle", speed_mm_s=5.0)
        observer.until_drawing(0.02)
        nodes.running["watchdog"].send(signal.SIGSTOP)
        result = observer.outcome(goal)
        assert (result.status, "watchdog node hangs" in result.message) == ("aborted", True)
        assert not observer.active_controllers()
        assert (observer.travel(0.2) < 1e-5, observer.height < 5e-4) == (True, True)
