"""armdraw plan."""

from armdraw_bringup.preflight import check_motion, prepare, summarise
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import What, with_settings
from armdraw_metrics import run_folder
from armdraw_metrics.preview import write_preview
from armdraw_model.printing import one_line
from armdraw_trajectories.sections import plan_figures
from armdraw_trajectories.timing.estimates import time_spent


@with_settings("view")
def command(what: What, settings: Settings) -> None:
    """Check and time a drawing, and write a preview. No node starts, and nothing moves.

    Example: armdraw plan text:Hello --size 150
    """
    cell, drawing = prepare(what, settings)
    paths = check_motion(drawing, cell, settings)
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
    print(f"Preview     {one_line(folder / 'drawing.svg')}")
