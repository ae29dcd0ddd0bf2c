"""Planning and simulating in this process, with no ROS."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from armdraw.arguments import What, read_order, settings_from
from armdraw.following import ReferenceOrder, follow
from armdraw.results import Plan, Result, Scratch
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal, RunFailure
from armdraw_trajectories.order import Command, Order
from armdraw_trajectories.reference import Reference

Subject = Order | ReferenceOrder


def plan(what: What, **options: Any) -> Plan:
    """Check and time a drawing. Nothing moves, and nothing is written without ``out``.

    Args:
        options: Those of ``armdraw plan``, in its units.

    Raises:
        Refusal: The drawing or an option is wrong, or the arm cannot draw it.
    """
    with settings_from(options) as settings:
        if settings.view:
            raise Refusal("A plan moves nothing, so there is nothing to view. Leave view out.")
        spec = resolve(settings)
        planned = Plan.of(spec, read_order(what, spec))
    if settings.out:
        planned.save(settings.out)
    return planned


def simulate(
    what: What | Reference, *, command: Reference | Command | None = None, **options: Any
) -> Result:
    """Draw, or follow a joint ``Reference``, on the simulated arm. Every call gives the same run.

    A law that diverges or raises gives a result whose status is ``aborted``. If it fails before
    the arm has moved, there is no run, and that is a ``Refusal``.

    Args:
        command: What the arm is told, if not ``what``, against which it is still measured. For a
            ``Reference`` it is another. For a drawing it is a function from each pen's planned
            times (n,), s, and tips (n, 3), m, to the tips to command, which are then checked.
        options: Those of ``armdraw draw``, in its units. ``controller`` and ``scheme`` may be
            classes, and ``gains`` a dict.

    Raises:
        Refusal: As ``plan`` does.
    """
    with settings_from(options) as settings:
        spec = resolve(in_one_process(settings))
        scratch = None if settings.out else Scratch()
        subject = read_subject(what, spec)
        if command is not None:
            subject = _commanded(subject, command, spec)
        subject = replace(subject, out=str(scratch.path)) if scratch else subject
        return result_of(run_here(spec, subject, report=not scratch), scratch)


def in_one_process(settings: Settings) -> Settings:
    """Return the settings of a fast simulation, refusing those that need the graph."""
    for name in {"target", "view", "namespace"} & {*settings.unusual}:
        needs = f"target='{settings.target}'" if name == "target" else name
        raise Refusal(f"{needs} needs the graph. Use armdraw.draw, or leave it out.")
    return settings.hurried()


def read_subject(what: What | Reference, spec: RunSpec) -> Subject:
    """Read a drawing, or check a reference."""
    if isinstance(what, Reference):
        return ReferenceOrder.checked(what, spec)
    return read_order(what, spec)


def _commanded(subject: Subject, command: Reference | Command, spec: RunSpec) -> Subject:
    if isinstance(subject, ReferenceOrder):
        return subject.commanded_by(command, spec.cell.arm)
    if not callable(command):
        raise Refusal("The command for a drawing is a function: command(times, tips) -> tips.")
    if spec.options.learns:
        raise Refusal("command takes the place of a learnt one. Leave out learn and learnt, or it.")
    if not spec.cell.can_lift:
        raise Refusal(f"{spec.cell.arm.name} cannot lift its pen. Command it with a Reference.")
    return replace(subject, command=command)


def run_here(
    spec: RunSpec, subject: Subject, report: bool, cancel: Callable[[], object] = bool
) -> RunOutcome:
    """Simulate into the subject's run folder, to the end or until ``cancel`` holds."""
    if isinstance(subject, ReferenceOrder):
        return follow(spec, subject, report, cancel)
    from armdraw_bringup.local.graph import LocalGraph  # MuJoCo is slow to import.

    with LocalGraph(spec) as graph:
        graph.recorder.report = report
        graph.hurry()
        ended = graph.draw(subject, cancel)
    return RunOutcome(ended.status.value, ended.message, ended.directory)


def result_of(outcome: RunOutcome, scratch: Scratch | None) -> Result:
    """Open an outcome's run. Raise if it left none."""
    if outcome.status == "refused":
        raise Refusal(outcome.message)
    if not outcome.directory or not Path(outcome.directory, "summary.json").exists():
        raise RunFailure(outcome.message or f"The drawing was {outcome.status} before it began.")
    return Result(outcome.directory, scratch)
