"""One drawing from the command line: on a graph of its own, or simulated in this process."""

import dataclasses

from armdraw_bringup.graph import describe
from armdraw_bringup.host import Host
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.preflight import summarise
from armdraw_bringup.run_spec import RunSpec
from armdraw_bringup.terminal import Terminal
from armdraw_common.signals import interrupts_noted
from armdraw_trajectories.order import Order


def run_drawing(spec: RunSpec, order: Order, yes: bool) -> RunOutcome:
    """Draw on a graph of its own. ``yes`` arms a real robot without asking."""
    print(summarise(spec, order), flush=True)
    with Host(spec, describe(spec)) as host:
        with Terminal() as terminal:
            outcome = host.draw(order, terminal, "yes" if yes else "ask")
        if spec.settings.view and outcome.complete and terminal.has_keys:
            print("The drawing has ended. Press Enter to close the live view.", flush=True)
            host.wait(lambda: terminal.typed() != "")
    return dataclasses.replace(outcome, interrupted=outcome.interrupted or host.interrupted)


def run_trial(spec: RunSpec, order: Order, yes: bool) -> RunOutcome:
    """Draw as ``run_drawing`` does, but in this process if nobody could tell."""
    if not spec.settings.in_one_process:
        return run_drawing(spec, order, yes)
    from armdraw.simulation import run_here

    print(summarise(spec, order), flush=True)
    with interrupts_noted() as interrupts:
        outcome = run_here(spec, order, True, lambda: interrupts)
    return dataclasses.replace(outcome, interrupted=bool(interrupts))
