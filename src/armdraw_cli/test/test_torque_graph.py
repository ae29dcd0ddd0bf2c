"""Torque control on the whole graph. The plant waits for each torque, however slow the machine."""

import collections
import signal

import numpy as np
from sensor_msgs.msg import JointState

from armdraw_model import load_cell

TORQUE = ("--robot", "ur5e", "--controller", "computed-torque", "--hardware-torque")
EFFORT = "forward_effort_controller"
TORQUE_NODE, LOGGER = "armdraw_controllers.nodes.torque", "armdraw_metrics.logger_node"


def make_the_plant_wait(command, observer):
    """Stall the logger until the plant has repeated a state 25 times, which is no fault."""
    stamps = collections.Counter()
    states = observer.node.create_subscription(
        JointState, "/joint_states", lambda state: stamps.update([str(state.header.stamp)]), 100
    )
    command.signal(LOGGER, signal.SIGSTOP)
    observer.until(lambda: max(stamps.values(), default=0) > 25)
    command.signal(LOGGER, signal.SIGCONT)
    observer.node.destroy_subscription(states)


def test_it_draws_waits_and_releases_and_a_torque_node_that_dies_is_named(armdraw, observer):
    observer.cell = load_cell(robot="ur5e")
    command = armdraw("up", *TORQUE, "--plant", "realistic", "--fast")
    goal = observer.send(what="square", size_mm=10.0, speed_mm_s=20.0)
    observer.until(lambda: observer.status.phase == "approaching")
    assert observer.active_controllers() == {EFFORT}
    make_the_plant_wait(command, observer)
    result = observer.outcome(goal)
    assert (result.status, result.path_error_max_mm < 1.5) == ("done", True), result
    assert not observer.active_controllers()

    start, result = observer.q, observer.send(what="circle", speed_mm_s=5.0).get_result_async()
    observer.until(lambda: np.abs(observer.q - start).max() > 0.005 or result.done())
    command.signal(TORQUE_NODE, signal.SIGKILL)
    told = observer.result_of(result).result
    assert told.status == "aborted"
    assert "The torque_controller node was ended by SIGKILL" in told.message
    assert command.finish(1).summary(told.directory)["reason"] == told.message
