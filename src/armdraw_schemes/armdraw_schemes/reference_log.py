"""Tells the logger where the plan wanted the arm, a batch of joint states at a time."""

from collections.abc import Callable

import numpy as np

from armdraw_core.reports import References
from armdraw_model.arrays import Array
from armdraw_schemes.planning.joint_plan import JointPlan

BATCH = 0.1
"""How much of the robot's time one batch covers, s."""

FAST_BATCHES = 5
"""A fast simulation sends so many together. The logger waits a second for them."""


class ReferenceLog:
    """Collects joint states with their times on the plan's clock.

    With a ``step``, s, it also tells where the plan went between two states, that often.

    Args:
        fast: Nobody waits for the batches by the wall clock, so several are sent together.
    """

    def __init__(self, send: Callable[[References], None], step: float, fast: bool) -> None:
        self._send, self._step = send, step
        self._together = FAST_BATCHES if fast else 1
        self._last: tuple[JointPlan, Array] | None = None
        self._rows: list[tuple[float, ...]] = []
        self._unsent: list[tuple[JointPlan, Array]] = []

    def add(
        self, stamp: float, clock: float, q: list[float], compute_time: float, lifted: bool
    ) -> bool:
        """Note a joint state, and tell whether the batch is full. A ``lifted`` pen is not down."""
        self._rows.append((stamp, clock, compute_time, lifted, *q))
        return stamp - self._rows[0][0] >= BATCH

    def close_batch(self, plan: JointPlan) -> Array:
        """End a full batch, send it if that is due, and return its measured angles, (n, dof)."""
        rows, self._rows = np.array(self._rows), []
        if self._unsent and self._unsent[0][0] is not plan:
            self._tell()
        self._unsent.append((plan, rows[:, :4]))
        if len(self._unsent) >= self._together:
            self._tell()
        return rows[:, 4:]

    def flush(self, plan: JointPlan) -> None:
        """Send all that has been added."""
        if self._rows:
            self.close_batch(plan)
        if self._unsent:
            self._tell()

    def _tell(self) -> None:
        plan, rows = self._unsent[0][0], np.concatenate([rows for _, rows in self._unsent])
        self._unsent = []
        stamps, clocks, compute_times, lifted = (self._filled(plan, rows) if self._step else rows).T
        positions = plan.joints.sample(clocks)[0]
        plan_times, pen_down = plan.path_time(clocks), plan.pen_down(clocks) & (lifted == 0)
        self._send(References(stamps, plan_times, positions, pen_down, compute_times))

    def _filled(self, plan: JointPlan, rows: Array) -> Array:
        """Interpolate rows between these, and back to the last batch's if it had this plan."""
        last, self._last = self._last, (plan, rows[-1])
        goes_on = last is not None and last[0] is plan
        known = np.vstack([last[1], rows]) if last and goes_on else rows
        # The state that ends a stall is old, so the plan may go further than the stamps do.
        pieces = (np.diff(known[:, :2], axis=0).max(axis=1) // self._step).clip(1, 100)
        ends = np.append(0, np.cumsum(pieces))
        places = np.arange(goes_on, ends[-1] + 1)
        return np.column_stack([np.interp(places, ends, column) for column in known.T])
