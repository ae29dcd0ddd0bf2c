"""What `armdraw plan` leaves: a drawing that was checked and timed, but not drawn."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from armdraw_metrics.drawing_svg import drawing_svg
from armdraw_metrics.files import write_text
from armdraw_metrics.lines import Lines
from armdraw_metrics.run_folder import check_free, write_strokes
from armdraw_metrics.summary import Summary, new_summary, write_summary
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell


def write_plan(
    folder: Path | str,
    strokes: Sequence[Array],
    pens: Sequence[str],
    settings: Mapping[str, Any],
    plan: Mapping[str, Any],
    cell: Cell,
) -> Summary:
    """Write summary.json, strokes.csv and drawing.svg. The arguments are ``open_run``'s."""
    folder = Path(folder)
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    summary = new_summary("plan", pens, settings, plan, cell)
    write_strokes(folder, strokes)
    write_text(folder / "drawing.svg", drawing_svg(summary, Lines.from_strokes(strokes)))
    write_summary(folder, summary)
    return summary
