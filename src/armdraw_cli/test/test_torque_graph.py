"""Torque control on the whole graph. The plant waits for each torque, however slow the machine."""

import collections
import itertools
import signal
import sys

import numpy as np
import pytest
from armdraw_interfaces.msg import Heartbeat
from sensor_msgs.msg import JointState

from armdraw_controllers.nodes.torque_names import ENGAGE, TORQUE_HEARTBEAT
from armdraw_model import load_cell

TORQUE = ("--robot", "ur5e", "--controller", "computed-torque", "--hardware-torque")
LOCKSTEP = (*TORQUE, "--plant", "realistic", "--fast")
TRAJECTORY, EFFORT = "scaled_joint_trajectory_controller", "forward_effort_controller"
TORQUE_NODE, LOGGER = "armdraw_controllers.nodes.torque", "armdraw_metrics.logger_node"


class TestRehearsed:
    @pytest.fixture(autouse=True)
    def on_a_ur5e(self, observer):
        observer.cell = load_cell(robot="ur5e")
        observer.forget()

    def make_the_plant_wait(self, command, observer):
        """Stall the logger for 150 repeats of a state: 3 s, where a silence of 2 s is a fault."""
        stamps = collections.Counter()
        states = observer.node.create_subscription(
            JointState, "/joint_states", lambda state: stamps.update([str(state.header.stamp)]), 100
        )
        command.signal(LOGGER, signal.SIGSTOP)
        observer.until(lambda: max(stamps.values(), default=0) > 150)
        command.signal(LOGGER, signal.SIGCONT)
        observer.node.destroy_subscription(states)

    def test_it_draws_waits_cancels_and_hands_back_each_time(self, armdraw, observer):
        command = armdraw("up", *LOCKSTEP)
        goal = observer.send(what="circle", speed_mm_s=5.0)
        observer.until_drawing(0.005)
        assert observer.active_controllers() == {EFFORT}
        self.make_the_plant_wait(command, observer)
        goal.cancel_goal_async()
        result = observer.outcome(goal)
        assert result.status == "cancelled", result.message
        assert observer.active_controllers() == {TRAJECTORY}
        assert observer.height > 0.015

        result = observer.draw(what="square", size_mm=10.0)
        assert result.status == "done", result.message
        assert command.summary(result.directory)["path_error_mm"]["max"] < 1.5
        assert observer.active_controllers() == {TRAJECTORY}

    def fail_on_the_way(self, command, observer, number):
        observer.until(lambda: observer.q is not None)
        start = observer.q
        goal = observer.send(what="circle", speed_mm_s=5.0)
        observer.until(lambda: observer.status.phase == "approaching")
        result = goal.get_result_async()
        observer.until(lambda: np.abs(observer.q - start).max() > 0.005 or result.done())
        assert not result.done(), result.result().result.message
        command.signal(TORQUE_NODE, number)
        return observer.result_of(result).result

    def test_the_arm_is_taken_from_a_torque_node_that_hangs(self, armdraw, observer):
        command = armdraw("up", *LOCKSTEP)
        result = self.fail_on_the_way(command, observer, signal.SIGSTOP)
        assert result.status == "aborted"
        assert observer.active_controllers() == {TRAJECTORY}
        observer.until(lambda: observer.travel(0.2) < 1e-4)
        assert observer.height > 0.01
        command.signal(TORQUE_NODE, signal.SIGCONT)
        assert "torque node" in result.message
        beats = []
        observer.node.create_subscription(Heartbeat, TORQUE_HEARTBEAT, beats.append, 1)
        observer.until(lambda: sum(beat.state == Heartbeat.IDLE for beat in beats) > 5)
        assert observer.active_controllers() == {TRAJECTORY}

    def test_a_torque_node_that_dies_ends_the_run_and_is_named(self, armdraw, observer):
        command = armdraw("up", *LOCKSTEP)
        assert self.fail_on_the_way(command, observer, signal.SIGKILL).status == "aborted"
        assert "torque_controller" in command.finish(1).output


class TestTheNodeAlone:
    """With an observer of its own, as a killed node's services linger in another's view."""

    def test_the_node_sends_no_torque_if_its_loop_is_too_slow(self, armdraw, observer):
        import rclpy
        from std_msgs.msg import Float64MultiArray

        from armdraw_ros.conversions import floats, to_time

        given = "robot:=ur5e controller:=pd-gravity target:=sim hardware_torque:=true"
        parameters = [word for pair in given.split() for word in ("-p", pair)]
        program = (sys.executable, "-m", TORQUE_NODE, "--ros-args")
        armdraw(*parameters, program=program)

        # The rest of the graph, with a driver whose states are stamped 10 ms apart.
        node, torques, arm = observer.node, [], load_cell(robot="ur5e").arm
        watchdog = rclpy.create_node("watchdog", context=node.context)
        watchdog.create_subscription(Heartbeat, TORQUE_HEARTBEAT, lambda _: None, 1)
        commands = node.create_subscription(
            Float64MultiArray, f"/{EFFORT}/commands", torques.append, 10
        )
        states = watchdog.create_publisher(JointState, "/joint_states", 1)
        heartbeat = watchdog.create_publisher(Heartbeat, "/heartbeat", 1)
        state = JointState(name=arm.joint_names, position=floats(arm.home), velocity=[0.0] * 6)
        stamps = itertools.count(1.0, 0.01)

        def cycle():
            state.header.stamp = to_time(next(stamps))
            states.publish(state)
            heartbeat.publish(Heartbeat(state=Heartbeat.MOVING))

        timer = node.create_timer(0.01, cycle)
        try:
            while not (answer := observer.call(ENGAGE)).message:
                pass
        finally:
            node.destroy_timer(timer)
            heartbeat.publish(Heartbeat(state=Heartbeat.GONE))
            node.destroy_subscription(commands)
            watchdog.destroy_node()
        assert not answer.success
        assert "torque loop's rate" in answer.message
        assert not torques
