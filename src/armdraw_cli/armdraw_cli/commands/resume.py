"""armdraw resume."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.settings import DRIVER_ONLY, Settings
from armdraw_cli.earlier_run import inherit
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.session import run_drawing
from armdraw_common.printing import one_line
from armdraw_metrics.cell_changes import cell_changes, require_same_sheet
from armdraw_metrics.remainder import last_pen, missing_strokes
from armdraw_metrics.run import load_run

NOT_INHERITED = {"fault", "start", "fast", *LAYOUT, *DRIVER_ONLY}
"""The driver's arguments can name files to run, so a run folder must not be able to give them."""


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

    Options that are not given are the first run's, except --fault, --start, --fast, --headless
    and --driver-args.

    Example: armdraw resume runs/batman --out runs/batman-rest
    """
    run = load_run(directory)
    given = settings.model_dump(exclude_unset=True)
    settings = inherit(run, given, NOT_INHERITED, live_cell=True)
    strokes, pens = missing_strokes(run)
    if not strokes:
        print(f"The ink of {one_line(directory)} is complete. There is nothing to draw.")
        return
    cell = settings.checked_cell()
    if not same_sheet:
        require_same_sheet(run, cell)
    for change in cell_changes(run, cell):
        print(f"Note: {change} since that run.")
    new_pen = pens[0] != last_pen(run, strokes)
    notices = tuple(run.summary.get("notices", ()))
    drawing = Drawing(strokes, pens, notices, remainder_of=str(run.folder.absolute()))
    outcome = run_drawing(run.summary["what"], drawing, cell, settings, yes, new_pen)
    raise typer.Exit(outcome.announce())
