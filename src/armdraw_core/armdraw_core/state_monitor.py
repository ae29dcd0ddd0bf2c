"""Whether the robot's joint states are still coming, and still alive."""

import math
import time
from collections.abc import Callable

FROZEN = 0.1
"""Readings that have not changed at all for this long are frozen, s."""

LONGEST_CYCLE = 0.04
"""No more of a gap between states counts towards that, s. A driver that wakes from a stall
repeats its last readings once, though its cable is sound."""


class StateMonitor:
    """Tells new joint states from repeated ones, and times the silence since the last.

    Args:
        may_stand: A repeated stamp is a sign of life, as from a fast plant that waits for a
            reader. Of any other robot it means that the driver has frozen.
        clock: What silence is measured by, s.
    """

    def __init__(self, may_stand: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._may_stand, self._clock = may_stand, clock
        self._stamp = self._heard_at = -math.inf
        self._unchanged_for = 0.0
        self._readings: object = None

    @property
    def silence(self) -> float:
        """The time since the robot's last sign of life, s. Infinite before the first."""
        return self._clock() - self._heard_at

    @property
    def frozen(self) -> bool:
        """Whether states with new stamps keep bringing the very same readings."""
        return self._unchanged_for >= FROZEN

    def hear(self, stamp: float, readings: object = None) -> bool:
        """Note a joint state of ``stamp``, s, and tell whether it is a new one.

        Give ``readings``, the positions, velocities and efforts, if they come from real sensors.
        A robot's motor currents always jitter. When its cable is pulled, the driver repeats the
        last readings with fresh stamps, and those are no sign of life.
        """
        new, elapsed = stamp != self._stamp, min(stamp - self._stamp, LONGEST_CYCLE)
        changed = readings is None or readings != self._readings
        self._stamp, self._readings = stamp, readings
        self._unchanged_for = 0.0 if changed else self._unchanged_for + elapsed
        if (new and changed) or (self._may_stand and not new):
            self._heard_at = self._clock()
        return new
