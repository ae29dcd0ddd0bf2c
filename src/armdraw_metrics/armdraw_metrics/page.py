"""A report: one HTML file of text, plots and tables, which opens offline."""

import base64
import io
import math
import numbers
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

COLOURS = ("#0b62a4", "#d9541e", "#1a8f5f", "#8b4fb3", "#c79100", "#2aa5c4", "#7a5238", "#cf4d8f")
"""The colours of a plot's lines, in order."""

STYLE: dict = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e8eb",
    "font.size": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "svg.hashsalt": "armdraw",
    "text.parse_math": False,  # A $ in a user's title stays a $.
    "text.usetex": False,
}


@dataclass(frozen=True)
class Section:
    """A heading with its text, then its plot, then its table.

    Attributes:
        text: Plain text. An empty line starts a new paragraph.
        table: Rows, the header first. A cell is text, a number, or None for a dash.
    """

    title: str
    text: str = ""
    figure: Figure | None = None
    table: Sequence[Sequence[object]] | None = None


def new_figure(width: float = 9.0, height: float = 3.4) -> Figure:
    """Make an empty figure in the reports' style; ``figure.subplots`` fills it. Sizes in inches."""
    mpl.rcParams.update(STYLE)
    return Figure(figsize=(width, height), layout="constrained")


def write_page(
    path: Path | str,
    title: str,
    lead: str,
    sections: Sequence[Section],
    figures: Mapping[str, str] | None = None,
    warning: str = "",
) -> None:
    """Write a page: the title, a ``warning``, the lead, headline ``figures`` by label, sections."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(cell=cell_text, image=_data_uri)
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    html = environment.from_string(source).render(
        title=title, lead=lead, sections=sections, figures=figures or {}, warning=warning
    )
    Path(path).write_text(html, encoding="utf-8", errors="replace")


def cell_text(cell: object) -> str:
    """Show a table's cell: a number to four digits, and a dash for None or NaN."""
    if cell is None or (isinstance(cell, numbers.Real) and math.isnan(cell)):
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, numbers.Real) and not isinstance(cell, numbers.Integral):
        return f"{float(cell):.0f}" if 1e4 <= abs(float(cell)) < 1e9 else f"{float(cell):.4g}"
    return str(cell)


def _data_uri(figure: Figure) -> str:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            # The logarithmic scales' own labels are mathtext, which is off.
            if axis.get_scale() in ("log", "symlog") and axis.isDefault_majfmt:
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
                low, high = sorted(axis.get_view_interval())
                narrow = low > 0 and high < 10 * low
                axis.set_minor_formatter(axis.get_major_formatter() if narrow else NullFormatter())
    svg = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
