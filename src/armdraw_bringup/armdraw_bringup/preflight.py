"""What is checked before any node starts: all that ``plan`` and ``draw`` refuse alike."""

from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common.printing import one_line
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_plant.description import with_origin_errors
from armdraw_plant.rehearsal import parse_start
from armdraw_schemes.factory import commander_type
from armdraw_schemes.rehearsal import raised
from armdraw_trajectories.learning import reuse
from armdraw_trajectories.learning.rehearsals import require_short
from armdraw_trajectories.order import Order
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import split_by_pen
from armdraw_trajectories.sources import load_drawing


def prepare(what: str, settings: Settings) -> tuple[RunSpec, Order]:
    """Load the cell and the drawing, refusing all that can be refused without a plan."""
    spec = resolve(settings)
    return spec, spec.order(what, load_drawing(what, spec.options, spec.cell.paper_size, spec.cell))


def plan_motion(spec: RunSpec, order: Order) -> tuple[list[PenPath], list[Spline]]:
    """Time each pen's path, and plan the joints by the very call that the scheme makes.

    The plan starts at the simulated arm's first joints. Only the scheme knows where a real arm
    stands, so it may still refuse the approach from there.
    """
    settings, cell = spec.settings, spec.cell
    paths = [plan_path(part, order.options, cell) for part in split_by_pen(order.drawing)]
    if order.options.learns:
        require_short(paths)
    if order.options.learnt:
        reuse.read_fitting(order, reuse.circumstances(order, spec.record(), cell))
    if spec.plant and not spec.target.uses_driver:
        cell = cell.with_description(with_origin_errors(cell.urdf(), spec.plant))
    start = parse_start(settings.start, cell.arm)
    motions = []
    for path in paths:
        plan = commander_type(settings).checked_plan(cell, path, start, real=False)
        if order.options.learn:
            commander_type(settings).checked_plan(cell, raised(path), start, real=False)
        motions.append(plan.joints)
        start = plan.joints.values[-1]
    return paths, motions


def summarise(spec: RunSpec, order: Order) -> str:
    """Say in a line what is about to be drawn."""
    drawing, options = order.drawing, order.options
    strokes = f"{len(drawing.strokes)} stroke{'s' * (len(drawing.strokes) != 1)}"
    return (
        f"{one_line(order.what)}: {strokes}, {1000 * drawing.pen_down_length:.0f} mm of line at up "
        f"to {options.speed:g} mm/s{', in the air' * options.air}, on {spec.cell.arm.name} "
        f"({spec.target}, {spec.scheme.name}, {spec.controller.name})"
        + f", after up to {options.learn} rehearsal{'s' * (options.learn > 1)}"
        * bool(options.learn)
    )
