"""Planning and simulating in this process, with no ROS."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from armdraw.arguments import What, read_drawing, settings_from, title_of
from armdraw.results import Plan, Result, Scratch
from armdraw_artwork.drawing import Drawing
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal, RunFailure
from armdraw_labs.reference import Reference
from armdraw_metrics import run_folder
from armdraw_model.cell import Cell


def plan(what: What, **options: Any) -> Plan:
    """Check and time a drawing. Nothing moves, and nothing is written without ``out``.

    Args:
        options: Those of ``armdraw plan``, in its units.

    Raises:
        Refusal: The drawing or an option is wrong, or the arm cannot draw it.
    """
    from armdraw_bringup.preflight import plan_motion

    with settings_from(options) as settings:
        cell = checked(settings)
        drawing = read_drawing(what, settings.drawing_options(), cell)
        record = {"what": title_of(what)} | settings.record(cell) | drawing.record()
        planned = Plan(drawing, cell, record, *plan_motion(drawing, cell, settings))
    if settings.out:
        planned.save(settings.out)
    return planned


def simulate(what: What | Reference, **options: Any) -> Result:
    """Draw, or follow a joint ``Reference``, on the simulated arm. Every call gives the same run.

    A law that diverges or raises gives a result whose status is ``aborted``.

    Args:
        options: Those of ``armdraw draw``, in its units. ``controller`` and ``scheme`` may be
            classes, and ``gains`` a dict.

    Raises:
        Refusal: As ``plan`` does.
    """
    with settings_from(options) as settings:
        settings = in_one_process(settings)
        scratch = None if settings.out else Scratch()
        folder = scratch.path if scratch else Path(settings.out)
        subject = read_subject(what, settings, checked(settings))
        title = "reference" if isinstance(what, Reference) else title_of(what)
        return result_of(run_here(title, subject, settings, folder, report=not scratch), scratch)


def checked(settings: Settings) -> Cell:
    """Refuse what is wrong with settings or their ``out``, and load their cell."""
    cell = settings.checked_cell()
    if settings.out:
        run_folder.check_free(settings.out)
    return cell


def in_one_process(settings: Settings) -> Settings:
    """Return the settings of a fast simulation, refusing those that need the graph."""
    if settings.target != "sim" or settings.view:
        needs = "view" if settings.view else f"target={settings.target!r}"
        raise Refusal(f"{needs} needs the graph. Use armdraw.draw, or leave it out.")
    return settings.model_copy(update={"fast": True})


def read_subject(what: What | Reference, settings: Settings, cell: Cell) -> Drawing | Reference:
    """Read a drawing, or check a reference."""
    if not isinstance(what, Reference):
        return read_drawing(what, settings.drawing_options(), cell)
    from armdraw.following import check_reference

    check_reference(what, settings, cell)
    return what


def run_here(
    title: str,
    subject: Drawing | Reference,
    settings: Settings,
    folder: Path | str,
    report: bool,
    cancel: Callable[[], object] = bool,
) -> Outcome:
    """Simulate into a run folder, to the end or until ``cancel`` holds."""
    if isinstance(subject, Reference):
        from armdraw.following import follow

        return follow(subject, settings, folder, report, cancel)
    from armdraw_bringup.local.graph import LocalGraph

    with LocalGraph(settings) as graph:
        graph.recorder.report = report
        ended = graph.draw(title, subject, str(folder), cancel)
    return Outcome(ended.status.value, ended.message, ended.directory)


def result_of(outcome: Outcome, scratch: Scratch | None) -> Result:
    """Open an outcome's run. Raise if it left none."""
    if outcome.status == "refused":
        raise Refusal(outcome.message)
    if not outcome.directory or not Path(outcome.directory, "summary.json").exists():
        raise RunFailure(outcome.message or f"The drawing was {outcome.status} before it began.")
    return Result(outcome.directory, scratch)
