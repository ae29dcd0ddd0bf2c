"""Torque control on the whole graph. The plant waits for each torque, so load does not matter."""

import signal

import numpy as np
import pytest

from armdraw_model import load_cell

TORQUE = ("--robot", "ur5e", "--controller", "computed-torque", "--hardware-torque")
LOCKSTEP = (*TORQUE, "--plant", "realistic", "--fast")
TRAJECTORY, EFFORT = "scaled_joint_trajectory_controller", "forward_effort_controller"


class TestRehearsed:
    @pytest.fixture(autouse=True)
    def on_a_ur5e(self, observer):
        observer.cell, observer.q, observer.status.phase = load_cell(robot="ur5e"), None, ""

    def test_it_draws_cancels_and_hands_back_each_time(self, armdraw, observer):
        command = armdraw("up", *LOCKSTEP)
        goal = observer.send(what="circle", speed_mm_s=5.0)
        observer.until_drawing(0.005)
        assert observer.active_controllers() == {EFFORT}
        goal.cancel_goal_async()
        assert observer.outcome(goal).status == "cancelled"
        assert observer.active_controllers() == {TRAJECTORY}
        assert observer.height > 0.015

        result = observer.draw(what="square", size_mm=10.0)
        assert result.status == "done", result.message
        assert command.summary(result.directory)["path_error_mm"]["max"] < 1.5
        assert observer.active_controllers() == {TRAJECTORY}

    def test_the_arm_is_taken_from_a_torque_node_that_hangs_or_dies(self, armdraw, observer):
        command = armdraw("up", *LOCKSTEP)

        def fail_on_the_way(number):
            goal = observer.send(what="circle", speed_mm_s=5.0)
            observer.until(lambda: observer.status.phase == "approaching")
            start = observer.q
            observer.until(lambda: np.abs(observer.q - start).max() > 0.005)
            command.signal("armdraw_controllers.nodes.torque", number)
            return observer.outcome(goal)

        result = fail_on_the_way(signal.SIGSTOP)
        assert result.status == "aborted"
        assert observer.active_controllers() == {TRAJECTORY}
        observer.until(lambda: observer.travel(0.2) < 1e-4)
        assert observer.height > 0.01
        command.signal("armdraw_controllers.nodes.torque", signal.SIGCONT)
        assert "torque node" in result.message

        assert fail_on_the_way(signal.SIGKILL).status == "aborted"
        assert "torque_controller" in command.finish(1).output
