"""A node's reply reaches a caller whom it has only half discovered."""

import signal
import subprocess
import sys

import pytest
import rclpy
from rcl_interfaces.srv import ListParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

SERVER = "from armdraw_ros.node import GraphNode, run_node; run_node(lambda: GraphNode('server'))"
PATIENCE = 30.0


@pytest.fixture
def server(ros_domain):
    with subprocess.Popen([sys.executable, "-c", SERVER]) as process:
        yield process
        process.send_signal(signal.SIGCONT)
        process.terminate()


@pytest.fixture
def caller(ros_domain):
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("caller", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    yield node
    executor.shutdown()
    node.destroy_node()
    context.shutdown()


def new_client(node):
    client = node.create_client(ListParameters, "/server/list_parameters")
    assert client.wait_for_service(PATIENCE)
    return client


def is_answered(node, client):
    reply = client.call_async(ListParameters.Request())
    node.executor.spin_until_future_complete(reply, PATIENCE)
    return reply.done()


def test_a_reply_waits_for_the_news_of_its_reader(server, caller):
    known = new_client(caller)
    assert is_answered(caller, known)

    # Overflow the stalled server's socket. News of any later reader then waits until the lost
    # ones are sent again, while that of a writer, and so a request, comes through at once.
    server.send_signal(signal.SIGSTOP)
    for number in range(400):
        caller.create_subscription(String, f"/unused_{number}", lambda _: None, 1)
    server.send_signal(signal.SIGCONT)
    assert is_answered(caller, known)
    assert is_answered(caller, new_client(caller))
