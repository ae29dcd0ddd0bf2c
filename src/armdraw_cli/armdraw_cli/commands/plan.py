"""armdraw plan."""

from armdraw_bringup.settings import Settings
from armdraw_cli.flags import What, with_settings
from armdraw_cli.session import prepare, summarise
from armdraw_metrics import run_folder
from armdraw_metrics.preview import write_preview
from armdraw_plant.rehearsal import parse_start
from armdraw_schemes.joint_plan import make_plan
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import plan_figures, split_by_pen
from armdraw_trajectories.timing.estimates import time_spent


@with_settings("view")
def command(what: What, settings: Settings) -> None:
    """Check and time a drawing, and write a preview. No node starts, and nothing moves.

    Example: armdraw plan text:Hello --size 150
    """
    cell, drawing = prepare(what, settings)
    paths = [plan_path(part, settings.drawing_options(), cell) for part in split_by_pen(drawing)]
    q = parse_start(settings.start, cell.arm)
    for path in paths:
        q = make_plan(cell, path, q).joints.values[-1]
    figures = plan_figures(drawing, paths)
    folder = run_folder.new_folder(settings.out, what)
    record = {"what": what} | settings.record(cell) | drawing.record()
    write_preview(folder, drawing.strokes, drawing.pens, record, figures, cell)
    print(summarise(what, drawing, cell, settings))
    print("Checked     reach, joint limits and speeds, branch, singularities, clearance")
    print(f"Pen down    {figures['pen_down_mm']:.1f} mm")
    print(f"Pen up      {figures['pen_up_mm']:.1f} mm")
    seconds, spent = figures["planned_time_s"], time_spent(paths, settings.drawing_options(), cell)
    print(f"Draw time   {seconds:.2f} s, or {seconds / 60:.1f} minutes")
    for activity, part in spent.items():
        print(f"  {activity:<11}{part / 60:6.2f} min {part / seconds:4.0%}")
    print(f"Preview     {folder / 'drawing.svg'}")
