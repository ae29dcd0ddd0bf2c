"""The report of ``armdraw probe``: the map as a picture, and how well it met its checks."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from armdraw_metrics.measuring.probing import Grid, Survey
from armdraw_metrics.reports.page import Section, new_figure, own_style, write_page
from armdraw_metrics.storage.summary import write_results


def write_probing_report(folder: Path, found: Survey, paper_size: tuple[float, float]) -> str:
    """Write report.html, height_map.png and summary.json, and return what sums them up."""
    z, worst = 1e3 * found.heights.z, 1e3 * found.residual
    finding = (
        f"The sheet lies from {z.min():+.2f} to {z.max():+.2f} mm off its taught plane. At "
        f"{len(found.checks)} points that it was not fitted to, the map is within {worst:.3f} mm."
    )
    figure = map_figure(found, paper_size)
    figure.savefig(folder / "height_map.png", dpi=110)
    checks = np.column_stack([found.checks, found.misses]) * 1e3
    table = [["x, mm", "y, mm", "Touched at, mm", "Above the map, mm"], *checks.round(3).tolist()]
    sections = [
        Section("The map", "It is the bicubic spline through the dots.", figure),
        Section("The checks", "They lie midway between the dots.", table=table),
    ]
    headlines = {"Out of flat": f"{np.ptp(z):.2f} mm", "Largest miss": f"{worst:.3f} mm"}
    if found.stiffness:
        headlines["Pen's stiffness"] = f"{found.stiffness:.0f} N/m"
    write_page(folder / "report.html", "The sheet's height", finding, sections, headlines)
    results = {"height_mm": [z.min(), z.max()], "residual_mm": worst}
    write_results(folder, "probing", results=results | {"pen_stiffness_n_m": found.stiffness})
    return finding


@own_style()
def map_figure(found: Survey, paper_size: tuple[float, float]) -> Figure:
    """Plot the map's contours, with its touches, and each check's miss."""
    heights = found.heights
    figure = new_figure(7.5, float(np.clip(0.7 + 6 * paper_size[1] / paper_size[0], 3, 9)))
    axes = figure.subplots()
    x, y = np.meshgrid(*(np.linspace(-side / 2, side / 2, 80) for side in paper_size))
    z = 1e3 * heights.at(np.stack([x, y], axis=-1))
    most = max(float(np.abs(z).max()), 0.2)
    shades = axes.contourf(1e3 * x, 1e3 * y, z, 14, cmap="RdBu_r", vmin=-most, vmax=most)
    figure.colorbar(shades, label="height over the taught plane, mm")
    axes.plot(*1e3 * Grid(heights.x, heights.y).points.T, "k.", ms=4, label="fitted")
    axes.plot(*1e3 * found.checks.T[:2], "kx", label="check, with its miss in mm")
    box = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
    for place, miss in zip(1e3 * found.checks[:, :2], 1e3 * found.misses, strict=True):
        axes.annotate(
            f"{miss:+.2f}", place, (0, 7), textcoords="offset points", ha="center", bbox=box
        )
    axes.set(xlabel="x on the paper, mm", ylabel="y, mm", aspect="equal")
    axes.grid(False)
    figure.legend(loc="outside upper center", ncols=2)
    return figure
