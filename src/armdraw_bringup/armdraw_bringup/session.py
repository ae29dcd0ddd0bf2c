"""One drawing from the command line: start the graph, draw, and stop it."""

import contextlib
import dataclasses
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.graph import describe
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_metrics import run_folder
from armdraw_model.cell import Cell
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.sources import load_drawing


def prepare(what: str, settings: Settings) -> tuple[Cell, Drawing]:
    """Load the cell and the drawing, refusing all that can be refused without a plan."""
    cell = settings.checked_cell()
    if settings.out:
        run_folder.check_free(Path(settings.out))
    drawing = load_drawing(what, settings.drawing_options(), cell.paper_size)
    for notice in drawing.notices:
        print(f"Note: {notice}")
    return cell, drawing


def summarise(what: str, drawing: Drawing, cell: Cell, settings: Settings) -> str:
    """Say in a line what is about to be drawn."""
    strokes = f"{len(drawing.strokes)} stroke{'s' * (len(drawing.strokes) != 1)}"
    return (
        f"{what}: {strokes}, {1000 * drawing.pen_down_length:.0f} mm of line at up to "
        f"{settings.speed:g} mm/s{', in the air' * settings.air}, on {cell.arm.name} "
        f"({settings.target}, {settings.scheme}, {settings.controller})"
    )


def run_drawing(what: str, drawing: Drawing, cell: Cell, settings: Settings, yes: bool) -> Outcome:
    """Draw on a graph of its own. ``yes`` arms a real robot without asking."""
    print(summarise(what, drawing, cell, settings), flush=True)
    with (
        _ctrl_z_as_ctrl_c(),
        claim_domain(settings.attaches, settings.target != "robot"),
        Processes(describe(settings, cell)) as processes,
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


def complete_run(folder: Path, outcome: Outcome) -> None:
    """Finish a run folder that a dead node left unfinished, or without the cause."""
    summary = run_folder.load_run(folder).summary
    if summary.get("reason") != outcome.message or not (folder / "report.html").exists():
        run_folder.finish_run(folder, outcome.status, outcome.message)
