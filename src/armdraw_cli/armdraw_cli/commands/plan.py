"""armdraw plan."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from armdraw.results import Plan
from armdraw_bringup.graph import scheme_parameters
from armdraw_bringup.preflight import prepare, summarise
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import What, with_settings
from armdraw_common.printing import one_line, printable
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_schemes.guard import Bounds
from armdraw_trajectories.sections import split_by_pen
from armdraw_trajectories.timing.estimates import time_spent

Trajectory = Annotated[
    Path | None, typer.Option(help="Also write the joints' angles and velocities to this CSV file.")
]


@with_settings("view")
def command(what: What, settings: Settings, trajectory: Trajectory = None) -> None:
    """Check and time a drawing, and write a preview. No node starts, and nothing moves.

    Example: armdraw plan text:Hello --size 150
    """
    spec, order = prepare(what, settings)
    plan = Plan.of(spec, order)
    cell, paths, figures = spec.cell, plan.paths, plan.summary
    written = plan.export(trajectory) if trajectory else None
    folder = plan.save(settings.out)
    for notice in order.drawing.notices:
        print(f"Note: {printable(notice)}")
    print(summarise(spec, order))
    if not cell.arm.closed_form:
        _print_cell(plan)
    print("Checked     reach, joint limits and speeds, branch, singularities, clearance")
    bounds = Bounds.of(cell, scheme_parameters(spec))
    off, deep = 1000 * bounds.path, 1000 * bounds.depth
    print(f"Guarded     a run stops at {off:g} mm off the path, or {deep:g} mm into the paper")
    if len(parts := split_by_pen(order.drawing)) > 1:
        pens = (
            f"{one_line(part.pens[0])} ({1000 * part.pen_down_length:.0f} mm)" for part in parts
        )
        print(f"Pens        {', then '.join(pens)}")
    print(f"Pen down    {figures['pen_down_mm']:.1f} mm")
    print(f"Pen up      {figures['pen_up_mm']:.1f} mm")
    seconds, spent = figures["planned_time_s"], time_spent(paths, order.options, cell)
    print(f"Draw time   {seconds:.2f} s, or {seconds / 60:.1f} minutes")
    for activity, part in spent.items():
        print(f"  {activity:<11}{part / 60:6.2f} min {part / seconds:4.0%}")
    print(f"Preview     {one_line(folder / 'drawing.svg')}")
    if written:
        print(f"Trajectory  {one_line(written)}")


def _print_cell(plan: Plan) -> None:
    """Say where the pen, the sheet and the home of an arm from a file are, as they may be found."""
    cell = plan.cell

    def listed(numbers: Array) -> str:
        return f"[{', '.join(f'{number:g}' for number in numbers.round(3) + 0.0)}]"

    width, height = 1000 * np.array(cell.paper_size)
    paper, pen = cell.paper_in_base, cell.pen_in_tool
    print(
        f"Sheet       {width:.0f} x {height:.0f} mm, at {listed(paper[:3, 3])} m and rpy "
        f"{listed(se3.to_rpy(paper[:3, :3]))} rad in base"
    )
    drawing = np.concatenate([motion.values[motion.times >= 0] for motion in plan.motions])
    tilt = np.degrees(np.arccos(min(1.0, -cell.pen_pose(drawing)[:, 2, 2].max())))
    print(f"Pen         its tip at {listed(pen[:3, 3])} m in the flange, leaning up to {tilt:.1f}°")
    print(f"Home        {listed(cell.arm.home)} rad")
