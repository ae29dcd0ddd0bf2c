"""Drawings for a cell: the planner's times decide their order, and a picture's detail."""

from dataclasses import dataclass, replace

from armdraw_artwork.artwork import PaperSize
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.formats import source_kind
from armdraw_artwork.layout.sheet import lay_out
from armdraw_artwork.shapes import POSES
from armdraw_artwork.source_file import SourceFile
from armdraw_artwork.sources import artwork_of, drawing_of
from armdraw_common.errors import Refusal
from armdraw_common.validation import flag_of
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import plan_figures, split_by_pen
from armdraw_trajectories.timing import estimates
from armdraw_trajectories.timing.budget import Budget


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
        budget = Budget.of(self.options)
        # The order that they have is quicker to judge, and is short enough for most drawings.
        duration = estimates.least_duration(strokes, self.options, ordered=True)
        if duration > budget.longest and not self.options.keep_order:
            duration = estimates.least_duration(strokes, self.options)
        budget.check_duration(duration)

    def duration(self, drawing: Drawing) -> float:
        cell = self.cell or load_cell()
        paths = [plan_path(part, self.options, cell) for part in split_by_pen(drawing)]
        return plan_figures(drawing, paths)["planned_time_s"]


def load_drawing(
    what: str | SourceFile, options: DrawingOptions, paper_size: PaperSize, cell: Cell | None = None
) -> Drawing:
    """Read a shape, ``text:WORDS``, or a file, then place and order it.

    Args:
        what: As on the command line, or a file that is in memory.
        options: How to read, place and order it.
        paper_size: The sheet's width and height, m.
        cell: Whose plan must keep to a picture's ``--minutes``. Default: the simulator's.
    """
    kind = what.format.name if isinstance(what, SourceFile) else source_kind(what)
    sources = (kind,) if kind else None  # ``drawing_of`` refuses a source of no known kind.
    options.refuse_idle(sources)
    drawing = drawing_of(what, options.with_poses(cell), paper_size, PlannedPace(options, cell))
    notices = drawing.notices + (_about_the_arm(drawing, options, cell) if cell else ())
    return replace(drawing, sources=sources or (), notices=notices)


def _about_the_arm(drawing: Drawing, options: DrawingOptions, cell: Cell) -> tuple[str, ...]:
    """Say what was assumed of an arm from a file, and which of the pen's turns it will not make.

    A yaw that was typed is refused if the arm cannot follow it.
    """
    arm = cell.arm
    if arm.closed_form or drawing.rotations is None or not cell.can_lift:
        return arm.notes
    if cell.posture.for_whole_poses.holds_spin:
        return arm.notes
    spin = f"The {arm.name} has no joint left for the pen's spin, so it follows no pose's yaw."
    for name, usual in DrawingOptions().with_poses(cell).model_dump(include={*POSES}).items():
        pose = getattr(options, name)
        if pose not in ("", usual) and float(pose.replace("−", "-").split(",")[-1]) % 360:
            raise Refusal(f"{spin} Give {flag_of(name)} a YAW of 0.")
    tilt = f"It follows their tilt only to within pen.max_tilt_rad, {cell.max_tilt:.2g}."
    return (*arm.notes, f"{spin} {tilt}" if cell.pen_leans or cell.posture.freedoms < 5 else spin)


def arrange(
    strokes: list[Array], pens: list[str], options: DrawingOptions, paper_size: PaperSize
) -> Drawing:
    """Place and order strokes, each (n, 2) in m, with the name of each one's pen."""
    drawing = lay_out(artwork_of(strokes, pens), options, paper_size, PlannedPace(options))
    return replace(drawing, sources=("strokes",))
