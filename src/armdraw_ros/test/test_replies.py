"""A node's reply reaches a caller whom it has only half discovered."""

import signal
import subprocess
import sys

import pytest
from rcl_interfaces.srv import ListParameters
from std_msgs.msg import String

SERVER = "from armdraw_ros.node import GraphNode, run_node; run_node(lambda: GraphNode('server'))"
PATIENCE = 30.0


@pytest.fixture
def server(ros_domain):
    with subprocess.Popen([sys.executable, "-c", SERVER]) as process:
        yield process
        process.send_signal(signal.SIGCONT)
        process.terminate()


def new_client(node):
    client = node.create_client(ListParameters, "/server/list_parameters")
    assert client.wait_for_service(PATIENCE)
    return client


def is_answered(node, client):
    reply = client.call_async(ListParameters.Request())
    node.executor.spin_until_future_complete(reply, PATIENCE)
    return reply.done()


def test_a_reply_waits_for_the_news_of_its_reader(server, ros_node):
    known = new_client(ros_node)
    assert is_answered(ros_node, known)

    # Overflow the stalled server's socket. News of any later reader then waits until the lost
    # ones are sent again, while that of a writer, and so a request, comes through at once.
    server.send_signal(signal.SIGSTOP)
    for number in range(400):
        ros_node.create_subscription(String, f"/unused_{number}", lambda _: None, 1)
    server.send_signal(signal.SIGCONT)
    assert is_answered(ros_node, known)
    assert is_answered(ros_node, new_client(ros_node))
