"""The part of a run's report that shows how the pen met the paper."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from armdraw_metrics import plots
from armdraw_metrics.contact_log import BOTTOMED, DEPTH, FORCE
from armdraw_metrics.lines import Flags
from armdraw_metrics.measures import Measures
from armdraw_metrics.page import COLOURS, Section, new_figure

SKIP_COLOUR, BOTTOMED_COLOUR = plots.LIMIT_COLOUR, COLOURS[4]

LANDING = 0.0002
"""A lagging pen lands this far into its stroke at most, and that is no skip, m."""


def contact_sections(run: Measures) -> Iterator[Section]:
    """Yield the section on depth and force, if the trace has either."""
    trace, planned = run.run.trace, run.run.flags("plan_pen_down")
    shown = [name for name in (DEPTH, FORCE) if name in trace]
    if not shown or run.rehearsal or not run.advances.any():
        return
    sentences = []
    for name, scale, words in ((DEPTH, 1e3, "mm deep"), (FORCE, 1.0, "N")):
        if name in trace:
            order = np.argsort(values := scale * trace[name][planned])
            along = np.cumsum(run.advances[planned][order])
            low, high = np.interp([0.005, 0.995], along / along[-1], values[order])
            sentences.append(
                f"Along 99% of the line the pen pressed {low:.2f} to {high:.2f} {words}."
            )
    if FORCE in trace:
        for rows, did in ((_skips(run), "skipped"), (run.run.flags(BOTTOMED), "bottomed out over")):
            if length := 1e3 * run.advances[rows].sum():
                sentences.append(f"It {did} {length:.1f} mm.")
    else:
        sentences.append(
            "No sensor felt it, so this is its depth under the sheet as the cell has it."
        )
    yield Section("The pen on the paper", " ".join(sentences), contact_figure(run))


def _skips(run: Measures) -> Flags:
    """Flag the rows of each stretch of a stroke that has no ink and is longer than ``LANDING``."""
    missed = run.run.flags("plan_pen_down") & ~run.drawn
    stretch = np.cumsum(np.diff(missed, prepend=False)) * missed
    return missed & (np.bincount(stretch, run.advances)[stretch] > LANDING)


def contact_figure(run: Measures) -> Figure:
    """Plot where the pen skipped or bottomed out, and its depth and force along the strokes."""
    trace, planned = run.run.trace, run.run.flags("plan_pen_down")
    marks = {
        "skipped": (_skips(run), SKIP_COLOUR),
        "bottomed out": (run.run.flags(BOTTOMED) & planned, BOTTOMED_COLOUR),
    }
    marks = {label: mark for label, mark in marks.items() if mark[0].any()}
    curves = [(DEPTH, 1e3, "depth, mm"), (FORCE, 1.0, "force, N")]
    curves = [curve for curve in curves if curve[0] in trace]
    heights = [4.0] * bool(marks) + [1.6] * len(curves)
    figure = new_figure(height=0.6 + sum(heights))
    panels = list(figure.subplots(len(heights), height_ratios=heights, squeeze=False).flat)
    if marks:
        sheet = panels.pop(0)
        key = {"inked": plots.draw_lines(sheet, run.lines, COLOURS[0], 0.9)}
        for label, (rows, colour) in marks.items():
            key[label] = plots.draw_lines(sheet, run.run.tip_lines(rows), colour, 2.2)
        sheet.set(xlabel="x on the paper, mm", ylabel="y, mm")
        sheet.set_aspect("equal", adjustable="datalim")
        figure.legend(key.values(), key, loc="outside upper center", ncols=3)
    along = 1e3 * np.cumsum(run.advances)[planned]
    for axes, (name, scale, label) in zip(panels, curves, strict=True):
        values = scale * trace[name][planned]
        kept = plots.extremes(values)
        axes.plot(along[kept], values[kept], linewidth=1.0)
        for rows, colour in marks.values():
            axes.plot(along[kept], np.where(rows[planned], values, np.nan)[kept], c=colour, lw=2.2)
        if name == FORCE and isinstance(wanted := run.run.summary.get("force"), int | float):
            axes.axhline(wanted, color="k", linestyle="--", linewidth=0.9)
        top = 1.15 * max(values.max(), 0.1)
        axes.set(ylabel=label, ylim=(-0.04 * top, top))
    panels[-1].set_xlabel("distance along the strokes, mm")
    return figure
