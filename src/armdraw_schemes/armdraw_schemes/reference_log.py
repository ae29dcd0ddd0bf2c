"""Tells the logger where the plan wanted the arm, a batch of joint states at a time."""

from collections.abc import Callable

import numpy as np

from armdraw_core.reports import References
from armdraw_model.arrays import Array
from armdraw_schemes.joint_plan import JointPlan

BATCH = 0.1
"""How much of the robot's time one batch covers, s."""


class ReferenceLog:
    """Collects joint states with their times on the plan's clock."""

    def __init__(self, send: Callable[[References], None]) -> None:
        self._send = send
        self._rows: list[tuple[float, ...]] = []

    def add(
        self, stamp: float, clock: float, q: list[float], compute_time: float, lifted: bool
    ) -> bool:
        """Note a joint state, and tell whether the batch is full. A ``lifted`` pen is not down."""
        self._rows.append((stamp, clock, compute_time, lifted, *q))
        return stamp - self._rows[0][0] >= BATCH

    def flush(self, plan: JointPlan) -> Array:
        """Send the batch, and return its measured joint angles, (n, dof)."""
        rows, self._rows = np.array(self._rows), []
        if not len(rows):
            return rows
        stamps, clocks, compute_times, lifted = rows[:, :4].T
        positions = plan.joints.sample(clocks)[0]
        plan_times, pen_down = plan.path_time(clocks), plan.pen_down(clocks) & (lifted == 0)
        self._send(References(stamps, plan_times, positions, pen_down, compute_times))
        return rows[:, 4:]
