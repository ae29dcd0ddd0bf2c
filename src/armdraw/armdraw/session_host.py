"""The program that hosts a session's graph.

It reads the settings, and then any number of orders. It answers the settings with the ROS domain,
each order with an ``Outcome``, and either with any error. None cancels an order that is under way.
"""

import contextlib
import os
import sys
from multiprocessing.connection import Connection

from armdraw_bringup.graph import describe
from armdraw_bringup.host import Host
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.terminal import Terminal
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.reports import Phase


class SilentTerminal(Terminal):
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


def _serve(session: Connection) -> None:
    spec = resolve(session.recv())
    with Host(spec, describe(spec)) as host:
        session.send(int(os.environ["ROS_DOMAIN_ID"]))
        while True:
            host.wait(session.poll)
            if host.interrupted:
                return
            if order := session.recv():
                several = len(set(order.drawing.pens)) > 1
                terminal = SilentTerminal(changes_pens=several and not spec.settings.real)
                session.send(host.draw(order, terminal, "yes", cancel=session.poll))


def main() -> None:
    """Serve the session at the other end of the file descriptor in the first argument."""
    session = Connection(int(sys.argv[1]))
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            _serve(session)
        except (Refusal, RunFailure) as error:
            session.send(error)


if __name__ == "__main__":
    main()
