"""A graph that is up, used by an outside client, and what goes wrong for UR users on it."""

import signal
from pathlib import Path

import numpy as np
import pytest
from action_msgs.srv import CancelGoal
from armdraw_interfaces.msg import Stroke
from sensor_msgs.msg import JointState

TRAJECTORY = {"scaled_joint_trajectory_controller"}
LINE = [Stroke(x=[0.0, 0.02], y=[0.0, 0.0])]


def trace_of(result):
    return np.genfromtxt(Path(result.directory, "trace.csv"), delimiter=",", names=True)


class Served:
    """What holds under every scheme."""

    options = ()

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def graph(cls, shared_armdraw, observer):
        command = shared_armdraw("up", *cls.options)
        observer.until(lambda: "Ready" in command.output)
        yield command
        command.process.send_signal(signal.SIGINT)
        command.finish(130)

    @pytest.fixture(autouse=True)
    def ready_robot(self, graph, observer):
        """Undo what a test that failed may have left on the pendant."""
        observer.pendant(speed_slider=1.0, protective_stop=False)
        if not observer.active_controllers():
            observer.pendant(program_running=True)

    def test_pausing_lifts_the_pen_and_continuing_leaves_no_gap(self, observer):
        goal = observer.send(what="circle", size_mm=40.0)
        observer.until_drawing()
        assert observer.call("/pause").success
        observer.until(lambda: observer.status.phase == "paused")
        assert observer.height > 0.015
        assert observer.travel(0.2) < 1e-5
        assert observer.call("/continue").success
        result = observer.outcome(goal)
        assert result.status == "done"
        assert result.path_error_max_mm < 0.1
        assert observer.active_controllers() == TRAJECTORY

    def test_turning_the_slider_in_mid_stroke_leaves_the_ink(self, observer):
        goal = observer.send(what="circle", size_mm=20.0)
        observer.until_drawing(0.05)
        for slider in (0.02, 0.3, 1.0):
            observer.pendant(speed_slider=slider)
            observer.travel(0.5)
        result = observer.outcome(goal)
        assert result.status == "done", result.message
        assert result.path_error_max_mm < 0.1
        assert result.draw_time_s > np.pi * 20 / 50 + 0.5 * 0.98 + 0.5 * 0.7

    def test_zero_scaling_stalls_without_progress_and_a_cancel_is_honoured(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing()
        observer.pendant(speed_slider=0.0)
        observer.until(lambda: observer.status.phase == "stalled")
        observer.travel(0.3)
        progress = observer.status.progress
        assert observer.travel() < 1e-5
        assert observer.status.progress == pytest.approx(progress, abs=1e-3)
        goal.cancel_goal_async()
        assert observer.outcome(goal).status == "cancelled"
        observer.pendant(speed_slider=1.0)
        assert observer.travel() < 1e-5

    def test_a_jog_while_the_robot_is_paused_aborts(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.pendant(speed_slider=0.0)
        observer.travel(0.7)
        observer.pendant(jog=",".join(map(str, observer.q + np.array([0, 0, 0, 0, 0, 0.01]))))
        assert "moved while the robot was paused" in observer.outcome(goal).message
        observer.pendant(speed_slider=1.0)

    def test_the_arm_does_not_leap_when_a_stop_is_cleared(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing()
        observer.pendant(protective_stop=True)
        result = observer.outcome(goal)
        assert result.status == "aborted"
        assert "protective stop" in result.message
        displaced = observer.q + np.array([0.1, 0, 0, 0, 0, 0])
        observer.jog(displaced)
        observer.pendant(protective_stop=False)
        assert observer.travel(1.0) < 1e-4
        trace = trace_of(observer.draw(strokes=LINE))
        assert trace["shoulder_pan_joint"][0] == pytest.approx(displaced[0], abs=1e-4)
        on_paper = trace[: np.argmin(trace["pen_down"])]
        assert len(on_paper) and np.ptp(on_paper["pen_x_m"]) < 1e-4


class TestIk(Served):
    @pytest.mark.parametrize(
        ("goal", "cause"),
        [
            ({}, "empty"),
            ({"what": "batman", "speed_mm_s": -1.0}, "--speed"),
            ({"what": "batman", "options": "{rotat: 1}"}, "Did you mean rotate"),
            ({"strokes": [Stroke(x=[0.0, np.nan], y=[0.0, 0.0])]}, "not finite"),
            ({"strokes": [Stroke(x=[0.0, 0.2], y=[0.0, 0.0])], "as_given": True}, "beside"),
        ],
    )
    def test_a_bad_goal_is_refused_and_leaves_no_run(self, observer, goal, cause):
        result = observer.draw(**goal)
        assert (result.status, result.directory) == ("refused", "")
        assert cause in result.message

    def test_it_pauses_for_a_change_of_pen_and_refuses_a_second_goal(self, observer):
        strokes = [Stroke(x=[0.0], y=[y], pen=pen) for y, pen in ((0.0, "red"), (0.01, "blue"))]
        goal = observer.send(strokes=strokes)
        observer.until(lambda: observer.status.phase == "paused")
        assert "blue" in observer.status.message
        assert observer.height > 0.015
        assert "under way" in observer.draw(what="square").message
        observer.call("/continue")
        assert observer.outcome(goal).path_error_max_mm < 0.1

    @pytest.mark.parametrize("with_result", [True, False])
    def test_a_stopped_program_is_named_whether_or_not_the_goal_ends(self, observer, with_result):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.pendant(stop_aborts_goal=with_result, program_running=False)
        result = observer.outcome(goal)
        assert result.status == "aborted"
        assert "External Control" in result.message
        observer.pendant(program_running=True)
        assert observer.travel() < 1e-4

    @pytest.mark.parametrize(("stop", "cause"), [(True, "protective"), (False, "Another node")])
    def test_a_stop_that_is_heard_after_the_goals_end_is_still_named(self, observer, stop, cause):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        [controller] = TRAJECTORY
        observer.call(f"/{controller}/follow_joint_trajectory/_action/cancel_goal", CancelGoal)
        observer.pendant(protective_stop=stop)
        assert cause in observer.outcome(goal).message
        observer.pendant(protective_stop=False)
        assert observer.travel() < 1e-4

    def test_a_stop_during_a_pause_aborts(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.call("/pause")
        observer.until(lambda: observer.status.phase == "paused")
        observer.pendant(protective_stop=True)
        assert observer.outcome(goal).status == "aborted"
        observer.pendant(protective_stop=False)
        assert not observer.call("/continue").success

    def test_cancelling_the_schemes_goal_ends_the_drawing(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.call("/follow_pen_path/_action/cancel_goal", CancelGoal)
        assert observer.outcome(goal).status == "cancelled"

    def test_a_scaling_of_one_is_one_percent_and_a_cancel_then_halts(self, observer):
        goal = observer.send(what="circle")
        observer.until_drawing(0.05)
        observer.pendant(speed_slider=0.01)
        observer.travel(0.3)
        progress, stamp = observer.status.progress, observer.stamp
        assert 0 < observer.travel(1.0) < 0.005
        assert observer.status.progress - progress < 0.01 * (observer.stamp - stamp)
        goal.cancel_goal_async()
        assert observer.outcome(goal).status == "cancelled"
        observer.pendant(speed_slider=1.0)
        assert observer.travel(0.3) < 1e-5

    def test_a_second_simulation_refuses_the_domain(self, armdraw):
        assert "already has" in armdraw("draw", "square").finish(2).output


class TestResolvedRate(Served):
    options = ("--scheme", "resolved-rate")


class TestFastStreaming:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def graph(cls, shared_armdraw, observer):
        command = shared_armdraw("up", "--scheme", "jacobian-transpose", "--fast")
        observer.until(lambda: "Ready" in command.output)
        return command

    @pytest.mark.parametrize("order", ["chain", "shuffled", "with-gripper"])
    def test_the_order_of_joint_states_does_not_matter(self, observer, order):
        observer.pendant(joint_order=order)
        assert observer.draw(strokes=LINE).path_error_max_mm < 0.05

    def test_the_slider_stretches_the_time_and_leaves_the_ink(self, observer):
        times = {}
        for slider in (1.0, 0.3):
            observer.pendant(speed_slider=slider)
            result = observer.draw(strokes=LINE)
            assert result.path_error_max_mm < 0.05
            times[slider] = result.draw_time_s
        assert times[0.3] == pytest.approx(times[1.0] / 0.3, rel=0.05)
        observer.pendant(speed_slider=1.0)

    def test_the_pen_turns_to_the_target_pose(self, observer):
        result = observer.draw(what="place-and-draw")
        assert result.path_error_max_mm < 0.2
        observer.travel(0.05)
        assert np.degrees(np.arccos(-observer.cell.pen_pose(observer.q)[2, 2])) == pytest.approx(
            10, abs=0.05
        )

    def test_another_arm_on_the_domain_ends_the_graph(self, graph, observer):
        observer.node.create_publisher(JointState, "/joint_states", 1)
        assert "Something else offers /joint_states" in graph.finish(1).output
