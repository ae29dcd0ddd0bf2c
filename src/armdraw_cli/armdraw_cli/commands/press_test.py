"""armdraw press-test."""

import typer

from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.running import run_drawing
from armdraw_trajectories.press_pattern import press_pattern


@with_settings(*LAYOUT, "force", ramp=True)
def command(settings: Settings, yes: Yes = False) -> None:
    """Draw lines that press ever deeper, over a ruler, to show which press depth is right.

    The depth rises from 0 at the sheet's left edge to the cell's press depth at its right.

    Example: armdraw press-test --cell cell.yaml --plant warped --fast
    """
    spec = resolve(settings)
    outcome = run_drawing(spec, spec.order("press test", press_pattern(spec.cell)), yes)
    status = outcome.announce()
    if outcome.complete:
        print(
            "On the sheet, find the first mark from which all three lines are unbroken. Take the "
            "next one as press_depth_m. The marks are in mm, and the file is in metres."
        )
    raise typer.Exit(status)
