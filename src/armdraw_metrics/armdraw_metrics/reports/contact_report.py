"""The part of a run's report that shows how the pen met the paper."""

from collections.abc import Iterator

import numpy as np

from armdraw_metrics.measuring.lines import Flags
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.recording.contact_log import BOTTOMED, DEPTH, FORCE
from armdraw_metrics.reports import plots
from armdraw_metrics.reports.chart import Axis, Chart, Panel
from armdraw_metrics.reports.page import COLOURS, Section

LANDING = 0.0002
"""A lagging pen lands this far into its stroke at most, and that is no skip, m."""

QUANTITIES = ((DEPTH, 1e3, "depth", "mm"), (FORCE, 1.0, "force", "N"))


def contact_sections(run: Measures) -> Iterator[Section]:
    """Yield the section on depth and force, if the trace has either."""
    trace, rows = run.run.trace, run.run.flags("plan_pen_down") | run.drawn
    if not (DEPTH in trace or FORCE in trace) or run.rehearsal or not run.advances.any():
        return
    marks = [
        ("skipped", "skipped", _skips(run), plots.LIMIT_COLOUR),
        ("bottomed out", "bottomed out over", run.run.flags(BOTTOMED), COLOURS[4]),
    ]
    marks = [mark for mark in marks if mark[2].any()]
    along, sentences, panels = 1e3 * np.cumsum(run.advances)[rows], [], []
    x = Axis.around("distance along the strokes, mm", [along])
    if marks:
        lines = [plots.sheet_curve(run.lines, COLOURS[0], "inked", 1.3)]
        lines += [plots.sheet_curve(run.run.tip_lines(at), c, name, 3) for name, _, at, c in marks]
        panels.append(plots.sheet_panel(lines))
    for column, scale, name, unit in (each for each in QUANTITIES if each[0] in trace):
        order = np.argsort(values := scale * trace[column][rows])
        length = np.cumsum(run.advances[rows][order])
        low, high = np.interp([0.005, 0.995], length / length[-1], values[order])
        sentences.append(
            f"The {name} ranged from {values.min():.2f} to {values.max():.2f} {unit}, and along "
            f"99% of the line from {low:.2f} to {high:.2f} {unit}."
        )
        curves = [plots.curve(along, values, COLOURS[0])]
        for _, _, at, colour in marks:
            curves.append(plots.curve(along, np.where(at[rows], values, np.nan), colour, width=3))
        if column == FORCE and isinstance(wanted := run.run.summary.get("force"), int | float):
            curves.append(plots.level(wanted, x)._replace(colour="black", label="force asked for"))
        y = Axis.around(f"{name}, {unit}", [np.array([0, 0.1]), *(each.y for each in curves)])
        panels.append(Panel(curves, x, y))
    sentences += [
        f"The pen {did} {1e3 * run.advances[at].sum():.1f} mm." for _, did, at, _ in marks
    ]
    if FORCE not in trace:
        sentences.append("No sensor felt it, so its depth is under the sheet as the cell has it.")
    yield Section("The pen on the paper", " ".join(sentences), Chart([[each] for each in panels]))


def _skips(run: Measures) -> Flags:
    """Flag the rows of each stretch of a stroke that has no ink and is longer than ``LANDING``."""
    missed = run.run.flags("plan_pen_down") & ~run.drawn
    stretch = np.cumsum(np.diff(missed, prepend=False)) * missed
    return missed & (np.bincount(stretch, run.advances)[stretch] > LANDING)
