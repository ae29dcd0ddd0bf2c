"""Everything that is measured from a run's trace. A few columns are in memory at a time."""

from functools import cached_property, reduce

import numpy as np

from armdraw_metrics.measuring.lines import Flags, Indices, Lines
from armdraw_metrics.measuring.path_error import Deviation, Distances, PathError, path_error
from armdraw_metrics.measuring.poses import (
    distances_in_space,
    max_and_rms,
    orientation_errors,
    over_strokes,
)
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.measuring.tracking import COST_UNITS, tracking_costs
from armdraw_metrics.recording.contact_log import FORCE
from armdraw_metrics.storage.run import PEN, Run
from armdraw_metrics.storage.summary import COMPLETE, Summary, is_simulation
from armdraw_model.arrays import Array

WINDOW = 0.016
"""Rates are differences over this long each way, s, which keeps the encoders' noise out."""

LONGEST_HOLD = 0.25
"""In J_e and J_tau a row counts until the next one with a reference, but no longer than this, s."""

PAUSE = 0.5
"""Where the plan stands still for longer than this, s, the run has paused."""

MOST_ROWS = 50_000
"""What needs the arm's kinematics is measured in no more rows than this."""

BESIDE = 2e-4
"""A lifted tip that is this much further from the strokes than any ink is not over them, m."""


class Measures:
    """A run's figures and curves.

    Attributes:
        times: Of each row, from the first, s.
        rehearsal: Whether the run was in the air, so that the tip stands in for the ink.
        raised: Whether the strokes leave the paper. The tip stands in for the ink then too.
        drawn: The rows that are ink, or else those over the planned strokes.
        lines: The tip's path over those rows.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.times = run.trace["time_s"]
        self.times -= self.times[:1]
        self.rehearsal = run.summary.get("air") is True and not run.flags("pen_down").any()
        self.raised = bool(run.summary.get("heights"))
        self.drawn = over_strokes(run) if self.rehearsal or self.raised else run.flags("pen_down")
        self.lines = run.tip_lines(self.drawn)
        self.strokes = Lines.from_strokes(run.strokes)
        self.has_reference = run.flags("has_ref")
        self.torque_known = all(f"{joint}_tau" in run.trace for joint in run.arm.joint_names)

    @cached_property
    def error(self) -> PathError | None:
        """The error between ``lines`` and ``strokes``. None if either is empty."""
        return path_error(self.lines, self.strokes)

    def figures(self) -> Summary:
        """Return the measured part of summary.json."""
        error = self._millimetres(ink_only=False)
        inked = self.clock[self.drawn & (not self.rehearsal)]
        speed, acceleration = self.pen_motion
        partial = self._millimetres(ink_only=True) if self.interrupted else None
        resumable = self.interrupted and not (self.rehearsal or self.raised)
        paused = self.times - self.clock
        return {
            "draw_time_s": round(float(inked[-1] - inked[0]), 6) if len(inked) else None,
            "paused_s": round(float(np.ptp(paused[self.drawn])), 6) if len(inked) else None,
            "path_error_mm": None if self.rehearsal else error,
            "air_error_mm": error if self.rehearsal else None,
            "ink_error_mm": partial,
            "orientation_error_deg": max_and_rms(np.degrees(self.orientation_error[1]).round(5)),
            "inked_share": self.inked_share,
            "drawn_share": self._drawn_share() if resumable else None,
            **self._costs(),
            "peak_speed_mm_s": peak(1e3 * speed),
            "peak_accel_mm_s2": peak(1e3 * acceleration),
            "joint_travel_rad": sum(self.joint_travel(name) for name in self.run.arm.joint_names),
            "compute_ms": self._compute(),
            "samples": len(self.times),
        }

    def _millimetres(self, ink_only: bool) -> dict[str, float] | None:
        """Return the path error. That of raised strokes includes the tip's height."""
        error = self.error.millimetres(ink_only) if self.error else None
        if not (error and self.raised):
            return error
        rows = _thinned(self.has_reference)  # A late tip is still on the plan's way down.
        spatial = max_and_rms(1e3 * distances_in_space(self.run, rows, self.drawn)) or error
        return {key: max(error[key], spatial[key]) for key in error}

    @cached_property
    def orientation_error(self) -> tuple[Indices, Array]:
        """Up to ``MOST_ROWS`` of the rows in which the plan draws, and the error in each, rad."""
        drawing = self.run.flags("plan_pen_down") if self.run.strokes else True
        rows = _thinned(self.has_reference & drawing)
        return rows, orientation_errors(self.run, rows) if len(rows) else np.empty(0)

    @cached_property
    def advances(self) -> Array:
        """How far the tip moved over the strokes to each row while the plan had the pen down, m."""
        tips, planned = self.run.trace.stack(PEN[:2]), self.run.flags("plan_pen_down")
        advances = np.hypot(*np.diff(tips, axis=0, prepend=tips[:1]).T) * planned
        lifted = np.flatnonzero(planned & ~self.drawn)
        if self.error and len(lifted):  # A lagging pen may still be on its way to the stroke.
            distances = np.hypot(*Distances(self.strokes).offsets(tips[lifted]).T)
            advances[lifted[distances > self.error.ink.worst + BESIDE]] = 0
        return advances

    @cached_property
    def inked_share(self) -> float | None:
        """The share of the line over which the pen touched, or None where nothing can tell.

        Height tells of contact only in a simulation, whose flat sheet is where it should be.
        """
        run = self.run
        tells = FORCE in run.trace or is_simulation(run.summary)
        if (
            not (tells and run.strokes and self.has_reference.any())
            or self.rehearsal
            or self.raised
        ):
            return None
        asked, covered = float(self.strokes.lengths().sum()), float(self.advances.sum())
        if not asked:  # The drawing is all dots.
            return round(min(int(self.lines.starts.sum()) / len(run.strokes), 1.0), 4)
        whole = max(asked, covered) if self.interrupted or not covered else covered
        return round(float(self.advances[self.drawn].sum()) / whole, 4)

    def _drawn_share(self) -> float:
        """Return the share of the strokes' length that ``armdraw resume`` would not draw again."""
        missing, length = missing_strokes(self.run)[0], self.strokes.lengths().sum()
        if not length:  # The drawing is all dots.
            return 1 - len(missing) / len(self.run.strokes)
        return float(np.clip(1 - Lines.from_strokes(missing).lengths().sum() / length, 0, 1))

    @property
    def judged_error(self) -> Deviation:
        """The way with the largest error. Of an interrupted run, only the ink is judged."""
        assert self.error
        return self.error.ink if self.interrupted else self.error.larger

    @cached_property
    def pauses(self) -> Indices:
        """The first and last row of each wait: for arming, a pen, Continue or Play, (k, 2)."""
        working = self.has_reference.copy()
        if working.any() and not self.run.summary.get("force"):  # A plan waits for a landing too.
            working &= np.diff(self.run.trace["plan_time_s"], prepend=np.nan) != 0
        working[:1] = True
        rows = np.flatnonzero(working)
        gaps = np.flatnonzero(np.diff(self.times[rows]) > PAUSE)
        return np.column_stack([rows[gaps], rows[gaps + 1]])

    @cached_property
    def clock(self) -> Array:
        """Each row's time in figures, plots and replays, s. It stands still during ``pauses``.

        It is 0 where the first stroke begins, or else the plan, so that runs line up however long
        each took to reach the paper.
        """
        clock = self.times.copy()
        for first, last in self.times[self.pauses]:
            clock -= np.clip(self.times - first, 0, last - first)
        for rows in (self.run.flags("plan_pen_down"), self.drawn, self.has_reference):
            if rows.any():
                return clock - clock[rows.argmax()]
        return clock

    @property
    def interrupted(self) -> bool:
        """Whether a drawing ended before its motion did."""
        return self.run.summary["status"] not in COMPLETE and bool(self.run.strokes)

    @cached_property
    def lag(self) -> int:
        """The number of rows in ``WINDOW``."""
        period = float(np.median(np.diff(self.times))) if len(self.times) > 1 else 0.0
        return max(round(WINDOW / period), 1) if period > 0 else 1

    def derivatives(self, values: Array) -> tuple[Array, Array]:
        """Return a column's first and second derivative at each row, NaN near the ends."""
        lag = self.lag
        spans = self.times[lag:] - self.times[:-lag]
        spans[spans <= 0] = np.nan
        slopes = (values[lag:] - values[:-lag]) / spans
        first, second = np.full((2, len(values)), np.nan)
        both = spans[lag:] + spans[:-lag]
        first[lag:-lag] = (values[2 * lag :] - values[: -2 * lag]) / both
        second[lag:-lag] = 2 * (slopes[lag:] - slopes[:-lag]) / both
        return first, second

    @cached_property
    def pen_motion(self) -> tuple[Array, Array]:
        """The tip's speed and acceleration in the paper's plane, SI; NaN where it does not draw."""
        along_x, along_y = (self.derivatives(self.run.trace[name]) for name in PEN[:2])
        lifts = np.cumsum(~self.drawn)
        inside = self.drawn & np.roll(self.drawn, self.lag)
        inside &= np.roll(lifts, self.lag) == np.roll(lifts, -self.lag)
        speed, acceleration = (
            np.where(inside, np.hypot(x, y), np.nan) for x, y in zip(along_x, along_y, strict=True)
        )
        return speed, acceleration

    def joint_travel(self, joint: str) -> float:
        """Return how far a joint turned in all while the plan ran, rad."""
        rows = np.flatnonzero(self.has_reference)
        angles = self.run.trace[joint][slice(rows[0], rows[-1] + 1) if len(rows) else slice(None)]
        return float(np.abs(np.diff(np.append(angles[:: 2 * self.lag], angles[-1:]))).sum())

    def peak_joint_rate(self, joint: str) -> float | None:
        """Return a joint's highest speed, rad/s."""
        return peak(np.abs(self.derivatives(self.run.trace[joint])[0]))

    @cached_property
    def fastest_joint(self) -> Array:
        """The speed of whichever joint is the fastest in each row, rad/s."""
        rates = (self.derivatives(self.run.trace[joint])[0] for joint in self.run.arm.joint_names)
        return reduce(np.fmax, map(np.abs, rates))

    @cached_property
    def tracking_error(self) -> Array:
        """The length of the joints' error vector, rad; NaN in rows without a reference."""
        if not self.has_reference.any():
            return np.full(len(self.times), np.nan)
        trace, joints = self.run.trace, self.run.arm.joint_names
        squares = sum((trace[f"{joint}_ref"] - trace[joint]) ** 2 for joint in joints)
        return np.where(self.has_reference, np.sqrt(squares), np.nan)

    @cached_property
    def manipulability(self) -> tuple[Array, Array]:
        """The ``clock``, s, and the manipulability, at up to ``MOST_ROWS`` evenly spaced rows."""
        rows = np.arange(0, len(self.times), len(self.times) // MOST_ROWS + 1)
        q = self.run.trace.stack(self.run.arm.joint_names, rows)
        values = [self.run.arm.manipulability(q[n : n + 5000]) for n in range(0, len(q), 5000)]
        return self.clock[rows], np.concatenate([np.empty(0), *values])

    def _costs(self) -> Summary:
        """Integrate over the rows in which the plan moves along its pen path."""
        rows, trace = np.flatnonzero(self.has_reference), self.run.trace
        steps = np.diff(self.times[rows], prepend=0).clip(0, LONGEST_HOLD)
        if len(rows) and "cost_window" in self.run.summary:  # An older folder keeps its figures.
            along = trace["plan_time_s"][rows]
            moving = (along >= 0) & (np.diff(along, prepend=-1) != 0)
            rows, steps = rows[moving], steps[moving]
        if not len(rows):
            return dict.fromkeys(COST_UNITS)
        effort = None
        if "tau_squared" in trace:
            effort = np.sqrt(trace["tau_squared"][rows])
        elif self.torque_known:
            joints = self.run.arm.joint_names
            effort = np.sqrt(sum(trace[f"{joint}_tau"][rows] ** 2 for joint in joints))
        return tracking_costs(np.cumsum(steps), self.tracking_error[rows], effort)

    def _compute(self) -> dict[str, float] | None:
        if not self.has_reference.any():
            return None
        spent = self.run.trace["compute_s"] + self.run.trace.get("law_s", 0.0)
        median, p99 = np.percentile(1e3 * spent[self.has_reference], [50, 99])
        return {"median": float(median), "p99": float(p99)}


def _thinned(chosen: Flags) -> Indices:
    """Pick about ``MOST_ROWS`` of some rows at most, evenly, and the last."""
    rows = np.flatnonzero(chosen)
    return np.union1d(rows[:: len(rows) // MOST_ROWS + 1], rows[-1:])


def peak(values: Array) -> float | None:
    """Return the largest value that is not NaN, if there is one."""
    return float(np.nanmax(values)) if np.isfinite(values).any() else None
