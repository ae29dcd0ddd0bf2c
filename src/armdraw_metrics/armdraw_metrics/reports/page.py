"""A report: one HTML file of text, plots and tables, which opens offline."""

import base64
import contextlib
import functools
import io
import math
import numbers
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from armdraw_metrics.reports.chart import Chart
from armdraw_metrics.storage.files import write_text

if TYPE_CHECKING:  # Matplotlib is slow to import, and a run's report needs none of it.
    import jinja2
    from matplotlib.figure import Figure

COLOURS = ("#0b62a4", "#d9541e", "#1a8f5f", "#8b4fb3", "#c79100", "#2aa5c4", "#7a5238", "#cf4d8f")
"""The colours of a plot's lines, in order."""

SHORT_CELL = 18
"""A cell of up to so many characters, such as a number, is never broken across lines."""

PAGE_CHARACTERS = 92
"""How many characters of a table fit across A4, counting two for the gap after each column."""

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
    "svg.fonttype": "none",  # The browser sets the text, which is quicker than outlining it here.
    "svg.hashsalt": "armdraw",
    "text.parse_math": False,  # A $ in a user's title stays a $.
    "text.usetex": False,
}


@dataclass(frozen=True)
class Link:
    """A table's cell that leads to a file, whose ``path`` is relative to the page."""

    text: str
    path: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Section:
    """A heading with its text, then its plot, then its table.

    Attributes:
        text: Plain text. An empty line starts a new paragraph.
        figure: A plot, or the contents of an SVG or JPEG file.
        table: Rows, the header first. A cell is text, a number, a ``Link``, or None for a dash.
    """

    title: str
    text: str = ""
    figure: "bytes | Chart | Figure | None" = None
    table: Sequence[Sequence[object]] | None = None


@contextlib.contextmanager
def own_style() -> Iterator[None]:
    """Give Matplotlib the reports' style in a block or a function, and then the program's again."""
    import matplotlib as mpl

    with mpl.rc_context(STYLE):
        yield


def new_figure(width: float = 9.0, height: float = 3.4) -> "Figure":
    """Make an empty figure, to be filled under ``own_style``. Sizes are in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def write_page(
    path: Path | str,
    title: str,
    lead: str,
    sections: Sequence[Section],
    figures: Mapping[str, str] | None = None,
    warning: str = "",
    notes: Sequence[str] = (),
) -> None:
    """Write a page: the title, ``warning``, ``notes``, lead, headline ``figures`` and sections."""
    parts = {"sections": sections, "figures": figures or {}, "warning": warning, "notes": notes}
    write_text(path, _template("page.html").render(title=title, lead=lead, **parts))


def notebook_html(
    texts: Sequence[str], svg: bytes, width: int, table: Sequence[Sequence[object]]
) -> str:
    """Show paragraphs, an SVG that is at most ``width`` pixels wide, and a table in a notebook."""
    return _template("notebook.html").render(texts=texts, svg=svg, width=width, table=table)


@functools.cache
def _template(name: str) -> "jinja2.Template":
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters.update(cell=cell_text, image=lambda plot: _data_uri(plot), parts=_parts_that_fit)
    return pages.get_template(name, globals={"short": SHORT_CELL})


def cell_text(cell: object) -> str:
    """Show a table's cell: a number to four digits, and a dash for None or NaN."""
    if cell is None or (isinstance(cell, numbers.Real) and math.isnan(cell)):
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, numbers.Real) and not isinstance(cell, numbers.Integral):
        return f"{float(cell):.0f}" if 1e4 <= abs(float(cell)) < 1e9 else f"{float(cell):.4g}"
    return str(cell)


def _parts_that_fit(table: Sequence[Sequence[object]] | None) -> list[list[list[object]]]:
    """Cut a table that is too wide for A4 into parts, each of which repeats the first column."""
    if not table:
        return []
    widths = [2 + _width(*column) for column in zip(*table, strict=True)]
    parts = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[each] for each in parts[-1]) + widths[column] > PAGE_CHARACTERS:
            parts.append([0])
        parts[-1].append(column)
    return [[[row[column] for column in part] for row in table] for part in parts]


def _width(head: object, *cells: object) -> int:
    """Count the characters that a column needs. Its head breaks at spaces, and so do long cells."""
    unbroken = [*cell_text(head).split(), *(cell_text(cell)[:SHORT_CELL] for cell in cells)]
    return max(map(len, unbroken), default=0)


def plain_log_labels(figure: "Figure") -> None:
    """Label logarithmic axes with plain numbers."""
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            # The logarithmic scales' own labels are mathtext, which is off.
            if axis.get_scale() in ("log", "symlog") and axis.isDefault_majfmt:
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
                low, high = sorted(axis.get_view_interval())
                narrow = low > 0 and high < 100 * low
                if narrow and high > 5 * low:
                    axis.set_minor_locator(LogLocator(subs=(2, 5)))
                axis.set_minor_formatter(axis.get_major_formatter() if narrow else NullFormatter())


@own_style()
def as_svg(figure: "Figure") -> bytes:
    """Render a figure."""
    plain_log_labels(figure)
    svg = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return svg.getvalue()


def _data_uri(plot: "bytes | Chart | Figure") -> str:
    if not isinstance(plot, bytes):
        plot = plot.svg() if isinstance(plot, Chart) else as_svg(plot)
    kind = "jpeg" if plot.startswith(b"\xff\xd8") else "svg+xml"
    return f"data:image/{kind};base64,{base64.b64encode(plot).decode()}"
