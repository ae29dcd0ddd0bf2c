"""joints.csv and report.html."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from armdraw_gait.analysis import DIRECTIONS, Analysis
from armdraw_gait.inverse_dynamics import GRAVITY, Joint
from armdraw_gait.sampling import runs
from armdraw_metrics.reports.page import COLOURS, Section, new_figure, own_style, write_page
from armdraw_metrics.storage.tables import write_csv
from armdraw_model.arrays import Array

_SYNTHETIC = "This trial is synthetic: armdraw generated it, and nobody was measured."
_Row = tuple[str, str, Callable[[Joint], Array]]
_SHADE: dict[str, Any] = {"color": "#6b7480", "alpha": 0.14, "linewidth": 0}
_ARROW: dict[str, Any] = {"width": 0.002, "head_width": 0.018, "length_includes_head": True}


def write_results(folder: Path, analysis: Analysis, source: str, synthetic: bool = False) -> None:
    """Write joints.csv and report.html. ``source`` names the trial's files."""
    write_csv(folder / "joints.csv", analysis.columns())
    trial, peaks = analysis.trial, analysis.peaks()
    again = ", again after each derivative" if analysis.method.resmooth else ""
    moments: list[_Row] = [("moment", "N m", lambda joint: joint.moment)]
    forces: list[_Row] = [
        ("forward force", "N", lambda joint: joint.force[:, 0]),
        ("upward force", "N", lambda joint: joint.force[:, 1]),
    ]
    motion: list[_Row] = [
        ("angle", "°", lambda joint: np.degrees(joint.angle)),
        ("power", "W", lambda joint: joint.power),
    ]
    segments = [[name, s.length, s.mass, s.inertia] for name, s in analysis.segments.items()]
    sections = [
        Section(
            "The leg and the ground's force",
            "One stride or less, moving to the right. Each arrow is the ground's force on the "
            "foot. It starts where that force acts, the centre of pressure, and 0.5 m of arrow "
            "is the body's weight.",
            stick_figure(analysis),
        ),
        Section(
            "Moments",
            "The turning effort of each joint's muscles and ligaments together. Stance, when the "
            "foot is on the ground, is shaded. The right-hand scales are per kilogram of body "
            "mass. A spike as the foot lands is the unsmoothed force meeting smoothed markers, "
            "and overstates the knee's and the hip's moments.",
            _over_time(analysis, moments),
            [["joint", "direction", "peak (N m)", "peak (N m/kg)", "at (s)"], *peaks],
        ),
        Section(
            "Forces",
            "The net force on the segment below each joint. It leaves out the pull of muscles, so "
            "it is not the force between the bones.",
            _over_time(analysis, forces),
        ),
        Section(
            "Angles and power",
            "Angles have the moments' signs. The hip's is the thigh's from the vertical. Positive "
            "power is generated at the joint, and negative power is absorbed.",
            _over_time(analysis, motion),
        ),
        Section(
            "Method",
            f"The markers were smoothed with {analysis.method.smoothing}{again}. The forces were "
            "not. Velocities and accelerations are central differences, least sure in the "
            "first and last few frames. Newton-Euler equations then run from the foot up.",
            table=[["segment", "length (m)", "mass (kg)", "inertia (kg m²)"], *segments],
        ),
    ]
    if analysis.notices:
        sections.insert(0, Section("About the data", "\n\n".join(analysis.notices)))
    lead = (
        f"{source}: {analysis.mass:g} kg, {len(trial.time)} frames at {1 / trial.step:.4g} Hz, "
        "in the sagittal plane, which is the view from the side."
    )
    if not trial.side:
        lead += " The markers' names do not say which leg this is. Give --side to name it."
    pairs = zip(peaks[::2], peaks[1::2], strict=True)
    largest = [max(pair, key=lambda peak: peak.moment) for pair in pairs]
    headlines = {f"peak {p.joint} {p.direction}": f"{p.per_kilogram:.2f} N m/kg" for p in largest}
    words = ["synthetic" * synthetic, trial.gait, trial.side, "leg"]
    title = f"Inverse dynamics of a {' '.join(filter(None, words))}"
    write_page(folder / "report.html", title, lead, sections, headlines, _SYNTHETIC * synthetic)


@own_style()
def stick_figure(analysis: Analysis) -> Figure:
    """Draw the leg through the stride around its longest stance."""
    trial = analysis.trial
    start, end = max(runs(trial.stance) or [(0, len(trial.time))], key=lambda run: run[1] - run[0])
    margin = (end - start) // 3
    first, last = max(start - margin, 0), min(end + margin, len(trial.time)) - 1
    frames = np.unique(np.linspace(first, last, 19).astype(int))
    # On a treadmill or on stairs the legs would all be drawn in one place, so they are spread out.
    travel = trial.points["hip"][frames[-1], 0] - trial.points["hip"][frames[0], 0]
    shifts = np.linspace(0, 1.6 - travel if abs(travel) < 1.0 else 0, len(frames))
    outline = ("hip", "knee", "ankle", "heel", "mt5", "toe", "ankle")
    figure = new_figure(height=3.8)
    axes = figure.subplots()
    for frame, shift in zip(frames, shifts, strict=True):
        leg = np.array([trial.points[name][frame] for name in outline if name in trial.points])
        x, y = leg[~np.isnan(leg).any(axis=1)].T
        colour = COLOURS[0] if trial.stance[frame] else "#9aa3ad"
        axes.plot(x + shift, y, "o-", color=colour, markersize=2.5, linewidth=1)
        if trial.stance[frame]:
            arrow = 0.5 * trial.force[frame] / (analysis.mass * GRAVITY)
            base = (trial.centre_of_pressure[frame] + shift, trial.floor[frame])
            axes.arrow(*base, *arrow, color=COLOURS[1], zorder=3, **_ARROW)
    if trial.stance.any():
        axes.axhline(np.nanmedian(trial.floor[start:end]), color="black", linewidth=0.8)
    spread = ", with the frames spread out" if shifts.any() else ""
    title = f"{trial.time[frames[0]]:.2f} s to {trial.time[frames[-1]]:.2f} s; stance in blue"
    axes.set(aspect="equal", xlabel=f"forward (m){spread}", ylabel="up (m)", title=title)
    return figure


@own_style()
def _over_time(analysis: Analysis, rows: list[_Row]) -> Figure:
    """Plot a row of the three joints for each quantity."""
    figure = new_figure(height=0.5 + 2.2 * len(rows))
    grid = figure.subplots(len(rows), 3, sharex=True, sharey="row", squeeze=False)
    time, stance, mass = analysis.trial.time, analysis.trial.stance, analysis.mass
    for panels, (label, unit, values) in zip(grid, rows, strict=True):
        for axes, colour, joint in zip(panels, COLOURS, analysis.joints.values(), strict=False):
            axes.plot(time, values(joint), color=colour)
            axes.axhline(0, color="#6b7480", linewidth=0.6)
            axes.fill_between(time, 0, 1, stance, transform=axes.get_xaxis_transform(), **_SHADE)
        panels[0].set_ylabel(f"{label} ({unit})")
        if unit != "°":
            per_kilogram = (lambda y: np.divide(y, mass), lambda y: np.multiply(y, mass))
            panels[-1].secondary_yaxis("right", per_kilogram).set_ylabel(f"{unit}/kg")
    for top, bottom, name in zip(grid[0], grid[-1], analysis.joints, strict=True):
        top.set_title(name if rows[0][1] == "N" else f"{name} (+ is {DIRECTIONS[name][0]})")
        bottom.set(xlabel="time (s)", xlim=(time[0], time[-1]))
    return figure
