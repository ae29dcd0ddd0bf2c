"""Pictures and tables for a notebook."""

import base64
import html
from collections.abc import Sequence


def picture(svg: bytes, width: int) -> str:
    """Show an SVG, at most ``width`` pixels wide."""
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return f'<img src="{source}" style="width:{width}px;max-width:100%;background:white">'


def table(rows: Sequence[Sequence[object]]) -> str:
    """Show rows, the header first. Every cell stays text."""
    from armdraw_metrics.page import cell_text  # Matplotlib is slow to import.

    def line(row: Sequence[object], tag: str) -> str:
        return "".join(f"<{tag}>{html.escape(cell_text(cell))}</{tag}>" for cell in row)

    lines = [line(rows[0], "th"), *(line(row, "td") for row in rows[1:])]
    return "<table>" + "".join(f"<tr>{each}</tr>" for each in lines) + "</table>"


def paragraphs(texts: Sequence[str]) -> str:
    """Show those of the texts that are not empty."""
    return "".join(f"<p>{html.escape(text)}</p>" for text in texts if text)
