"""One drawing from the command line: on a graph of its own, or simulated in this process."""

import contextlib
import dataclasses
import signal
import sys
from collections.abc import Callable, Iterator

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.graph import NodeSpec, describe
from armdraw_bringup.outcome import Arming, Outcome, complete_run
from armdraw_bringup.own_graph import nodes_running, settle
from armdraw_bringup.preflight import prepare, summarise
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_model.cell import Cell

__all__ = ["complete_run", "prepare", "run_drawing", "run_trial", "summarise"]


def run_drawing(
    what: str,
    drawing: Drawing,
    cell: Cell,
    settings: Settings,
    yes: bool,
    ask_for_pen: bool = False,
) -> Outcome:
    """Draw on a graph of its own. ``yes`` arms a real robot without asking."""
    print(summarise(what, drawing, cell, settings), flush=True)
    described = describe(settings, cell, drawing)
    with contextlib.ExitStack() as last, graph_running(settings, described) as nodes:
        # ROS is imported while the nodes start.
        from armdraw_bringup.nodes.client import DrawClient
        from armdraw_ros.node import ros_running
        from armdraw_trajectories.conversions import drawing_to_goal

        goal = drawing_to_goal(drawing, what, settings.out)
        goal.ask_for_pen = ask_for_pen
        with ros_running(), Terminal() as terminal:
            arming: Arming = "yes" if yes else "ask"
            outcome = DrawClient(goal, terminal, arming, nodes.death, settings.namespace).draw()
        outcome = settle(outcome, nodes)
        if settings.view and outcome.complete and sys.stdin.isatty():
            _keep_view_open()
        late = last.enter_context(interrupts_noted())  # Ctrl-C waits for the graph to end.
    outcome.complete_folder()
    return dataclasses.replace(outcome, interrupted=outcome.interrupted or bool(late))


def run_trial(what: str, drawing: Drawing, cell: Cell, settings: Settings, yes: bool) -> Outcome:
    """Draw as ``run_drawing`` does, but in this process if it is a fast simulation."""
    if not settings.fast or settings.view:
        return run_drawing(what, drawing, cell, settings, yes)
    from armdraw.simulation import run_here

    print(summarise(what, drawing, cell, settings), flush=True)
    with interrupts_noted() as interrupts:
        outcome = run_here(what, drawing, settings, settings.out, True, lambda: interrupts)
    return dataclasses.replace(outcome, interrupted=bool(interrupts))


@contextlib.contextmanager
def graph_running(settings: Settings, nodes: list[NodeSpec]) -> Iterator[Processes]:
    """Run nodes in a ROS domain that is theirs. Meanwhile, Ctrl-Z acts as Ctrl-C."""
    with (
        _handling(signal.SIGTSTP, lambda *_: signal.raise_signal(signal.SIGINT)),
        nodes_running(settings, nodes) as processes,
    ):
        yield processes


@contextlib.contextmanager
def interrupts_noted() -> Iterator[list[int]]:
    """Note each Ctrl-C in a list, and raise no ``KeyboardInterrupt``."""
    interrupts: list[int] = []
    with _handling(signal.SIGINT, lambda number, _: interrupts.append(number)):
        yield interrupts


@contextlib.contextmanager
def _handling(number: int, handler: Callable[[int, object], None]) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


def _keep_view_open() -> None:
    try:
        input("The drawing has ended. Press Enter to close the live view. ")
    except (KeyboardInterrupt, EOFError):
        print()
