"""armdraw plan."""

from pathlib import Path
from typing import Annotated

import typer

import armdraw
from armdraw_bringup.preflight import summarise
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import What, with_settings
from armdraw_common.printing import one_line, printable
from armdraw_metrics import run_folder
from armdraw_trajectories.timing.estimates import time_spent

Trajectory = Annotated[
    Path | None, typer.Option(help="Also write the joints' angles and velocities to this CSV file.")
]


@with_settings("view")
def command(what: What, settings: Settings, trajectory: Trajectory = None) -> None:
    """Check and time a drawing, and write a preview. No node starts, and nothing moves.

    Example: armdraw plan text:Hello --size 150
    """
    if settings.out:
        run_folder.check_free(settings.out)
    plan = armdraw.plan(what, **settings.model_dump(exclude_unset=True, exclude={"out"}))
    cell, drawing, paths, figures = plan.cell, plan.drawing, plan.paths, plan.summary
    written = plan.export(trajectory) if trajectory else None
    folder = plan.save(settings.out)
    for notice in drawing.notices:
        print(f"Note: {printable(notice)}")
    print(summarise(what, drawing, cell, settings))
    print("Checked     reach, joint limits and speeds, branch, singularities, clearance")
    print(f"Pen down    {figures['pen_down_mm']:.1f} mm")
    print(f"Pen up      {figures['pen_up_mm']:.1f} mm")
    seconds, spent = figures["planned_time_s"], time_spent(paths, settings.drawing_options(), cell)
    print(f"Draw time   {seconds:.2f} s, or {seconds / 60:.1f} minutes")
    for activity, part in spent.items():
        print(f"  {activity:<11}{part / 60:6.2f} min {part / seconds:4.0%}")
    print(f"Preview     {one_line(folder / 'drawing.svg')}")
    if written:
        print(f"Trajectory  {one_line(written)}")
