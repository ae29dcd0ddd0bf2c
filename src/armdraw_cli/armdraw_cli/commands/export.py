"""armdraw export."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_common.printing import one_line
from armdraw_metrics.exports import export
from armdraw_metrics.storage.run import load_run

SCAN = {".png": "armdraw_inspection.true_sheet:write_scan"}


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="New files, each a .mcap, .gif or .png.")
    ],
) -> None:
    """Write a run as a rosbag for RViz, PlotJuggler or Foxglove, or as a GIF.

    A .png is a scan of a simulated run's true sheet, for armdraw inspect.

    Example: armdraw export runs/batman batman.mcap batman.gif
    """
    run = load_run(folder)
    for file in files:
        print(f"Wrote {one_line(export(run, file, SCAN))}")
