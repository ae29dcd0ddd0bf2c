"""A run folder's life: it is chosen, opened with its plan, and finished with its report."""

import contextlib
import itertools
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics import inputs
from armdraw_metrics.lines import Lines
from armdraw_metrics.run import STROKE_COLUMNS, Run, load_run
from armdraw_metrics.summary import STATUSES, Summary, new_summary, read_summary, write_summary
from armdraw_metrics.tables import write_csv
from armdraw_metrics.trace_writer import trace_header
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

__all__ = ["Run", "check_free", "finish_run", "load_run", "new_folder", "write_plan"]

FILES = ("summary.json", "strokes.csv", "trace.csv", "robot.urdf", "drawing.svg", "report.html")
OTHER_FILES = (inputs.FOLDER, "sweep.csv", "comparison.csv")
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


@contextlib.contextmanager
def new_file(file: Path) -> Iterator[Path]:
    """Give a draft to write, which becomes ``file`` once it is whole. Nothing is overwritten."""
    file = file.expanduser()
    try:
        if file.exists():
            raise Refusal(f"{file} exists, and is never overwritten. Give another name.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".armdraw-", dir=file.parent) as scratch:
            yield Path(scratch, file.name)
            Path(scratch, file.name).replace(file)
    except OSError as error:
        raise Refusal(f"Cannot write {file}: {error.strerror}. Choose another place.") from error


def copy_run(folder: Path, target: Path) -> Path:
    """Copy a run's own files into a folder that holds none, and return that."""
    check_free(target)
    target.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        if (folder / name).exists():
            shutil.copyfile(folder / name, target / name)
    if (folder / inputs.FOLDER).is_dir():
        shutil.copytree(folder / inputs.FOLDER, target / inputs.FOLDER)
    return target


def write_strokes(folder: Path, strokes: Sequence[Array]) -> None:
    """Write strokes.csv."""
    lines = Lines.from_strokes(strokes)
    columns = (np.cumsum(lines.starts) - 1, *(lines.points.round(12) + 0.0).T)
    write_csv(folder / "strokes.csv", dict(zip(STROKE_COLUMNS, columns, strict=True)))


def write_plan(
    folder: Path | str,
    strokes: Sequence[Array],
    pens: Sequence[str],
    settings: Mapping[str, Any],
    plan: Mapping[str, Any],
    cell: Cell,
) -> None:
    """Open a run with an empty trace. It counts as ``aborted`` until ``finish_run``.

    Args:
        strokes: Each (n, 2) in the ``paper`` frame, m.
        pens: The name of each stroke's pen.
        settings: Flat, for the top level of summary.json.
        plan: ``pen_down_mm``, ``pen_up_mm`` and ``planned_time_s``.
    """
    folder = Path(folder)
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_strokes(folder, strokes)
    (folder / "robot.urdf").write_text(cell.urdf(), encoding="utf-8")
    (folder / "trace.csv").write_text(trace_header(cell, torque_known=False), encoding="utf-8")
    summary = new_summary("run", pens, settings, plan, cell)
    write_summary(folder, summary | {"status": "aborted", "reason": UNFINISHED})


def finish_run(
    folder: Path | str, status: str | None = None, reason: str = "", report: bool = True
) -> Summary:
    """Measure the trace, and write summary.json and, with ``report``, the drawing and the page.

    Without ``status`` the run keeps the status and the reason that it has.
    """
    from armdraw_metrics.measures import Measures

    folder = Path(folder).expanduser()
    if status is not None:
        if status not in STATUSES:
            raise Refusal(f"A run's status is one of {', '.join(STATUSES)}, not {status!r}.")
        write_summary(folder, read_summary(folder) | {"status": status, "reason": reason})
    run = load_run(folder)
    measures = Measures(run)
    run.summary.update(measures.figures())
    write_summary(folder, run.summary)
    if report:
        from armdraw_metrics.drawing_svg import write_drawing
        from armdraw_metrics.page import own_style
        from armdraw_metrics.report import write_report

        write_drawing(folder / "drawing.svg", run.summary, measures.strokes, ink=run.ink())
        with own_style():
            write_report(measures)
    return run.summary


def discard_run(folder: Path, keep_folder: bool) -> None:
    """Remove the files of a run in which nothing moved, and nothing else."""
    for name in FILES:
        (folder / name).unlink(missing_ok=True)
    inputs.remove_inputs(folder)
    if not keep_folder and folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
