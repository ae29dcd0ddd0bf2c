"""A sweep's table, its CSV, and its costs plotted against the value."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from armdraw_metrics.measuring.tracking import COST_UNITS
from armdraw_metrics.reports import page
from armdraw_metrics.reports.page import COLOURS, Link, Section, cell_text
from armdraw_metrics.reports.report import METHOD
from armdraw_metrics.reports.settings_table import shared_and_own
from armdraw_metrics.storage.summary import COMPLETE, Summary, write_results
from armdraw_metrics.storage.tables import write_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Rows = Sequence[Mapping[str, Any]]
"""For each trial its values, ``status``, ``reason`` and ``figures_of`` its run."""

PLOTTED = {cost: f"{cost}, {unit}" for cost, unit in COST_UNITS.items()}
PLOTTED["max_error_mm"] = "largest path error, mm"

MARKS = (
    "A hollow point is a flawed trial, whose drawing is bad. A cross on the top edge is one that "
    "was refused or stopped early, so its figures cover a part at most."
)


@page.own_style()
def sweep_figure(rows: Rows, varied: Sequence[str]) -> "Figure":
    """Plot each cost against the number that takes most values, with lines for the others."""
    numeric = [name for name in varied if not any(isinstance(row[name], str) for row in rows)]
    counts = {name: len({row[name] for row in rows}) for name in varied}
    if any(counts[name] > len(COLOURS) for name in varied if name not in numeric):
        numeric = []  # A class has more laws than there are colours.
    along = max(numeric or varied, key=counts.__getitem__)
    places = list(dict.fromkeys(row[along] for row in rows))
    lines: dict[str, list[Mapping[str, Any]]] = {}
    for row in sorted(rows, key=lambda row: row[along]) if numeric else rows:
        label = ", ".join(f"{name} {cell_text(row[name])}" for name in varied if name != along)
        lines.setdefault(label, []).append(row)
    figure, key = page.new_figure(height=5.6), {}
    for axes, (cost, title) in zip(
        figure.subplots(2, 2, sharex=True).flat, PLOTTED.items(), strict=True
    ):
        for number, (label, own) in enumerate(lines.items()):
            x = np.array([row[along] if numeric else places.index(row[along]) for row in own])
            done = np.array([row["status"] in COMPLETE for row in own])
            y = np.where(done, np.array([row[cost] for row in own], dtype=float), np.nan)
            colour = COLOURS[number % len(COLOURS)]
            (key[label],) = axes.plot(x, y, "o-" if numeric else "o", color=colour, ms=4)
            if (flawed := np.array([row["status"] == "flawed" for row in own])).any():
                (ring,) = axes.plot(x[flawed], y[flawed], "o", color=colour, mfc="white", ms=7)
                key.setdefault("flawed", ring)
            if not done.all():
                edge = {"transform": axes.get_xaxis_transform(), "clip_on": False, "mew": 2}
                (cross,) = axes.plot(x[~done], np.ones((~done).sum()), "x", color=colour, **edge)
                key.setdefault("refused or stopped", cross)
        axes.set_ylabel(title)
        _scale(axes, "y", [row[cost] for row in rows if row["status"] in COMPLETE and row[cost]])
        if numeric:
            _scale(axes, "x", places)
        else:
            _name_ticks(axes, [str(place) for place in places])
    figure.supxlabel(along, fontsize=10)
    if key := {label: line for label, line in key.items() if label}:
        figure.legend(key.values(), key, loc="outside upper center", ncols=min(len(key), 4))
    page.plain_log_labels(figure)
    return figure


def _name_ticks(axes: "Axes", places: Sequence[str]) -> None:
    """Label the x axis with names, upright where they would collide. A file's needs no folder."""
    names = [Path(place).name for place in places]
    names = [name[-30:] for name in (names if len(set(names)) == len(names) else places)]
    crowded = len(names) * max(map(len, names)) > 50
    axes.set_xticks(range(len(names)), names, rotation=90 * crowded)


def _scale(axes: "Axes", axis: str, values: Sequence[float]) -> None:
    """Make an axis logarithmic if its values span a wide range, and crowd its low end."""
    if values and 0 < 20 * min(values) < max(values) and np.median(values) < 0.35 * max(values):
        axes.set(**{f"{axis}scale": "log"})


def write_sweep(
    folder: Path,
    title: str,
    rows: Rows,
    varied: Sequence[str],
    runs: Sequence[tuple[Path, Summary] | None],
) -> None:
    """Write sweep.csv, summary.json and report.html. ``runs`` has each row's folder and summary."""
    places = [os.path.relpath(run[0], folder) if run else "" for run in runs]
    results = [{**row, "folder": place} for row, place in zip(rows, places, strict=True)]
    write_rows(folder / "sweep.csv", results)
    write_results(folder, "sweep", title=title, varied=list(varied), results=results)
    columns = [name for name in rows[0] if name != "reason"]
    table: list[list[object]] = [["Trial", *columns]]
    failures: list[list[object]] = [["Trial", "Reason"]]
    for number, (row, place) in enumerate(zip(rows, places, strict=True), start=1):
        table.append([Link(str(number), place) if place else number, *(row[c] for c in columns)])
        failures += [[number, row["reason"]]] * (row["status"] != "done")
    shared, _ = shared_and_own({str(run[0]): run[1] for run in runs if run})
    sections = [
        Section("Costs", MARKS * (len(failures) > 1), sweep_figure(rows, varied)),
        Section(
            "Results", "For a trial's own report, run armdraw report on its folder.", table=table
        ),
        *[Section("Trials that were not done", table=failures)] * (len(failures) > 1),
        Section("Settings of every trial", table=[["Setting", "Value"], *shared.items()]),
        METHOD,
    ]
    page.write_page(folder / "report.html", title, _finding(rows, varied), sections)


def _finding(rows: Rows, varied: Sequence[str]) -> str:
    done = [row for row in rows if row["status"] == "done"]
    finding = f"{len(done)} of {len(rows)} trials were done."
    if costed := [row for row in done if row["J_e"] is not None]:
        best = min(costed, key=lambda row: row["J_e"])
        values = ", ".join(f"{name} {cell_text(best[name])}" for name in varied)
        finding += f" Among those, J_e is lowest, at {best['J_e']:.3g} rad² s, with {values}."
    if flawed := [row for row in rows if row["status"] == "flawed"]:
        finding += f" Another {len(flawed)} ran to the end but drew badly."
    return finding
