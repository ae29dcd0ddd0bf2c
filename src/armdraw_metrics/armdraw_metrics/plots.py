"""The plots of a run. Each takes one or more runs by label, so comparisons share them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from armdraw_metrics.lines import Lines
from armdraw_metrics.measures import SHOWN_PAUSE, Measures
from armdraw_metrics.page import COLOURS, new_figure
from armdraw_metrics.path_error import Deviation
from armdraw_model.arrays import Array

Runs = Mapping[str, Measures]
Curve = tuple[Array, Array]

BUCKETS = 700
"""A curve keeps its lowest and its highest point in each of this many stretches."""

MOST_POINTS = 30_000
STROKE_COLOUR = "#c3cbd5"
LIMIT_COLOUR = "#b3261e"


class _Quantity(NamedTuple):
    """A size to plot, by default against time. ``limit`` names the setting that bounds it."""

    curve_of: Callable[[Measures], Curve | None]
    ylabel: str
    xlabel: str = ""
    limit: str = ""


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
    """Plot each run's ink over the strokes, ``factor`` times as far from them as it really is."""
    strokes = next(iter(runs.values())).strokes
    width, height = np.ptp(strokes.points, axis=0) + 0.02 if len(strokes) else (1, 1)
    columns = min(len(runs), 2)
    rows = math.ceil(len(runs) / columns)
    each = float(np.clip(8 * height / width, 2.4, 5.4)) / columns
    figure = new_figure(height=0.6 + rows * (each + 0.5 * (columns - 1)))
    key: dict[str, Line2D] = {}
    for number, (label, run) in enumerate(runs.items()):
        axes = figure.add_subplot(rows, columns, number + 1)
        key["asked for"] = draw_lines(axes, strokes, STROKE_COLOUR, 3 if len(strokes) < 5000 else 1)
        lines = run.lines
        if factor != 1 and run.error:
            ink = run.error.ink
            lines = Lines(ink.lines.points + (factor - 1) * ink.offsets, ink.lines.starts)
        line = draw_lines(axes, lines, _colour(number), 0.9 if len(strokes) < 5000 else 0.4)
        label = label if len(lines) else f"{label} (none)"
        if len(runs) == 1:
            key[label] = line
        else:
            axes.set_title(label)
        if run.error and factor != 1:
            x, y = 1e3 * worst_way(run).worst_at
            (key["largest error"],) = axes.plot(x, y, "o", color=LIMIT_COLOUR, mfc="none", ms=11)
        if run.interrupted and len(lines):
            (key["stopped here"],) = axes.plot(*1e3 * run.lines.points[-1], "kx", ms=9, mew=2)
        axes.set(xlabel="x on the paper, mm", ylabel="y, mm")
        axes.set_aspect("equal", adjustable="datalim")
    figure.legend(key.values(), key, loc="outside upper center", ncols=4)
    return figure


def worst_way(run: Measures) -> Deviation:
    """Return the way with the largest error. Of an interrupted run, only the ink is judged."""
    assert run.error
    return run.error.ink if run.interrupted else run.error.larger


def error_figure(runs: Runs) -> Figure:
    """Plot the path error both ways: against time, and along the strokes."""

    def from_ink(run: Measures) -> Curve | None:
        if run.error is None:
            return None
        ink = run.error.ink
        lifts = np.flatnonzero(ink.lines.starts & ~ink.lines.ends)  # The curve has gaps there.
        times = np.insert(run.clock[run.drawn][ink.source], lifts, np.nan)
        return times, np.insert(1e3 * ink.distances, lifts, np.nan)

    def from_strokes(run: Measures) -> Curve | None:
        if run.error is None:
            return None
        lengths = run.error.strokes.lines.lengths()
        return 1e3 * (np.cumsum(lengths) - lengths), 1e3 * run.error.strokes.distances

    return _panels(
        runs,
        _Quantity(from_ink, "ink to stroke, mm"),
        _Quantity(from_strokes, "stroke to ink, mm", "distance along the strokes, mm"),
    )


def pen_motion_figure(runs: Runs) -> Figure:
    """Plot the inking tip's speed and acceleration against their limits."""
    return _panels(
        runs,
        _Quantity(lambda run: (run.clock, 1e3 * run.pen_motion[0]), "speed, mm/s", limit="speed"),
        _Quantity(
            lambda run: (run.clock, 1e3 * run.pen_motion[1]), "acceleration, mm/s²", limit="accel"
        ),
    )


def joints_figure(run: Measures) -> Figure:
    """Plot each joint's angle between its limits, and its speed as a share of its limit."""
    arm, trace, clock = run.run.arm, run.run.trace, run.clock
    figure = new_figure(height=5.2)
    upper, lower = figure.subplots(2, sharex=True)
    for number, joint in enumerate(arm.joint_names):
        _curve(upper, clock, trace[joint], COLOURS[number])
        rate = run.derivatives(trace[joint])[0]
        _curve(lower, clock, 100 * rate / arm.max_velocity[number], COLOURS[number])
    for limit in {*arm.lower, *arm.upper} - {-np.inf, np.inf}:
        _limit(upper, limit)
    upper.set(ylabel="angle, rad")
    lower.set(ylabel="speed, % of its limit", xlabel=_time_label(run))
    return _with_legend(figure, arm.joint_names)


def torque_figure(run: Measures) -> Figure:
    """Plot each joint's torque."""
    figure = new_figure(height=3.2)
    axes = figure.subplots()
    for joint, colour in zip(run.run.arm.joint_names, COLOURS, strict=False):
        _curve(axes, run.clock, run.run.trace[f"{joint}_tau"], colour)
    axes.set(ylabel="torque, N m", xlabel=_time_label(run))
    return _with_legend(figure, run.run.arm.joint_names)


def tracking_figure(runs: Runs) -> Figure:
    """Plot the length of the joints' error vector."""
    return _panels(runs, _Quantity(lambda run: (run.clock, 1e3 * run.tracking_error), "‖e‖, mrad"))


def manipulability_figure(runs: Runs, with_rates: bool = False) -> Figure:
    """Plot the manipulability and, ``with_rates``, the speed of whichever joint is the fastest."""

    def manipulability(run: Measures) -> Curve:
        times, values = run.manipulability
        return np.interp(times, run.times, run.clock) if len(times) else times, values

    def fastest(run: Measures) -> Curve:
        peak = np.full(len(run.times), np.nan)
        for joint in run.run.arm.joint_names:
            peak = np.fmax(peak, np.abs(run.derivatives(run.run.trace[joint])[0]))
        return run.clock, peak

    rates = [_Quantity(fastest, "fastest joint, rad/s")] * with_rates
    return _panels(runs, _Quantity(manipulability, "manipulability"), *rates)


def _panels(runs: Runs, *quantities: _Quantity) -> Figure:
    """Give each run and quantity a panel, so that no curve can hide another.

    One run's panels are stacked. Several runs have a row each, and each column shares its scales.
    """
    if len(runs) == 1:
        figure = new_figure(height=0.6 + 2.0 * len(quantities))
        grid = figure.subplots(len(quantities), squeeze=False).T
    else:
        figure = new_figure(height=0.6 + 1.25 * len(runs))
        grid = figure.subplots(
            len(runs), len(quantities), sharex="col", sharey="col", squeeze=False
        )
    for panels, quantity in zip(grid.T, quantities, strict=True):
        peaks, limits = [], [0.0]
        for number, (axes, (label, run)) in enumerate(zip(panels, runs.items(), strict=True)):
            x, y = quantity.curve_of(run) or (np.empty(0), np.empty(0))
            _curve(axes, x, y, _colour(number))
            peaks += [np.nanmax(y)] if (y > 0).any() else []
            if limit := run.run.summary.get(quantity.limit):
                _limit(axes, limit)
                limits.append(limit)
            axes.set_title(label if len(runs) > 1 else "", loc="left")
            axes.set_ylabel(
                quantity.ylabel if len(runs) == 1 else quantity.ylabel.replace(", ", ",\n")
            )
        axes.set_xlabel(quantity.xlabel or _time_label(run))
        if peaks and max(peaks) > 10 * min(peaks):  # One run would flatten another.
            axes.set(yscale="log", ylim=(min(peaks) / 100, 2 * max(peaks)))
        else:
            axes.set_ylim(0, 1.08 * max(*peaks, *limits, 0) or 1)
    return figure


def _time_label(run: Measures) -> str:
    label = "time from the first stroke, s" if run.run.strokes else "time, s"
    return label + f" (pauses cut to {SHOWN_PAUSE:g} s)" * bool(len(run.pauses))


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _curve(axes: Axes, x: Array, y: Array, colour: str) -> None:
    kept = extremes(y)
    axes.plot(x[kept], y[kept], color=colour, linewidth=1.0)


def _limit(axes: Axes, value: float) -> None:
    if math.isfinite(value):
        axes.axhline(value, color=LIMIT_COLOUR, linestyle="--", linewidth=0.9)


def _with_legend(figure: Figure, names: Sequence[str]) -> Figure:
    if len(names) > 1:
        handles = figure.axes[0].get_lines()[: len(names)]
        figure.legend(handles, names, loc="outside upper center", ncols=3)
    return figure


def draw_lines(axes: Axes, lines: Lines, colour: str, width: float) -> Line2D:
    """Plot lines on the sheet in mm, thinned if they are many, and return a legend's handle."""
    thin = lines.simplified(1e-5, MOST_POINTS)
    points = 1e3 * np.insert(thin.points, np.flatnonzero(thin.starts), np.nan, axis=0)
    dense = len(thin) > MOST_POINTS / 6
    firsts = np.flatnonzero(thin.starts)
    if len(thin):
        dots = 1e3 * thin.points[firsts[np.add.reduceat(thin.lengths(), firsts) < 1e-4]]
        axes.plot(*dots.T, "o", color=colour, ms=width + 1, mew=0, rasterized=dense)
    return axes.plot(*points.T, color=colour, linewidth=width, rasterized=dense)[0]
