"""armdraw inspect."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_common.printing import one_line
from armdraw_metrics.storage.run import load_run

Picture = Annotated[
    Path,
    typer.Argument(
        metavar="PICTURE", help="A scan, or a photograph of the whole sheet on a darker table."
    ),
]


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")], picture: Picture
) -> None:
    """Measure a run's real ink in a picture of its sheet, and add that to its report.

    Example: armdraw inspect runs/batman sheet.jpg
    """
    from armdraw_inspection.inspecting import inspect_run, read_picture  # Too slow for --help.
    from armdraw_metrics.reports.inspection_report import findings

    run = load_run(folder)
    found = inspect_run(run, picture.name, read_picture(picture))
    print(*findings(found), sep="\n")
    if joints := run.summary.get("path_error_mm"):
        print(f"By the joints alone, the path error is {joints['max']:.2f} mm at most.")
    if found.gaps:
        print(
            "To draw the gaps, lay the sheet back exactly, and give this folder to armdraw resume."
        )
    print(f"Report: {one_line(folder / 'report.html')}")
