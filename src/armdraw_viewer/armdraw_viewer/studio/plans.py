"""From a choice to a checked plan, by the same calls as ``armdraw plan``. All of it is slow."""

import contextlib
import functools
from dataclasses import dataclass, replace

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.source_file import SourceFile
from armdraw_bringup.preflight import plan_motion
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.reports.inspection_report import findings
from armdraw_metrics.reports.report import name_of
from armdraw_metrics.storage.inspection import pictured_gaps, read_inspection
from armdraw_metrics.storage.run import load_run
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order
from armdraw_trajectories.sections import plan_figures
from armdraw_trajectories.sources import load_drawing
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.studio.choices import Choice, Source, examples

PARK = 120.0
"""How high the pen ends, so that hands can change the sheet under it, mm."""

LOW_END = "The arm cannot rise clear of the sheet where this drawing ends, so the pen stays low."


@dataclass(frozen=True)
class Plan:
    """A placed drawing, how it is to be drawn, and what the page shows of it.

    Attributes:
        size: Its extent and its number of strokes, in words.
        seconds: From the first ink to the last. None until it has passed the check.
    """

    order: Order
    sheet: Sheet
    thumbnail: str
    size: str
    seconds: float | None = None

    @classmethod
    def of(cls, order: Order, title: str) -> "Plan":
        """Make the pictures and the words for an order."""
        sheet, strokes = Sheet(title, order.drawing), order.drawing.strokes
        width, height = 1e3 * np.ptp(np.vstack(strokes), axis=0)
        size = f"{width:.0f} × {height:.0f} mm · {len(strokes):,} stroke{'s' * (len(strokes) != 1)}"
        return cls(order, sheet, sheet.thumbnail(), size)

    @property
    def figures(self) -> str:
        """Its size and its time, in words."""
        return self.size if self.seconds is None else f"{self.size} · {duration(self.seconds)}"


def duration(seconds: float) -> str:
    """Put a time into words."""
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.1f} minutes"


_newest_file = functools.lru_cache(1)(SourceFile)
"""An upload is never written to the disk. It is kept while its caption is being typed."""


@functools.cache
def _resolved(settings: str) -> RunSpec:
    return resolve(Settings.model_validate_json(settings))


@dataclass(frozen=True)
class Planner:
    """Plans for the graph that was started with ``settings``, in JSON. Its methods may refuse.

    It can be sent to another process, which then loads the cell once.
    """

    settings: str

    @property
    def spec(self) -> RunSpec:
        """The graph's cell, and its options, which are each drawing's defaults."""
        return _resolved(self.settings)

    def read(self, choice: Choice) -> Plan:
        """Read and place a drawing."""
        source, cell, defaults = choice.source, self.spec.cell, self.spec.options
        assert source
        if cell.can_lift and "park" not in defaults.given:
            defaults = defaults.changed(park=PARK)
        options = defaults.overridden(choice.given(defaults), [source.kind]).for_cell(cell)
        drawing, inks = self._load(source, options), choice.used_inks
        if len(inks) == 1:
            drawing = replace(drawing, pens=[*inks] * len(drawing.strokes), pen_colors={})
        ask = bool(inks) or len(set(drawing.pens)) > 1
        order = Order(source.what, drawing, options, ask_for_pen=ask)
        return Plan.of(order, name_of({"what": source.what}))

    def check(self, plan: Plan) -> Plan:
        """Time each pen's path, and check the arm's motion."""
        order = plan.order
        try:
            paths, _ = plan_motion(self.spec, order)
        except Refusal:
            if not order.options.park:
                raise
            drawing = replace(order.drawing, notices=(*order.drawing.notices, LOW_END))
            options = order.options.model_copy(update={"park": 0.0})
            return self.check(replace(plan, order=replace(order, drawing=drawing, options=options)))
        return replace(plan, seconds=plan_figures(order.drawing, paths)["planned_time_s"])

    def rest(self, stopped: Order, directory: str) -> Plan:
        """Plan and check what the measured ink of a run lacks."""
        run = load_run(directory)
        pictured = read_inspection(run.folder)
        strokes, pens = pictured_gaps(run, pictured) if pictured else missing_strokes(run)
        if not strokes:
            raise Refusal("Its ink is complete. There is nothing left to draw.")
        whole = stopped.drawing
        rest = Drawing(strokes, pens, whole.notices, None, directory, pen_colors=whole.pen_colors)
        title = f"The rest of {name_of(run.summary)}"
        return self.check(Plan.of(replace(stopped, drawing=rest), title))

    def gallery(self) -> dict[str, str]:
        """Return each example's thumbnail."""
        thumbnails = {}
        for label, source in examples().items():
            with contextlib.suppress(Refusal):  # Its preview will say why.
                thumbnails[label] = Sheet("", self._load(source, DrawingOptions())).thumbnail()
        return thumbnails

    def _load(self, source: Source, options: DrawingOptions) -> Drawing:
        what = source.what if source.data is None else _newest_file(source.what, source.data)
        return load_drawing(what, options, self.spec.cell.paper_size, self.spec.cell)


def inspect(directory: str, name: str, picture: bytes) -> tuple[list[str], bool]:
    """Measure a picture of a run's sheet. Return the findings, and whether there are gaps."""
    from armdraw_inspection.inspecting import inspect_run  # It loads scikit-image.

    found = inspect_run(load_run(directory), name, picture)
    return findings(found), bool(found.gaps)
