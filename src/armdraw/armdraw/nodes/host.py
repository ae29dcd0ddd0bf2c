"""A session's other process: it runs the graph, and sends it each drawing that it is given.

It reads the settings with the nodes, then any number of requests, then None. It answers the first
with the ROS domain or a refusal, and each request with an ``Outcome``.
"""

import contextlib
import os
import sys
from multiprocessing.connection import Connection

from armdraw.session import Request
from armdraw_bringup.nodes.client import DrawClient
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.own_graph import nodes_running, settle
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.reports import Phase
from armdraw_ros.node import ros_running
from armdraw_trajectories.conversions import drawing_to_goal


class Nobody(Terminal):
    """Shows nothing and approves nothing. With ``changes_pens``, it ends each pause at once."""

    def __init__(self, changes_pens: bool) -> None:
        super().__init__()
        self.has_keys, self._paused = changes_pens, False

    def say(self, text: str) -> None:
        pass

    def show(self, phase: str, progress: float) -> None:
        self._paused = phase == Phase.PAUSED

    def typed(self) -> str | None:
        return " " if self._paused and self.has_keys else None


class Client(DrawClient):
    """Cancels its drawing when the session says anything, or has gone."""

    def __init__(
        self, request: Request, settings: Settings, nodes: Processes, session: Connection
    ) -> None:
        goal = drawing_to_goal(request.drawing, request.title, request.out)
        goal.options = request.options.model_dump_json(exclude_unset=True)
        nobody = Nobody(not settings.real and len(set(request.drawing.pens)) > 1)
        super().__init__(goal, nobody, "yes", nodes.death, settings.namespace)
        self._session = session

    def tick(self) -> None:
        self.stopping |= self._session.poll()
        super().tick()


def _draw(request: Request, settings: Settings, nodes: Processes, session: Connection) -> Outcome:
    outcome = settle(Client(request, settings, nodes, session).draw(), nodes)
    outcome.complete_folder()
    return outcome


def main() -> None:
    """Serve the session at the other end of the file descriptor in the first argument."""
    session = Connection(int(sys.argv[1]))
    with contextlib.suppress(EOFError, ConnectionError):
        settings, described = session.recv()
        try:
            with nodes_running(settings, described) as nodes, ros_running():
                session.send(int(os.environ["ROS_DOMAIN_ID"]))
                while request := session.recv():
                    if isinstance(request, Request):  # Else it is a cancel that has been heard.
                        session.send(_draw(request, settings, nodes, session))
        except (Refusal, RunFailure) as error:
            session.send(error)


if __name__ == "__main__":
    main()
