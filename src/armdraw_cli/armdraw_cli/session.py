"""One drawing from the command line: start the graph, draw, and stop it."""

import contextlib
import dataclasses
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.graph import describe
from armdraw_bringup.outcome import Outcome, complete_run
from armdraw_bringup.preflight import prepare, summarise
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_model.cell import Cell
from armdraw_trajectories.drawing import Drawing

__all__ = ["complete_run", "prepare", "run_drawing", "summarise"]


def run_drawing(what: str, drawing: Drawing, cell: Cell, settings: Settings, yes: bool) -> Outcome:
    """Draw on a graph of its own. ``yes`` arms a real robot without asking."""
    print(summarise(what, drawing, cell, settings), flush=True)
    with (
        _ctrl_z_as_ctrl_c(),
        claim_domain(settings.attaches, settings.target != "robot"),
        Processes(describe(settings, cell, drawing)) as processes,
    ):
        # ROS is imported while the nodes start.
        from armdraw_bringup.nodes.client import DrawClient
        from armdraw_ros.node import ros_running, spin
        from armdraw_trajectories.conversions import drawing_to_goal

        goal = drawing_to_goal(drawing, what, settings.out)
        with ros_running(), Terminal() as terminal:
            client = DrawClient(goal, terminal, "yes" if yes else "ask", processes.death)
            spin(client)
        outcome = client.outcome or Outcome("aborted", "The graph did not stop when asked to.")
        if settings.view and outcome.status == "done" and sys.stdin.isatty():
            _keep_view_open()
        if outcome.status == "aborted" and not outcome.directory and processes.refusal():
            outcome = Outcome("refused", processes.refusal())
        late: list[int] = []  # The graph must end first.
        interrupt = signal.signal(signal.SIGINT, lambda number, _: late.append(number))
    signal.signal(signal.SIGINT, interrupt)
    if late:
        outcome = dataclasses.replace(outcome, interrupted=True)
    if outcome.directory and outcome.status == "aborted":
        complete_run(Path(outcome.directory), outcome)
    return outcome


@contextlib.contextmanager
def _ctrl_z_as_ctrl_c() -> Iterator[None]:
    """Ctrl-Z would suspend only us, and the arm would draw on with nobody to stop it."""
    handler = signal.signal(signal.SIGTSTP, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, handler)


def _keep_view_open() -> None:
    try:
        input("The drawing is done. Press Enter to close the live view. ")
    except (KeyboardInterrupt, EOFError):
        print()
