"""Tell a driver that its computer held up from a lost cable, or from a press of Stop."""

import math

from armdraw_core.driver_timing import STALL, WAKING
from armdraw_core.robot_status import PROGRAM_STOPPED
from armdraw_schemes.force_sensor import FROZEN, SILENT
from armdraw_schemes.guard import LONGEST_LAG
from armdraw_schemes.robot_view import STATES_LOST

LATE_DRIVER = "This computer held up the driver"

SYMPTOMS = (PROGRAM_STOPPED, STATES_LOST, SILENT, FROZEN)
"""The failures that a stall of the driver shows as."""

DOUBT = 0.01
"""By how much the robot's own wait may exceed a gap between the joint states' stamps, s."""

NEWS = 0.5
"""How long after such a gap the news of the program's end may come, s."""


class Lateness:
    """Notes the last gap in the joint states that is as long as the robot's ``timeout``, s.

    A gap lasts until the readings change again, as the driver sends the robot nothing till then.

    Attributes:
        clock: How far the arm had surely come before that gap, s on its plan's clock.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._start = self._end = -math.inf
        self.clock = math.inf
        # The gap that may still be open: its start, when the driver woke, and the clock before it.
        self._open: tuple[float, float, float] | None = None
        self._q: list[float] = []

    def hear(self, stamp: float, elapsed: float, q: list[float], clock: float) -> None:
        """Take a state that came ``elapsed`` s after the last, when the plan was at ``clock``."""
        if elapsed > STALL and not self._open:
            self._open = stamp - elapsed, stamp, clock
        if self._open:
            start, woke, before = self._open
            if stamp - start > self._timeout - DOUBT:
                self._start, self._end, self.clock = start, stamp, before - LONGEST_LAG
            if q != self._q or stamp > woke + WAKING:
                self._open = None
        self._q = q

    def explain(self, ended_at: float) -> str:
        """Name the gap, if it explains that the program was found to have ended at a stamp, s."""
        if not self._start - 1e-6 <= ended_at <= self._end + NEWS:
            return ""
        return (
            f"{LATE_DRIVER} for {1000 * (self._end - self._start):.0f} ms, and the robot ends its "
            f"program after {1000 * self._timeout:.0f} ms. Close other programs. `armdraw doctor` "
            "measures this computer's stalls, and says how to mend them."
        )
