"""From a choice to a checked plan, by the same calls as ``armdraw plan``. All of it is slow."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import PenPath
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.reports.report import name_of
from armdraw_metrics.storage.inspection import pictured_gaps, read_inspection
from armdraw_metrics.storage.run import load_run
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sections import plan_figures
from armdraw_trajectories.sources import load_drawing
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.studio.choices import Source, in_page_terms

PARK = 120.0
"""How high the pen ends, so that hands can change the sheet under it, mm."""

LOW_END = "The arm cannot rise clear of the sheet where this drawing ends, so the pen stays low."

Check = Callable[[Drawing, DrawingOptions], list[PenPath]]
"""Times each pen's path and checks the arm's motion, or raises ``Refusal``."""


@dataclass(frozen=True)
class Plan:
    """A placed drawing, and how it is to be drawn.

    Attributes:
        title: For the run's summary.
        new_pen: The drawing must wait for its first pen to be put in.
        seconds: From the first ink to the last.
    """

    title: str
    drawing: Drawing
    options: DrawingOptions
    new_pen: bool
    sheet: Sheet
    seconds: float = 0.0


def describe(sheet: Sheet, drawing: Drawing, seconds: float | None = None) -> dict[str, Any]:
    """Return what the page shows of a drawing. Its ``paths`` are SVG, in mm from the centre."""
    count, (width, height) = len(drawing.strokes), 1e3 * np.ptp(np.vstack(drawing.strokes), axis=0)
    figures = f"{width:.0f} × {height:.0f} mm, {count:,} stroke{'s' * (count != 1)}"
    if seconds is not None:
        figures += f", {seconds:.0f} s" if seconds < 90 else f", {seconds / 60:.1f} minutes"
    colours, paths = sheet.colours_for(sheet.plan), {}
    for colour in np.unique(colours, axis=0):
        ends = (sheet.plan[(colours == colour).all(axis=1), :, :2] * (1e3, -1e3)).reshape(-1, 4)
        moves = ("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*each) for each in ends.tolist())
        paths[f"#{colour.tobytes().hex()}"] = "".join(moves)
    return {
        "title": sheet.title,
        "figures": figures,
        "pens": sheet.key() if any(drawing.pens) else [],
        "notices": [in_page_terms(notice) for notice in drawing.notices],
        "paths": paths,
    }


@dataclass(frozen=True)
class Planner:
    """Plans for one cell, with the options that the graph was started with as ``defaults``."""

    cell: Cell
    defaults: DrawingOptions
    check: Check

    def plan(
        self, source: Source, given: Mapping[str, object], on_read: Callable[[Sheet, Drawing], None]
    ) -> Plan:
        """Read and place a drawing, show it to ``on_read``, and check it, or raise ``Refusal``."""
        defaults = self.defaults
        if self.cell.can_lift and "park" not in defaults.given:
            defaults = defaults.changed(park=PARK)
        options = defaults.overridden(given, source.kinds).for_cell(self.cell)
        drawing = self._read(source, options)
        sheet = Sheet(name_of({"what": source.what}), drawing.strokes, drawing.pens)
        on_read(sheet, drawing)
        return self._checked(Plan(source.what, drawing, options, len(sheet.pens.names) > 1, sheet))

    def rest(self, stopped: Plan, directory: str) -> Plan:
        """Plan what the measured ink of a run lacks, or raise ``Refusal``."""
        run = load_run(directory)
        pictured = read_inspection(run.folder)
        strokes, pens = pictured_gaps(run, pictured) if pictured else missing_strokes(run)
        if not strokes:
            raise Refusal("Its ink is complete. There is nothing left to draw.")
        drawing = Drawing(strokes, pens, stopped.drawing.notices, remainder_of=directory)
        sheet = Sheet(f"The rest of {name_of(run.summary)}", strokes, pens)
        return self._checked(replace(stopped, drawing=drawing, sheet=sheet))

    def _read(self, source: Source, options: DrawingOptions) -> Drawing:
        if source.data is None:
            return load_drawing(source.what, options, self.cell.paper_size, self.cell)
        with tempfile.TemporaryDirectory(prefix="armdraw-") as folder:
            file = Path(folder, source.what)
            file.write_bytes(source.data)
            try:
                return load_drawing(str(file), options, self.cell.paper_size, self.cell)
            except Refusal as refusal:
                raise Refusal(str(refusal).replace(f"{folder}/", "")) from None

    def _checked(self, plan: Plan) -> Plan:
        try:
            paths = self.check(plan.drawing, plan.options)
        except Refusal:
            if not plan.options.park:
                raise
            drawing = replace(plan.drawing, notices=(*plan.drawing.notices, LOW_END))
            options = plan.options.model_copy(update={"park": 0.0})
            return self._checked(replace(plan, drawing=drawing, options=options))
        return replace(plan, seconds=plan_figures(plan.drawing, paths)["planned_time_s"])
