"""The plots of a run. Most take one or more runs by label, so comparisons share them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.reports.chart import Axis, Chart, Curve, Panel
from armdraw_metrics.reports.page import COLOURS
from armdraw_metrics.reports.pens import Pens
from armdraw_model.arrays import Array

Runs = Mapping[str, Measures]
Points = tuple[Array, Array]

BUCKETS = 700
"""A curve keeps its lowest and its highest point in each of this many stretches."""

MOST_POINTS = 30_000
STROKE_COLOUR, LIMIT_COLOUR, PAUSE_COLOUR = "#c3cbd5", "#b3261e", "#566070"

NO_POINTS = (np.empty(0), np.empty(0))


class _Quantity(NamedTuple):
    """A size to plot, by default against time. ``limit`` names the setting that bounds it."""

    points_of: Callable[[Measures], Points]
    ylabel: str
    xlabel: str = ""
    limit: str = ""


def extremes(values: Array) -> np.ndarray:
    """Index a curve's ends and the extremes of each stretch. Gaps of NaN stay, unless many."""
    size = math.ceil(len(values) / BUCKETS)
    if size <= 2:
        return np.arange(len(values))
    rows = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    gaps = np.isnan(rows)
    within = [np.where(gaps, np.inf, rows).argmin(1), np.where(gaps, -np.inf, rows).argmax(1)]
    indices = (np.array(within) + size * np.arange(len(rows))).ravel()
    breaks = np.flatnonzero(np.diff(np.isnan(values), prepend=False))
    kept = [indices, [0, len(values)], *[breaks] * (len(breaks) < BUCKETS)]
    return np.unique(np.concatenate(kept).clip(max=len(values) - 1))


def curve(x: Array, y: Array, colour: str, label: str = "", width: float = 1.3) -> Curve:
    """Make a curve, thinned to its extremes."""
    kept = extremes(y)
    return Curve(x[kept], y[kept], colour, label, width)


def level(value: float, x: Axis) -> Curve:
    """Make a dashed line across a panel, for a limit."""
    return Curve(np.array([x.low, x.high]), np.full(2, value), LIMIT_COLOUR, "", 1, "dashed")


def sheet_curve(lines: Lines, colour: str, label: str, width: float) -> Curve:
    """Make a curve in mm of lines on the sheet, thinned if they are many."""
    thin = lines.simplified(1e-5, MOST_POINTS)
    x, y = 1e3 * np.insert(thin.points, np.flatnonzero(thin.starts), np.nan, axis=0).T
    return Curve(x, y, colour, label, width)


def sheet_panel(curves: Sequence[Curve], title: str = "", columns: int = 1) -> Panel:
    """Show curves on the sheet to scale, in one of so many ``columns``."""
    x = Axis.around("x on the paper, mm", [each.x for each in curves])
    y = Axis.around("y, mm", [each.y for each in curves])
    height = np.clip(760 * (y.high - y.low) / (x.high - x.low), 220, 480) / columns
    return Panel(curves, x, y, title, round(height), to_scale=True)


def magnification(runs: Iterable[Measures]) -> float:
    """Choose 1, 2 or 5 times a power of ten, so that the largest error shows but stays near."""
    measured = [(run.error.ink.worst, run.strokes.points) for run in runs if run.error]
    size = max(max(np.ptp(points, axis=0).max(), 0.01) for _, points in measured)
    wanted = float(np.clip(0.03 * size / max(*(worst for worst, _ in measured), 1e-9), 1, 1000))
    decade = 10 ** math.floor(math.log10(wanted))
    return max(step * decade for step in (1, 2, 5) if step * decade <= wanted)


def ink_figure(runs: Runs, factor: float = 1.0) -> Chart:
    """Plot each run's ink over its strokes, ``factor`` times as far from them as it really is."""
    inks = [_ink_curves(run, factor, label * (len(runs) == 1)) for label, run in runs.items()]
    columns = min(len(runs), 2)
    shared = sheet_panel([each for curves in inks for each in curves], columns=columns)
    panels = [
        Panel(curves, shared.x, shared.y, label * (len(runs) > 1), shared.height, to_scale=True)
        for label, curves in zip(runs, inks, strict=True)
    ]
    return Chart([panels[first : first + columns] for first in range(0, len(panels), columns)])


def _ink_curves(run: Measures, factor: float, label: str) -> list[Curve]:
    """Give the strokes, each pen's ink in its colour, and the places that the text speaks of."""
    weight = 1.0 if len(run.strokes) < 5000 else 0.4
    curves = [sheet_curve(run.strokes, STROKE_COLOUR, "asked for", 4 * weight)]
    if run.error is None:
        return curves
    ink, pens = run.error.ink, Pens(run.strokes, run.run.pens, run.run.summary.get("pen_colors"))
    magnified = Lines(ink.lines.points + (factor - 1) * ink.offsets, ink.lines.starts)
    of_lines = pens.of_lines(run.lines)
    for name, colour, lines in pens.sort(magnified, of_lines):
        shown = name[-48:] if len(pens.names) > 1 else label or "measured ink"
        curves.append(sheet_curve(lines, colour, shown, 1.3 * weight))
    if factor != 1:
        worst = run.judged_error
        offset = (factor - 1) * ink.offsets[ink.distances.argmax()] * (worst is ink)
        x, y = 1e3 * (worst.worst_at + offset)[:, None]
        curves.append(Curve(x, y, LIMIT_COLOUR, "largest error", 1.3, "ring"))
    if run.interrupted:
        x, y = 1e3 * run.lines.points[-1:].T
        curves.append(Curve(x, y, "black", "stopped here", 2.5, "cross"))
    return curves


def error_figure(runs: Runs) -> Chart:
    """Plot the path error both ways: against time, and along the strokes."""

    def from_ink(run: Measures) -> Points:
        if run.error is None:
            return NO_POINTS
        ink = run.error.ink
        lifts = np.flatnonzero(ink.lines.starts)  # The curve has gaps there.
        times = np.insert(run.clock[run.drawn][ink.source], lifts, np.nan)
        return times, np.insert(1e3 * ink.with_peak, lifts, np.nan)

    def from_strokes(run: Measures) -> Points:
        if run.error is None:
            return NO_POINTS
        lengths = run.error.strokes.lines.lengths()
        return 1e3 * (np.cumsum(lengths) - lengths), 1e3 * run.error.strokes.with_peak

    return _panels(
        runs,
        _Quantity(from_ink, "ink to stroke, mm"),
        _Quantity(from_strokes, "stroke to ink, mm", "distance along the strokes, mm"),
    )


def orientation_figure(runs: Runs) -> Chart:
    """Plot the error of the pen's orientation while the plan draws."""

    def angles(run: Measures) -> Points:
        rows, errors = run.orientation_error
        gaps = np.flatnonzero(np.diff(rows) > np.diff(rows).min(initial=len(run.times))) + 1
        return np.insert(run.clock[rows], gaps, np.nan), np.insert(np.degrees(errors), gaps, np.nan)

    return _panels(runs, _Quantity(angles, "orientation's error, °"))


def pen_motion_figure(runs: Runs) -> Chart:
    """Plot the inking tip's speed and acceleration against their limits."""
    return _panels(
        runs,
        _Quantity(lambda run: (run.clock, 1e3 * run.pen_motion[0]), "speed, mm/s", limit="speed"),
        _Quantity(
            lambda run: (run.clock, 1e3 * run.pen_motion[1]), "acceleration, mm/s²", limit="accel"
        ),
    )


def joints_figure(run: Measures) -> Chart:
    """Plot each joint's angle between its limits, and its speed as a share of its limit."""
    arm, trace = run.run.arm, run.run.trace
    limits = {*arm.lower, *arm.upper} - {-np.inf, np.inf}
    angles = (trace[joint] for joint in arm.joint_names)
    speeds = (
        100 * run.derivatives(trace[joint])[0] / limit
        for joint, limit in zip(arm.joint_names, arm.max_velocity, strict=True)
    )
    upper = _joints_panel(run, "angle, rad", angles, [*limits])
    return Chart([[upper], [_joints_panel(run, "speed, % of its limit", speeds)]])


def torque_figure(run: Measures) -> Chart:
    """Plot each joint's torque."""
    torques = (run.run.trace[f"{joint}_tau"] for joint in run.run.arm.joint_names)
    return Chart([[_joints_panel(run, "torque, N m", torques)]])


def _joints_panel(
    run: Measures, label: str, columns: Iterable[Array], limits: Sequence[float] = ()
) -> Panel:
    joints = enumerate(zip(run.run.arm.joint_names, columns, strict=True))
    curves = [curve(run.clock, values, _colour(n), joint) for n, (joint, values) in joints]
    x = Axis.around(_time_label(run), [run.clock])
    curves += [level(limit, x) for limit in limits]
    y = Axis.around(label, [each.y for each in curves])
    return Panel([*curves, *_pauses(run, y)], x, y, height=200)


def tracking_figure(runs: Runs) -> Chart:
    """Plot the length of the joints' error vector."""
    return _panels(runs, _Quantity(lambda run: (run.clock, 1e3 * run.tracking_error), "‖e‖, mrad"))


def manipulability_figure(runs: Runs, with_rates: bool = False) -> Chart:
    """Plot the manipulability and, ``with_rates``, the speed of whichever joint is the fastest."""
    rates = [_Quantity(lambda run: (run.clock, run.fastest_joint), "fastest joint, rad/s")]
    manipulability = _Quantity(lambda run: run.manipulability, "manipulability")
    return _panels(runs, manipulability, *rates * with_rates)


def _panels(runs: Runs, *quantities: _Quantity) -> Chart:
    """Give each run and quantity a panel, so that no curve can hide another.

    One run's panels are stacked. Several runs have a row each, and each column shares its scales.
    """
    columns = [_column(runs, quantity) for quantity in quantities]
    return Chart(columns if len(runs) == 1 else list(zip(*columns, strict=True)))


def _column(runs: Runs, quantity: _Quantity) -> list[Panel]:
    curves = [curve(*quantity.points_of(run), _colour(n)) for n, run in enumerate(runs.values())]
    limits = [run.run.summary.get(quantity.limit) or 0 for run in runs.values()]
    peaks = [np.nanmax(each.y) for each in curves if (each.y > 0).any()]
    xlabel = quantity.xlabel or _time_label(next(iter(runs.values())))
    x = Axis.around(xlabel, [each.x for each in curves])
    y = Axis(quantity.ylabel, 0, 1.08 * max(*peaks, *limits, 0) or 1)
    if peaks and max(peaks) > 10 * min(peaks):  # One run would flatten another.
        y = Axis(quantity.ylabel, min(peaks) / 100, 2 * max(peaks), log=True)
    panels = []
    for (label, run), own, limit in zip(runs.items(), curves, limits, strict=True):
        shown = [own, level(limit, x)] if limit else [own]
        shown += [] if quantity.xlabel else _pauses(run, y)
        below = x if own is curves[-1] else x._replace(label="")
        panels.append(Panel(shown, x, y) if len(runs) == 1 else Panel(shown, below, y, label, 100))
    return panels


def _pauses(run: Measures, y: Axis) -> list[Curve]:
    """Mark where a wait was cut out of the clock, once the drawing had begun."""
    places = [at for at in run.clock[run.pauses[:, 0]] if at > 0]
    ends = np.array([y.low, y.high])
    return [
        Curve(np.full(2, at), ends, PAUSE_COLOUR, "a pause, cut out", 1, "dashed") for at in places
    ]


def _time_label(run: Measures) -> str:
    return "time from the first stroke, s" if run.run.strokes else "time, s"


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]
