"""What happens before any node starts."""

from pathlib import Path

from armdraw_bringup.settings import Settings
from armdraw_metrics import run_folder
from armdraw_model.cell import Cell
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.sources import load_drawing


def prepare(what: str, settings: Settings) -> tuple[Cell, Drawing]:
    """Load the cell and the drawing, refusing all that can be refused without a plan."""
    cell = settings.checked_cell()
    if settings.out:
        run_folder.check_free(Path(settings.out))
    drawing = load_drawing(what, settings.drawing_options(), cell.paper_size, cell)
    for notice in drawing.notices:
        print(f"Note: {notice}")
    return cell, drawing


def summarise(what: str, drawing: Drawing, cell: Cell, settings: Settings) -> str:
    """Say in a line what is about to be drawn."""
    strokes = f"{len(drawing.strokes)} stroke{'s' * (len(drawing.strokes) != 1)}"
    speed = settings.for_cell(cell).speed
    return (
        f"{what}: {strokes}, {1000 * drawing.pen_down_length:.0f} mm of line at up to "
        f"{speed:g} mm/s{', in the air' * settings.air}, on {cell.arm.name} "
        f"({settings.target}, {settings.scheme}, {settings.controller})"
    )
