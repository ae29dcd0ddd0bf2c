"""armdraw report: make a run folder's report again."""

from pathlib import Path
from typing import Annotated

import typer

from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line, printable
from armdraw_metrics.reports.circumstances import ending
from armdraw_metrics.reports.report import amount
from armdraw_metrics.storage.run_folder import finish_run
from armdraw_metrics.storage.summary import error_of


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
) -> None:
    """Measure a run's trace again, and rewrite its summary, drawing and report.

    This also completes the folder of a run that was killed.

    Example: armdraw report runs/20250131-140502-batman
    """
    try:
        summary = finish_run(folder)
    except OSError as error:
        raise Refusal(
            f"Cannot write in {folder}: {error.strerror}. Copy it to a place where you can."
        ) from error
    if ended := ending(summary):
        print(f"This run {printable(ended)}")
    if error_mm := error_of(summary):
        kind = "Path error" if summary["path_error_mm"] else "Error in the air"
        kind = "Ink error" if summary["ink_error_mm"] and summary["path_error_mm"] else kind
        print(f"{kind}: {amount(error_mm['max'], 'mm')} max, {amount(error_mm['rms'], 'mm')} RMS")
    else:
        print("There is no ink.")
    print(f"Report: {one_line(folder / 'report.html')}")
