"""A graph that we start and end ourselves, for the command, a Python session or a launch."""

import contextlib
import socket
from collections.abc import Iterator

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.graph import NodeSpec
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings


def claim_domain_for(settings: Settings) -> socket.socket:
    """Take a ROS domain for a graph with these settings, until the returned socket closes."""
    return claim_domain(settings.attaches, settings.target != "robot", settings.namespace)


@contextlib.contextmanager
def nodes_running(settings: Settings, nodes: list[NodeSpec]) -> Iterator[Processes]:
    """Run nodes in a ROS domain that is theirs."""
    with claim_domain_for(settings), Processes(nodes, give_way=settings.real) as processes:
        yield processes


def settle(outcome: Outcome, nodes: Processes) -> Outcome:
    """Kill the nodes that a drawing lost, and return its outcome.

    A node that refuses its parameters exits, which the client takes for a death. If nothing has
    moved, the outcome is then that node's refusal.
    """
    if outcome.status == "aborted" and not outcome.directory and (refusal := nodes.refusal()):
        return Outcome("refused", refusal)
    nodes.kill(outcome.lost)
    return outcome
