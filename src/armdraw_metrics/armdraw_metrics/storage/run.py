"""A run folder, read back."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.lines import Flags, Lines
from armdraw_metrics.storage.arm_copy import require_plain
from armdraw_metrics.storage.columns import RESTORE, Columns
from armdraw_metrics.storage.summary import Summary, pens_of, read_summary
from armdraw_model import load_arm
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.catalog import CATALOG

PEN = ("pen_x_m", "pen_y_m", "pen_z_m")
STROKE_COLUMNS = ("stroke", "x_m", "y_m")


@dataclass(frozen=True)
class Run:
    """What was asked for and what was measured.

    Attributes:
        strokes: Each (n, 2) in the ``paper`` frame, m.
        pens: The name of each stroke's pen.
        trace: The columns of trace.csv by name.
        arm: The nominal arm, for its joints' names and limits. One from a file is robot.urdf's.
    """

    folder: Path
    summary: Summary
    strokes: list[Array]
    pens: list[str]
    trace: Columns
    urdf: str
    arm: Arm

    @property
    def paper_size(self) -> tuple[float, float]:
        """The sheet's width and height, m."""
        width, height = self.summary["paper_size_mm"]
        return width / 1e3, height / 1e3

    def flags(self, column: str) -> Flags:
        """Read a column of 0 and 1. One that the trace lacks is all 0."""
        if column in self.trace:
            return self.trace[column] > 0
        return np.zeros(len(self.trace["time_s"]), dtype=bool)

    def tip_lines(self, rows: Flags) -> Lines:
        """Join the tip's positions in the paper's plane over successive chosen ``rows``."""
        return Lines.from_samples(self.trace.stack(PEN[:2]), rows)

    def ink(self) -> Lines:
        """Return the measured ink."""
        return self.tip_lines(self.flags("pen_down"))


def read_strokes(folder: Path) -> list[Array]:
    """Read what a run was asked to draw: each stroke (n, 2) in the ``paper`` frame, m."""
    table = Columns(folder / "strokes.csv", STROKE_COLUMNS)
    starts = np.diff(table["stroke"], prepend=np.inf) != 0
    return Lines(table.stack(STROKE_COLUMNS[1:]), starts).split()


def load_run(folder: Path | str) -> Run:
    """Read a run folder, even one whose run was killed. Anything else is refused."""
    folder = Path(folder).expanduser()
    summary = read_summary(folder)
    strokes = read_strokes(folder)
    try:
        urdf = (folder / "robot.urdf").read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"Cannot read {folder / 'robot.urdf'}: {error}. {RESTORE}.") from error
    if "</robot>" not in urdf:
        raise Refusal(f"{folder / 'robot.urdf'} is cut short, as by a full disk. {RESTORE}.")
    if (name := summary["robot"]) in CATALOG:
        arm = load_arm(name)
    else:
        arm = replace(load_arm(require_plain(folder / "robot.urdf")), name=name)
    trace = Columns(folder / "trace.csv", ["time_s", *arm.joint_names, *PEN, "pen_down"])
    whole = {
        "strokes.csv": sum(map(len, strokes)) >= (summary.get("stroke_points") or 0),
        "trace.csv": len(trace["time_s"]) >= (summary.get("samples") or 0),
    }
    for name in (name for name in whole if not whole[name]):
        raise Refusal(f"{folder / name} is cut short, as by a full disk. {RESTORE}.")
    return Run(folder, summary, strokes, pens_of(summary, len(strokes)), trace, urdf, arm)
