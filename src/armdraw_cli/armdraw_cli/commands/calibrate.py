"""armdraw calibrate."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_cli.cell_to_write import writable_cell_file
from armdraw_cli.commands.inspect import Picture
from armdraw_common.printing import one_line
from armdraw_metrics.storage.run import load_run


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The run folder of armdraw draw calibration.")
    ],
    picture: Picture,
    cell: Annotated[
        str, typer.Option(metavar="FILE", help="The cell file that drew it, which is corrected.")
    ] = "",
) -> None:
    """Correct the pen's tip and the paper's place, from a picture of the calibration pattern.

    Example: armdraw calibrate runs/calibration sheet.png --cell cell.yaml
    """
    from armdraw_inspection.calibrating import calibrate  # Too slow for --help.
    from armdraw_inspection.inspecting import read_picture

    file = writable_cell_file(cell, "calibrate")
    correction = calibrate(load_run(folder), picture.name, read_picture(picture), file)
    print(*correction.sentences(), f"Saved in {one_line(file)}.", sep="\n")
