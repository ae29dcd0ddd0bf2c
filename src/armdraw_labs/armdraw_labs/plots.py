"""What the labs' plots have in common."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from armdraw_metrics.reports.page import new_figure

SHADE: dict[str, Any] = {"color": "#6b7480", "alpha": 0.14, "linewidth": 0}


def panels(
    *titles: str, height: float = 3.4, share: str = "", xlabel: str = "time, s", **settings: Any
) -> tuple[Figure, list[Axes]]:
    """Make a row of plots that ``share`` the axes x or y, each with Matplotlib's ``settings``."""
    figure = new_figure(height=height)
    row = figure.subplots(1, len(titles), sharex="x" in share, sharey="y" in share, squeeze=False)
    for axes, title in zip(row.flat, titles, strict=True):
        axes.set(title=title, xlabel=xlabel, **settings)
    return figure, list(row.flat)


def key_below(figure: Figure, axes: Axes) -> None:
    """Put the key of one plot's labelled lines under the whole figure."""
    lines = axes.get_legend_handles_labels()[0]
    figure.legend(handles=lines, loc="outside lower center", ncols=min(len(lines), 4))


def log_plot(axes: Axes, x: ArrayLike, errors: ArrayLike, style: str = "", **line: Any) -> None:
    """Plot errors on a logarithmic scale, with those of 0 at the size of a rounding error."""
    axes.semilogy(x, np.maximum(errors, 1e-16), style, **line)
