"""A run folder's life: it is chosen, opened with its plan, and finished with its report."""

import contextlib
import itertools
import os
import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_core import learnt
from armdraw_core.reports import RunStart
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.measuring.verdict import judge
from armdraw_metrics.recording.trace_writer import trace_header
from armdraw_metrics.reports.drawing_svg import drawing_svg
from armdraw_metrics.reports.report import write_report
from armdraw_metrics.storage import inputs, inspection
from armdraw_metrics.storage.arm_copy import keep_arm, remove_arm
from armdraw_metrics.storage.files import refusing_failure, whole_file, write_text
from armdraw_metrics.storage.run import STROKE_COLUMNS, load_run
from armdraw_metrics.storage.summary import (
    STATUSES,
    Summary,
    new_summary,
    read_summary,
    write_summary,
)
from armdraw_metrics.storage.tables import write_csv
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

FILES = ("summary.json", "strokes.csv", "trace.csv", "robot.urdf", "drawing.svg", "report.html")
OTHER_FILES = (inputs.FOLDER, *inspection.FILES, learnt.FILE, "sweep.csv", "comparison.csv")
UNFINISHED = "The run has not finished, or was killed before it could."


def check_free(path: Path | str) -> None:
    """Refuse a folder that cannot be written, or in which a run would overwrite something."""
    path = Path(path).expanduser()
    try:
        existing = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        taken = [name for name in (*FILES, *OTHER_FILES) if (path / name).exists()]
    except OSError as error:
        raise Refusal(f"Cannot use {path}: {error.strerror}. Give --out another folder.") from error
    if not existing.is_dir():
        raise Refusal(f"{existing} is a file. Give --out a folder.")
    if taken:
        holds = "a run" if "summary.json" in taken else f"a file named {taken[0]}"
        raise Refusal(
            f"{path} already holds {holds}, which is never overwritten. Give --out another folder."
        )
    if not os.access(existing, os.W_OK | os.X_OK):
        raise Refusal(f"You may not write in {existing}. Give --out another folder.")


def new_folder(out: os.PathLike[str] | str | None, name: str) -> Path:
    """Make the folder ``out``, or else a new one under runs/ with the time and ``name``."""
    try:
        if out:
            folder = Path(out).expanduser()
            check_free(folder)
            folder.mkdir(parents=True, exist_ok=True)
            return folder.absolute()
        words = re.findall(r"\w+", name if name.startswith("text:") else Path(name).stem)
        stem = time.strftime("%Y%m%d-%H%M%S-") + ("-".join(words)[:40] or "drawing")
        Path("runs").mkdir(exist_ok=True)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(filter(_claim, (Path("runs", name).absolute() for name in names)))
    except OSError as error:
        raise Refusal(
            f"Cannot make {error.filename}: {error.strerror}. Give --out another folder."
        ) from error


def _claim(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True


def copy_run(folder: Path, target: Path) -> Path:
    """Copy a run's own files into a folder that holds none: all of them or, failing that, none."""
    check_free(target)
    with refusing_failure(target), contextlib.ExitStack() as undo:
        undo.callback(discard_run, target, keep_folder=True)
        target.mkdir(parents=True, exist_ok=True)
        copies = [path.relative_to(folder) for path in (folder / inputs.FOLDER).rglob("*")]
        # summary.json, which makes it a run, is last.
        for name in (*copies, *map(Path, (learnt.FILE, *inspection.FILES, *FILES[::-1]))):
            if (folder / name).is_file():
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                with whole_file(target / name) as draft:
                    shutil.copyfile(folder / name, draft)
        undo.pop_all()
    return target


def write_plan(folder: Path, strokes: Sequence[Array], summary: Summary) -> None:
    """Write what ``armdraw plan`` leaves."""
    lines = _write_strokes(folder, strokes)
    write_text(folder / "drawing.svg", drawing_svg(summary, lines))
    write_summary(folder, summary)


def open_run(folder: Path, start: RunStart, cell: Cell) -> None:
    """Open a run with an empty trace. It counts as ``aborted`` until ``finish_run``."""
    lines = _write_strokes(folder, start.strokes)
    write_text(folder / "robot.urdf", cell.urdf())
    keep_arm(folder, cell.arm)
    write_text(folder / "trace.csv", trace_header(cell))
    summary = new_summary("run", start.pens, start.settings, start.plan, cell)
    opened = {"status": "aborted", "reason": UNFINISHED, "stroke_points": len(lines)}
    write_summary(folder, summary | opened)


def _write_strokes(folder: Path, strokes: Sequence[Array]) -> Lines:
    """Begin a folder that holds no run with its strokes.csv."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lines = Lines.from_strokes(strokes)
    columns = (lines.numbers, *(lines.points.round(12) + 0.0).T)
    write_csv(folder / "strokes.csv", dict(zip(STROKE_COLUMNS, columns, strict=True)))
    return lines


def finish_run(
    folder: Path | str, status: str | None = None, reason: str = "", report: bool = True
) -> Summary:
    """Measure the trace, and write summary.json and, with ``report``, the drawing and the page.

    A ``status`` of ``done`` says that the motion ended, and the run is ``flawed`` if its drawing is
    bad. Without ``status`` the run keeps the status and the reason that it has.
    """
    folder = Path(folder).expanduser()
    if status not in (None, *STATUSES):
        raise Refusal(f"A run's status is one of {', '.join(STATUSES)}, not {status!r}.")
    ending = {"status": status, "reason": reason} if status else {}
    if status not in (None, "done"):  # The cause is kept even if the trace cannot be read.
        write_summary(folder, read_summary(folder) | ending)
    run = load_run(folder)
    run.summary.update(ending)
    if (folder / learnt.FILE).exists():
        run.summary["learning"] = learnt.Learnt.read(folder).model_dump(
            include={"trials", "outcome"}
        )
    measures = Measures(run)
    run.summary.update(measures.figures())
    if status == "done":
        run.summary["status"], run.summary["reason"] = judge(measures)
    write_summary(folder, run.summary)
    if report:
        write_report(measures)
    return run.summary


def discard_run(folder: Path, keep_folder: bool) -> None:
    """Remove the files of a run in which nothing moved, and nothing else."""
    for name in (*FILES, *inspection.FILES, learnt.FILE):
        (folder / name).unlink(missing_ok=True)
    remove_arm(folder)
    inputs.remove_inputs(folder)
    if not keep_folder and folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
