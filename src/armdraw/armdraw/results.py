"""What planning and drawing give back."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.preflight import plan_motion
from armdraw_bringup.run_spec import RunSpec
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.reports.circumstances import ending, notes
from armdraw_metrics.reports.drawing_svg import drawing_svg
from armdraw_metrics.reports.page import notebook_html
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.files import new_file, refusing_failure
from armdraw_metrics.storage.run import Run, load_run
from armdraw_metrics.storage.summary import PLANNED, Summary, figures_of, new_summary, read_summary
from armdraw_metrics.storage.tables import write_csv
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.order import Order
from armdraw_trajectories.sections import plan_figures

Place = str | os.PathLike[str]


class Scratch:
    """A temporary folder, which is removed when nothing refers to this object any more."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="armdraw-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class Result:
    """A run, however it ended.

    Attributes:
        summary: The keys of summary.json.
        folder: The run folder. It is a temporary one, unless the run had ``out`` or was saved.
    """

    def __init__(self, folder: Place, scratch: Scratch | None = None) -> None:
        self.folder, self._scratch = Path(folder).expanduser().absolute(), scratch
        self.summary: Summary = read_summary(self.folder)

    @property
    def status(self) -> str:
        """``done``, ``flawed``, ``cancelled`` or ``aborted``."""
        return self.summary["status"]

    @property
    def reason(self) -> str:
        """Why the run is not ``done``, or empty."""
        return self.summary.get("reason") or ""

    @property
    def learning(self) -> list[float]:
        """The largest path error of each rehearsal under ``learn``, mm."""
        return [trial["max"] for trial in self.summary.get("learning", {}).get("trials", [])]

    @cached_property
    def _run(self) -> Run:
        return load_run(self.folder)

    @cached_property
    def trace(self) -> dict[str, Array]:
        """The columns of trace.csv, by name."""
        return dict(self._run.trace)

    @property
    def q(self) -> Array:
        """The measured joint angles at ``trace["time_s"]``, (n, dof), rad."""
        return self._run.trace.stack(self._run.arm.joint_names)

    @property
    def strokes(self) -> list[Array]:
        """What was asked for, each (n, 2) on the paper, m."""
        return self._run.strokes

    @property
    def ink(self) -> list[Array]:
        """What was drawn, each line (n, 2) on the paper, m."""
        return self._run.ink().split()

    def save(self, folder: Place | None = None) -> Path:
        """Write the run folder with its report, by default under runs/, and return its path."""
        target = run_folder.new_folder(folder and Path(folder), str(self.summary.get("what", "")))
        run_folder.copy_run(self.folder, target)
        with refusing_failure(target):
            run_folder.finish_run(target)
        self.folder = target
        return target

    def export(self, file: Place) -> Path:
        """Write the plots, a rosbag or an animation, as ``armdraw export`` does."""
        from armdraw_metrics.exports import export

        export(self.folder, Path(file))
        return Path(file).expanduser()

    def __repr__(self) -> str:
        return _in_a_line("Result", self.summary)

    def _repr_html_(self) -> str:
        return _as_html(self.summary, self.strokes, self._run.ink())


def load(folder: Place) -> Result:
    """Open a run folder, refusing one that is not whole."""
    result = Result(folder)
    result._run = load_run(result.folder)
    return result


@dataclass(frozen=True, repr=False, eq=False)
class Plan:
    """A drawing that has been checked and timed.

    Attributes:
        paths: The pen's timed path, one for each pen.
        motions: For each path, the joints' motion from the arm's start to the last lift.
    """

    drawing: Drawing
    cell: Cell
    settings: Mapping[str, Any]
    paths: list[PenPath]
    motions: list[Spline]

    @classmethod
    def of(cls, spec: RunSpec, order: Order) -> "Plan":
        """Check and time an order, or refuse it."""
        settings = order.record(spec.record(), spec.cell)
        return cls(order.drawing, spec.cell, settings, *plan_motion(spec, order))

    @cached_property
    def summary(self) -> Summary:
        """The keys of summary.json. The measured figures are None."""
        figures = plan_figures(self.drawing, self.paths)
        return new_summary("plan", self.drawing.pens, self.settings, figures, self.cell)

    @property
    def strokes(self) -> list[Array]:
        """In drawing order, each (n, 2) on the paper, m."""
        return self.drawing.strokes

    @cached_property
    def trajectory(self) -> dict[str, Array]:
        """Columns at the robot's rate: ``time_s``, ``JOINT``, ``JOINT_velocity``, ``pen_down``."""
        period, parts, elapsed = 1 / self.cell.arm.rate_hz, [], 0
        for path, motion in zip(self.paths, self.motions, strict=True):
            steps = np.arange(np.ceil(np.ptp(motion.times) / period) + 1)
            times = motion.times[0] + period * steps
            clock = np.round(period * (elapsed + steps), 9)
            parts.append(np.column_stack([clock, *motion.sample(times)[:2], path.pen_down(times)]))
            elapsed += len(steps)
        joints = self.cell.arm.joint_names
        names = ["time_s", *joints, *(f"{joint}_velocity" for joint in joints), "pen_down"]
        columns = dict(zip(names, np.concatenate(parts).T, strict=True))
        return columns | {"pen_down": columns["pen_down"].astype(int)}

    def save(self, folder: Place | None = None) -> Path:
        """Write what ``armdraw plan`` does, by default under runs/, and return the folder."""
        target = run_folder.new_folder(folder and Path(folder), self.settings["what"])
        with refusing_failure(target):
            run_folder.write_plan(target, self.strokes, self.summary)
        return target

    def export(self, file: Place) -> Path:
        """Write ``trajectory`` as a new CSV file."""
        if Path(file).suffix.lower() != ".csv":
            raise Refusal(f"A trajectory is written as CSV, so end {file} in .csv.")
        with new_file(Path(file)) as draft:
            write_csv(draft, self.trajectory)
        return Path(file).expanduser()

    def __repr__(self) -> str:
        return _in_a_line("Plan", self.summary)

    def _repr_html_(self) -> str:
        return _as_html(self.summary, self.strokes, None)


def _shown_figures(summary: Summary) -> dict[str, float]:
    planned = {key: summary.get(key) for key in PLANNED}
    figures = planned if summary.get("kind") == "plan" else figures_of(summary)
    return {key: value for key, value in figures.items() if value is not None}


def _in_a_line(kind: str, summary: Summary) -> str:
    figures = [f"{key}={value:.4g}" for key, value in _shown_figures(summary).items()]
    reason = f" ({summary['reason']})" if summary.get("reason") else ""
    status = [summary["status"] + reason] * (kind == "Result")
    return f"<{kind} of {summary.get('what')!r}: {', '.join([*status, *figures])}>"


def _as_html(summary: Summary, strokes: list[Array], ink: Lines | None) -> str:
    svg = drawing_svg(summary, Lines.from_strokes(strokes), ink).encode(errors="replace")
    figures, ended = _shown_figures(summary), ending(summary)
    texts = [ended and f"This run {ended}", *notes(summary)]
    return notebook_html(texts, svg, 560, [[*figures], [*figures.values()]])
