"""When the plant may take its next cycle. ``wall`` is a monotonic clock, s, throughout."""

import math
from collections.abc import Iterable

CATCH_UP = 2
"""The most cycles that run back to back in real time. Beyond that, the simulated clock slips."""

READER_PATIENCE = 10.0
"""A reader that holds the plant up for this long is dropped until it reports again, s."""

STREAM_SETTLING = 0.05
"""When a stream begins, its sender gets this long to catch up with the newest state, s."""


class RealTime:
    """Grants one cycle for each ``period``, s, that has passed since ``wall``."""

    def __init__(self, period: float, wall: float) -> None:
        self._period, self._start = period, wall
        self._ticks = self._granted = 0

    def tick(self, wall: float) -> None:
        """Count the periods up to now."""
        ticks = round((wall - self._start) / self._period)
        self._granted = min(CATCH_UP, self._granted + ticks - self._ticks)
        self._ticks = ticks

    def take(self) -> bool:
        """Use up a cycle, if one is due."""
        due = self._granted > 0
        self._granted -= due
        return due


class Readers:
    """The nodes that report how far they have read. ``expected`` ones count from the start."""

    def __init__(self, expected: Iterable[str], window: float) -> None:
        self._reached = dict.fromkeys(expected, -math.inf)
        self._window = window
        self._waiting_since = math.inf

    def holding(self, wall: float) -> bool:
        """Tell whether a reader has held the clock up for more than a moment."""
        return wall - self._waiting_since > 0.1

    def report(self, reader: str, time: float) -> None:
        """Note that a reader has dealt with the state of ``time``, s on the robot's clock."""
        self._reached[reader] = time

    def allow(self, time: float, moving: bool, wall: float) -> bool:
        """Tell whether the clock may reach ``time``, s. An absent reader holds up motion only."""
        behind = [
            reader
            for reader, reached in self._reached.items()
            if reached + self._window < time and (moving or reached > -math.inf)
        ]
        self._waiting_since = min(self._waiting_since, wall)
        if behind and wall - self._waiting_since < READER_PATIENCE:
            return False
        for reader in behind:
            del self._reached[reader]
        self._waiting_since = math.inf
        return True


class Stream:
    """Pairs each joint state with one forward command, while commands keep coming."""

    def __init__(self) -> None:
        self.flowing = False
        self._answered = False
        self._asked_at = self._settled_at = -math.inf

    def heard(self, wall: float) -> None:
        """Note a command."""
        if not self.flowing:
            self._settled_at = wall + STREAM_SETTLING
        self.flowing = self._answered = True

    def asked(self, wall: float) -> None:
        """Note that a joint state went out."""
        self._answered, self._asked_at = False, wall

    def allows(self, patience: float, wall: float) -> bool:
        """Tell whether the last state has its answer, or ``patience``, s, has run out."""
        if not patience or (not self._answered and wall - self._asked_at > patience):
            self.flowing = False
        return not self.flowing or (self._answered and wall >= self._settled_at)
