"""armdraw draw."""

import typer

from armdraw_bringup.preflight import prepare
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import What, Yes, with_settings
from armdraw_cli.running import run_drawing


@with_settings()
def command(what: What, settings: Settings, yes: Yes = False) -> None:
    """Start the graph, draw, and write a run folder.

    Example: armdraw draw batman --speed 100 --accel 1000 --view
    """
    raise typer.Exit(run_drawing(*prepare(what, settings), yes).announce())
