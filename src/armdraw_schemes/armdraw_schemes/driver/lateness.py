"""Tell a driver that its computer held up from a lost cable, or from a press of Stop."""

from collections import deque
from dataclasses import dataclass

from armdraw_core.driver_timing import STALL, WAKING
from armdraw_core.robot_status import PROGRAM_STOPPED
from armdraw_schemes.driver.robot_view import STATES_LOST
from armdraw_schemes.touch.force_sensor import FROZEN, SILENT

LATE_DRIVER = "This computer held up the driver"

SYMPTOMS = (PROGRAM_STOPPED, STATES_LOST, SILENT, FROZEN)
"""The failures that a stall of the driver shows as."""

DOUBT = 0.01
"""By how much the robot's own wait may exceed a gap between the joint states' stamps, s."""

NEWS = 0.5
"""How long after such a gap the news of the program's end may come, s."""


@dataclass
class Gap:
    """A time without new readings, in which the driver sent the robot nothing.

    Attributes:
        start, woke, end: The last stamp before it, the next, and the next with new readings, s.
        clock: Where the plan was at its start, s.
    """

    start: float
    woke: float
    end: float
    clock: float

    def describe(self, timeout: float) -> str:
        """Name it as the cause, for a robot that waits ``timeout``, s."""
        return (
            f"{LATE_DRIVER} for {1000 * (self.end - self.start):.0f} ms, and the robot ends its "
            f"program after {1000 * timeout:.0f} ms. Close other programs. `armdraw doctor` "
            "measures this computer's stalls, and says how to mend them."
        )


class Lateness:
    """Notes the latest gaps in the joint states."""

    def __init__(self) -> None:
        self._gaps: deque[Gap] = deque(maxlen=200)
        self._open: Gap | None = None
        self._q: list[float] = []

    def hear(self, stamp: float, elapsed: float, q: list[float], clock: float) -> None:
        """Take a state that came ``elapsed`` s after the last, when the plan was at ``clock``."""
        if elapsed > STALL and not self._open:
            self._open = Gap(stamp - elapsed, stamp, stamp, clock)
            self._gaps.append(self._open)
        if self._open:
            self._open.end = stamp
            if q != self._q or stamp > self._open.woke + WAKING:
                self._open = None
        self._q = q

    def fatal_gap(self, ended_at: float, timeout: float, plant: bool) -> Gap | None:
        """Find the first gap that explains the news of a program's end at a stamp, s.

        The ``plant`` wakes from a stall with its old readings. Its other gaps are states that we
        ourselves were too busy to read.
        """
        gaps = (gap for gap in self._gaps if gap.end > gap.woke or not plant)
        recent = (gap for gap in gaps if gap.start - 1e-6 <= ended_at <= gap.end + NEWS)
        return next((gap for gap in recent if gap.end - gap.start > timeout - DOUBT), None)
