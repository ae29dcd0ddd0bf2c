"""Drawings for a cell: the planner's times decide their order, and a picture's detail."""

from dataclasses import dataclass, replace

from armdraw_artwork.artwork import PaperSize
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.formats import FORMATS, source_kind
from armdraw_artwork.layout.sheet import lay_out
from armdraw_artwork.sources import artwork_of, drawing_of
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell, load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import plan_figures, split_by_pen
from armdraw_trajectories.timing import estimates


@dataclass(frozen=True)
class PlannedPace:
    """The ``Pace`` of the planner, in a cell or else in the simulator's."""

    options: DrawingOptions
    cell: Cell | None = None

    @property
    def speed(self) -> float:
        return self.options.speed / 1000

    def move_times(self, gaps: Array) -> Array:
        return estimates.move_times(gaps, self.options)

    def refuse_too_long(self, strokes: list[Array]) -> None:
        estimates.refuse_too_long(strokes, self.options)

    def duration(self, drawing: Drawing) -> float:
        cell = self.cell or load_cell()
        paths = [plan_path(part, self.options, cell) for part in split_by_pen(drawing)]
        return plan_figures(drawing, paths)["planned_time_s"]


def load_drawing(
    what: str, options: DrawingOptions, paper_size: PaperSize, cell: Cell | None = None
) -> Drawing:
    """Read a shape, ``text:WORDS``, or a file, then place and order it.

    Args:
        what: As on the command line.
        options: How to read, place and order it.
        paper_size: The sheet's width and height, m.
        cell: Whose plan must keep to a picture's ``--minutes``. Default: the simulator's.
    """
    drawing = drawing_of(what, options, paper_size, PlannedPace(options, cell))
    return replace(drawing, notices=(*drawing.notices, *_ignored(options, what)))


def arrange(
    strokes: list[Array], pens: list[str], options: DrawingOptions, paper_size: PaperSize
) -> Drawing:
    """Place and order strokes, each (n, 2) in m, with the name of each one's pen."""
    return lay_out(artwork_of(strokes, pens), options, paper_size, PlannedPace(options))


def _ignored(options: DrawingOptions, what: str) -> list[str]:
    """A notice for each option that is given, but is for other formats."""
    source, notices = source_kind(what), []
    heeded = "".join(kind.options for kind in FORMATS if kind.name == source)
    heeded += " hatch" if options.caption or source == "text" else ""
    for name, field in DrawingOptions.model_fields.items():
        kinds = ", ".join(kind.name for kind in FORMATS if name in kind.options.split())
        if kinds and name not in heeded.split() and getattr(options, name) != field.default:
            notices.append(f"--{name.replace('_', '-')} is ignored: it is for {kinds} files.")
    return notices
