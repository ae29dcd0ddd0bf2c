"""armdraw resume."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.earlier_run import inherit
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.running import run_drawing
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_metrics.measuring.cell_changes import cell_changes, require_same_sheet
from armdraw_metrics.measuring.remainder import last_pen, missing_strokes
from armdraw_metrics.storage.inspection import pictured_gaps, read_inspection
from armdraw_metrics.storage.run import load_run


@with_settings(*LAYOUT)
def command(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The interrupted run's folder.")],
    settings: Settings,
    yes: Yes = False,
    same_sheet: Annotated[
        bool,
        typer.Option("--same-sheet", help="The half-drawn sheet has moved, and was taught again."),
    ] = False,
) -> None:
    """Draw what a run's measured ink lacks, into a new run folder.

    After armdraw inspect, that is what the picture showed to be missing.

    Options that are not given are the first run's, except --fault, --start, --fast, --headless
    and --driver-args.

    Example: armdraw resume runs/batman --out runs/batman-rest
    """
    run = load_run(directory)
    if run.summary.get("heights"):
        raise Refusal(
            "That run left the paper, so no ink tells what is missing. Use armdraw rerun."
        )
    settings = inherit(run, settings.given, "resume", live_cell=True)
    pictured = read_inspection(run.folder)
    strokes, pens = pictured_gaps(run, pictured) if pictured else missing_strokes(run)
    if pictured:
        print(f"The gaps are those that armdraw inspect found in {one_line(pictured.picture)}.")
    if not strokes:
        print(f"The ink of {one_line(directory)} is complete. There is nothing to draw.")
        return
    spec = resolve(settings)
    if not same_sheet:
        require_same_sheet(run, spec.cell)
    for change in cell_changes(run, spec.cell):
        print(f"Note: {change} since that run.")
    new_pen = len(set(run.pens)) > 1 if pictured else pens[0] != last_pen(run, strokes)
    notices = tuple(run.summary.get("notices", ()))
    whole, colors = str(run.folder.absolute()), run.summary.get("pen_colors", {})
    drawing = Drawing(strokes, pens, notices, remainder_of=whole, pen_colors=colors)
    order = replace(spec.order(run.summary["what"], drawing), ask_for_pen=new_pen)
    raise typer.Exit(run_drawing(spec, order, yes).announce())
