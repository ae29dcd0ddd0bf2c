"""What is checked before any node starts: all that ``plan`` and ``draw`` refuse alike."""

from pathlib import Path

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.settings import Settings
from armdraw_common.printing import one_line, printable
from armdraw_metrics import run_folder
from armdraw_model.cell import Cell
from armdraw_model.pen_path import PenPath
from armdraw_model.spline import Spline
from armdraw_plant.description import with_origin_errors
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.rehearsal import parse_start
from armdraw_schemes.commanders import sender_type
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import split_by_pen
from armdraw_trajectories.sources import load_drawing


def prepare(what: str, settings: Settings) -> tuple[Cell, Drawing]:
    """Load the cell and the drawing, refusing all that can be refused without a plan."""
    cell = settings.checked_cell()
    if settings.out:
        run_folder.check_free(Path(settings.out))
    drawing = load_drawing(what, settings.drawing_options(), cell.paper_size, cell)
    for notice in drawing.notices:
        print(f"Note: {printable(notice)}")
    return cell, drawing


def check_motion(drawing: Drawing, cell: Cell, settings: Settings) -> list[PenPath]:
    """Return the paths of ``plan_motion``."""
    return plan_motion(drawing, cell, settings)[0]


def plan_motion(
    drawing: Drawing, cell: Cell, settings: Settings
) -> tuple[list[PenPath], list[Spline]]:
    """Time each pen's path, and plan the joints by the very call that the scheme makes.

    The plan starts at the simulated arm's first joints. Only the scheme knows where a real arm
    stands, so it may still refuse the approach from there.
    """
    paths = [plan_path(part, settings.drawing_options(), cell) for part in split_by_pen(drawing)]
    if settings.target == "sim":
        cell = cell.with_description(
            with_origin_errors(cell.urdf(), load_plant_settings(settings.plant))
        )
    start = parse_start(settings.start, cell.arm)
    motions = []
    for path in paths:
        plan = sender_type(settings.hardware_torque).checked_plan(cell, path, start, real=False)
        motions.append(plan.joints)
        start = plan.joints.values[-1]
    return paths, motions


def summarise(what: str, drawing: Drawing, cell: Cell, settings: Settings) -> str:
    """Say in a line what is about to be drawn."""
    strokes = f"{len(drawing.strokes)} stroke{'s' * (len(drawing.strokes) != 1)}"
    speed = settings.for_cell(cell).speed
    return (
        f"{one_line(what)}: {strokes}, {1000 * drawing.pen_down_length:.0f} mm of line at up to "
        f"{speed:g} mm/s{', in the air' * settings.air}, on {cell.arm.name} "
        f"({settings.target}, {settings.scheme}, {settings.controller})"
    )
