"""armdraw press-test."""

import typer

from armdraw_bringup.settings import Settings
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.session import run_drawing
from armdraw_trajectories.press_pattern import press_pattern


@with_settings(*LAYOUT, "ramp", "force")
def command(settings: Settings, yes: Yes = False) -> None:
    """Draw lines that press ever deeper, over a ruler, to show which press depth is right.

    The depth rises from 0 at the sheet's left edge to the cell's press depth at its right.

    Example: armdraw press-test --cell cell.yaml --plant warped --fast
    """
    settings = settings.model_copy(update={"ramp": True})
    cell = settings.checked_cell()
    outcome = run_drawing("press test", press_pattern(cell), cell, settings, yes)
    status = outcome.announce()
    if outcome.complete:
        print(
            "On the sheet, find the first mark from which all three lines are unbroken. Take the "
            "next one as press_depth_m. The marks are in mm, and the file is in metres."
        )
    raise typer.Exit(status)
