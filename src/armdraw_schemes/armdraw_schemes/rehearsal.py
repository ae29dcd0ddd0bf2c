"""What a scheme does for learning: it follows a path in the air, and measures the tip."""

import dataclasses

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_core.correction import AIR_HEIGHT, sample_times
from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.parameters import SchemeOptions
from armdraw_schemes.planning.joint_plan import JointPlan

FULL_PACE = 0.99
"""The least speed scaling at which a rehearsal counts."""

SPEEDING_UP = 3.0
"""How long the speed scaling may take to get there, as after Play, s."""

SLIDER = "A rehearsal needs the speed slider at 100%. Raise it, and lower --speed instead."

LONGEST_GAP = 0.05
"""A rehearsal whose joint states were ever further apart than this does not count, s."""

_RISE = np.array([0.0, 0.0, AIR_HEIGHT])


def require_learning(options: SchemeOptions) -> None:
    """Refuse a way of commanding the arm that cannot carry a corrected command."""
    if options.scheme != "ik":
        raise Refusal("Learning corrects the planned command of --scheme ik. Use that scheme.")
    if options.playback == "robot":
        raise Refusal(
            "A robot that plays the plan takes too few points for a learnt command. "
            "Give --playback computer."
        )
    if options.hardware_torque:
        raise Refusal(
            "A learnt command is too abrupt for a torque law on hardware. "
            "Leave out --hardware-torque, or do not learn."
        )


def steady_latency(latency: float) -> float:
    """Round a sensor's measured latency up, s, so that every trial lands at the same pace."""
    return next((step for step in (0.01, 0.04, 0.16) if latency <= step), max(latency, 0.64))


def raised(path: PenPath) -> PenPath:
    """Return the same motion in the air."""
    position = dataclasses.replace(path.position, values=path.position.values + _RISE)
    return dataclasses.replace(path, position=position)


def evened(clocks: Array, period: float) -> Array:
    """Take the jitter out of joint states' times, s. A lost state still leaves its gap.

    A robot samples its joints evenly, but the driver stamps each when it gets round to it. That
    lateness would pass for an error along the line.
    """
    from scipy.ndimage import median_filter

    even = period * np.arange(len(clocks))
    return np.maximum.accumulate(even + median_filter(clocks - even, 9, mode="nearest"))


class Rehearsal:
    """Collects the joint states of a raised plan."""

    def __init__(self, cell: Cell, plan: JointPlan) -> None:
        self._cell, self._plan = cell, plan
        self._times = sample_times(plan.path.duration)
        self._rows: list[tuple[float, ...]] = []

    def add(self, clock: float, scaling: float, q: list[float]) -> None:
        """Take the joints, rad, that were measured at ``clock``, s on the plan's."""
        if clock > -LONGEST_GAP:
            self._rows.append((clock, scaling, *q))

    def planned(self) -> tuple[Array, Array]:
        """Return ``MotionResult``'s tips and joints for a check."""
        tips = self._plan.path.position.sample(self._times)[0]
        return tips - _RISE, self._plan.joints.sample(self._times)[0]

    def measured(self) -> Array | None:
        """Return ``MotionResult``'s tips for a motion that ran to its end."""
        rows = np.array([row for row in self._rows if row[0] < self._times[-1]], ndmin=2)
        if not rows.size or rows[:, 1].min() < FULL_PACE:
            return None
        clocks = evened(rows[:, 0], 1 / self._cell.arm.rate_hz)
        if np.diff(clocks, prepend=0, append=self._times[-1]).max() > LONGEST_GAP:
            return None
        # The error bends far less than the path does, so it is what is interpolated.
        tips = self._cell.pen_pose(rows[:, 2:])[:, :3, 3]
        errors = tips - self._plan.path.position.sample(clocks)[0]
        between = [np.interp(self._times, clocks, axis) for axis in errors.T]
        return self.planned()[0] + np.column_stack(between)
