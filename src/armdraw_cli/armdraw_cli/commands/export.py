"""armdraw export."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_common.printing import one_line
from armdraw_metrics.exports import export

SCAN = {".png": "armdraw_inspection.true_sheet:write_scan"}


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A run folder, or for plots any with a report.")
    ],
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="New files: .pdf, .svg, .mcap, .gif or .png."),
    ],
) -> None:
    """Write a report's plots as PDF or SVG, or a run as a rosbag or a GIF.

    With {} in its name, a .pdf or .svg becomes one file for each plot.

    A .png is a scan of a simulated run's true sheet, for armdraw inspect.

    Example: armdraw export runs/batman 'figures/{}.pdf' batman.mcap batman.gif
    """
    for file in files:
        for written in export(folder, file, SCAN):
            print(f"Wrote {one_line(written)}")
