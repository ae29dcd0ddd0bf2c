"""drawing.svg: the sheet at its true size, with the strokes and the ink or the pen-up moves."""

import html
import re
from pathlib import Path

import numpy as np

from armdraw_metrics.lines import NO_LINES, Lines
from armdraw_metrics.summary import Summary

TOLERANCE = 2e-6
"""Points that change a line by less than this are left out, m."""

MOST_POINTS = 200_000


def write_drawing(path: Path, summary: Summary, strokes: Lines, ink: Lines | None = None) -> None:
    """Draw ``ink`` over the strokes; with None, preview the strokes and the moves between them."""
    width, height = summary["paper_size_mm"]
    if ink is None:
        layers = [
            ("pen-up", _pen_up_moves(strokes), "#d9541e", 0.2, ' stroke-dasharray="1 1"'),
            ("strokes", strokes, "#1c2430", 0.4, ""),
        ]
    else:
        layers = [("strokes", strokes, "#c3cbd5", 0.9, ""), ("ink", ink, "#0b3a75", 0.3, "")]
    title = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", str(summary.get("what") or "Drawing"))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="0 0 {width:g} {height:g}" style="background: white">',
        f"<title>{html.escape(title)}</title>",
        *(
            f'<path id="{name}" fill="none" stroke="{colour}" stroke-width="{thickness}"{dashes} '
            f'stroke-linecap="round" stroke-linejoin="round" d="{_data(lines, width, height)}"/>'
            for name, lines, colour, thickness, dashes in layers
        ),
        "</svg>\n",
    ]
    path.write_text("\n".join(parts), encoding="utf-8", errors="replace")


def _pen_up_moves(strokes: Lines) -> Lines:
    if not len(strokes):
        return NO_LINES
    ends = np.stack([strokes.points[strokes.ends][:-1], strokes.points[strokes.starts][1:]], axis=1)
    return Lines.from_strokes(list(ends))


def _data(lines: Lines, width: float, height: float) -> str:
    lines = lines.simplified(TOLERANCE, MOST_POINTS)
    on_page = lines.points * (1e3, -1e3) + (width / 2, height / 2)
    return "".join(
        f"{'M' if starts else 'L'}{x:.3f} {y:.3f}"
        for starts, (x, y) in zip(lines.starts.tolist(), on_page.tolist(), strict=True)
    )
