"""The plots of a run. Each takes one or more runs by label, so comparisons share them."""

import math
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from armdraw_metrics.lines import Lines
from armdraw_metrics.measures import Measures
from armdraw_metrics.page import COLOURS, new_figure
from armdraw_model.arrays import Array

Runs = Mapping[str, Measures]
Curve = tuple[Array, Array]

BUCKETS = 700
"""A curve keeps its lowest and its highest point in each of this many stretches."""

MOST_POINTS = 30_000
STROKE_COLOUR = "#c3cbd5"
LIMIT_COLOUR = "#b3261e"


def extremes(values: Array, buckets: int = BUCKETS) -> np.ndarray:
    """Index a curve's ends and the extremes of each stretch. A stretch of NaN stays a gap."""
    size = math.ceil(len(values) / buckets)
    if size <= 2:
        return np.arange(len(values))
    rows = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    gaps = np.isnan(rows)
    within = [np.where(gaps, np.inf, rows).argmin(1), np.where(gaps, -np.inf, rows).argmax(1)]
    indices = (np.array(within) + size * np.arange(len(rows))).ravel()
    return np.unique(np.append(indices.clip(max=len(values) - 1), [0, len(values) - 1]))


def magnification(runs: Iterable[Measures]) -> float:
    """Choose 1, 2 or 5 times a power of ten, so that the largest error shows but stays near."""
    measured = [(run.error.ink.worst, run.strokes.points) for run in runs if run.error]
    size = max(max(np.ptp(points, axis=0).max(), 0.01) for _, points in measured)
    wanted = float(np.clip(0.03 * size / max(*(worst for worst, _ in measured), 1e-9), 1, 1000))
    decade = 10 ** math.floor(math.log10(wanted))
    return max(step * decade for step in (1, 2, 5) if step * decade <= wanted)


def ink_figure(runs: Runs, factor: float = 1.0) -> Figure:
    """Plot the ink over the strokes, moved ``factor`` times as far from them as it really is."""
    strokes = next(iter(runs.values())).strokes
    width, height = np.ptp(strokes.points, axis=0) + 0.02 if len(strokes) else (1, 1)
    figure = new_figure(height=float(np.clip(8 * height / width + 0.6, 3, 6)))
    axes = figure.subplots()
    handles = [_draw_lines(axes, strokes, STROKE_COLOUR, 3.0 if len(strokes) < 5000 else 1.0)]
    labels = ["asked for"]
    for (label, run), colour in zip(runs.items(), _colours(runs), strict=True):
        lines = run.lines
        if factor != 1 and run.error:
            ink = run.error.ink
            lines = Lines(ink.lines.points + (factor - 1) * ink.offsets, ink.lines.starts)
        handles.append(_draw_lines(axes, lines, colour, 0.9 if len(strokes) < 5000 else 0.4))
        labels.append(label if len(lines) else f"{label} (none)")
        if len(runs) == 1 and run.error and factor != 1:
            worst_at = 1e3 * run.error.larger.worst_at
            handles += axes.plot(*worst_at, "o", color=LIMIT_COLOUR, fillstyle="none", ms=11)
            labels.append("largest error")
    axes.set(xlabel="x on the paper, mm", ylabel="y, mm")
    axes.set_aspect("equal", adjustable="datalim")
    figure.legend(handles, labels, loc="outside upper center", ncols=_columns(labels))
    return figure


def error_figure(runs: Runs) -> Figure:
    """Plot the path error both ways: along the plan's time, and along the strokes."""

    def from_ink(run: Measures) -> Curve | None:
        if run.error is None:
            return None
        clock = run.run.trace["plan_time_s"] if run.has_reference.any() else run.times
        ink = run.error.ink
        return clock[run.drawn][ink.source], 1e3 * ink.distances

    def from_strokes(run: Measures) -> Curve | None:
        if run.error is None:
            return None
        lengths = run.error.strokes.lines.lengths()
        return 1e3 * (np.cumsum(lengths) - lengths), 1e3 * run.error.strokes.distances

    figure = new_figure(height=4.4)
    upper, lower = figure.subplots(2)
    _compare(upper, runs, from_ink, "ink to stroke, mm", "time along the plan, s")
    _compare(lower, runs, from_strokes, "stroke to ink, mm", "distance along the strokes, mm")
    return _with_legend(figure, runs)


def pen_motion_figure(runs: Runs) -> Figure:
    """Plot the inking tip's speed and acceleration against their limits."""
    figure = new_figure(height=4.2)
    upper, lower = figure.subplots(2, sharex=True)
    _compare(upper, runs, lambda run: (run.times, 1e3 * run.pen_motion[0]), "speed, mm/s", "")
    _compare(lower, runs, lambda run: (run.times, 1e3 * run.pen_motion[1]), "acceleration, mm/s²")
    for axes, key in ((upper, "speed"), (lower, "accel")):
        for limit in filter(None, {run.run.summary.get(key) for run in runs.values()}):
            _limit(axes, limit)
            axes.set_ylim(top=max(axes.get_ylim()[1], 1.1 * limit))
    return _with_legend(figure, runs)


def joints_figure(run: Measures) -> Figure:
    """Plot each joint's angle between its limits, and its speed as a share of its limit."""
    arm, trace = run.run.arm, run.run.trace
    figure = new_figure(height=5.2)
    upper, lower = figure.subplots(2, sharex=True)
    for number, joint in enumerate(arm.joint_names):
        _curve(upper, run.times, trace[joint], COLOURS[number])
        rate = run.derivatives(trace[joint])[0]
        _curve(lower, run.times, 100 * rate / arm.max_velocity[number], COLOURS[number])
    for limit in {*arm.lower, *arm.upper} - {-np.inf, np.inf}:
        _limit(upper, limit)
    upper.set(ylabel="angle, rad")
    lower.set(ylabel="speed, % of its limit", xlabel="time, s")
    return _with_legend(figure, arm.joint_names)


def torque_figure(run: Measures) -> Figure:
    """Plot each joint's torque."""
    figure = new_figure(height=3.2)
    axes = figure.subplots()
    for joint, colour in zip(run.run.arm.joint_names, COLOURS, strict=False):
        _curve(axes, run.times, run.run.trace[f"{joint}_tau"], colour)
    axes.set(ylabel="torque, N m", xlabel="time, s")
    return _with_legend(figure, run.run.arm.joint_names)


def tracking_figure(runs: Runs) -> Figure:
    """Plot the length of the joints' error vector."""
    figure = new_figure(height=2.8)
    _compare(
        figure.subplots(), runs, lambda run: (run.times, 1e3 * run.tracking_error), "‖e‖, mrad"
    )
    return _with_legend(figure, runs)


def manipulability_figure(runs: Runs, with_rates: bool = False) -> Figure:
    """Plot the manipulability, and under it the speed of whichever joint is the fastest."""

    def fastest(run: Measures) -> Curve:
        peak = np.full(len(run.times), np.nan)
        for joint in run.run.arm.joint_names:
            peak = np.fmax(peak, np.abs(run.derivatives(run.run.trace[joint])[0]))
        return run.times, peak

    figure = new_figure(height=4.4 if with_rates else 2.6)
    panels = figure.subplots(1 + with_rates, sharex=True, squeeze=False)[:, 0]
    _compare(panels[0], runs, lambda run: run.manipulability, "manipulability")
    if with_rates:
        panels[0].set_xlabel("")
        _compare(panels[1], runs, fastest, "fastest joint, rad/s")
    return _with_legend(figure, runs)


def _colours(labels: Iterable[str]) -> list[str]:
    return [COLOURS[number % len(COLOURS)] for number, _ in enumerate(labels)]


def _curve(axes: Axes, x: Array, y: Array, colour: str) -> None:
    kept = extremes(y)
    axes.plot(x[kept], y[kept], color=colour, linewidth=1.0)


def _compare(
    axes: Axes,
    runs: Runs,
    curve_of: Callable[[Measures], Curve | None],
    ylabel: str,
    xlabel: str = "time, s",
) -> None:
    """Plot a magnitude for each run, on a logarithmic scale if one run would flatten another."""
    peaks = []
    for run, colour in zip(runs.values(), _colours(runs), strict=True):
        x, y = curve_of(run) or (np.empty(0), np.empty(0))
        _curve(axes, x, y, colour)
        peaks += [np.nanmax(y)] if (y > 0).any() else []
    axes.set(xlabel=xlabel, ylabel=ylabel)
    if peaks and max(peaks) > 10 * min(peaks):
        axes.set(yscale="log", ylim=(min(peaks) / 100, 2 * max(peaks)))
    else:
        axes.set_ylim(0, 1.08 * max(peaks, default=1))


def _limit(axes: Axes, value: float) -> None:
    if math.isfinite(value):
        axes.axhline(value, color=LIMIT_COLOUR, linestyle="--", linewidth=0.9)


def _with_legend(figure: Figure, labels: Iterable[str]) -> Figure:
    names = list(labels)
    if len(names) > 1:
        handles = figure.axes[0].get_lines()[: len(names)]
        figure.legend(handles, names, loc="outside upper center", ncols=_columns(names))
    return figure


def _columns(labels: list[str]) -> int:
    return 3 if len(labels) > 4 else 4


def _draw_lines(axes: Axes, lines: Lines, colour: str, width: float) -> Line2D:
    thin = lines.simplified(1e-5, MOST_POINTS)
    points = 1e3 * np.insert(thin.points, np.flatnonzero(thin.starts), np.nan, axis=0)
    dense = len(thin) > MOST_POINTS / 6
    firsts = np.flatnonzero(thin.starts)
    if len(thin):
        dots = 1e3 * thin.points[firsts[np.add.reduceat(thin.lengths(), firsts) < 1e-4]]
        axes.plot(*dots.T, "o", color=colour, ms=width + 1, mew=0, rasterized=dense)
    return axes.plot(*points.T, color=colour, linewidth=width, rasterized=dense)[0]
