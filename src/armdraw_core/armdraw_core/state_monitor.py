"""Whether the robot's joint states are still coming, and still alive."""

import math
import time
from collections.abc import Callable

from armdraw_core.driver_timing import STALL, WAKING

FROZEN = 0.1
"""Readings that have not changed at all for this long are frozen, s."""


class StateMonitor:
    """Tells new joint states from repeated ones, and times the silence since the last.

    Args:
        may_stand: A repeated stamp is a sign of life, as from a fast plant that waits for a
            reader. Of any other robot it means that the driver has frozen.
        clock: What silence is measured by, s.

    Attributes:
        awake_at: The stamp by which the driver has got over its last stall, s.
    """

    def __init__(self, may_stand: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._may_stand, self._clock = may_stand, clock
        self._stamp = self._heard_at = self._changed_at = self.awake_at = -math.inf
        self._readings: object = None

    @property
    def silence(self) -> float:
        """The time since the robot's last sign of life, s. Infinite before the first."""
        return self._clock() - self._heard_at

    @property
    def frozen(self) -> bool:
        """Whether states with new stamps keep bringing the very same readings, for no stall."""
        return self._stamp - max(self._changed_at, self.awake_at) >= FROZEN

    def hear(self, stamp: float, readings: object = None) -> bool:
        """Note a joint state of ``stamp``, s, and tell whether it is a new one.

        Give ``readings``, the positions, velocities and efforts, if they come from real sensors.
        A robot's motor currents always jitter. When its cable is pulled, the driver repeats the
        last readings with fresh stamps, and those are no sign of life.
        """
        if STALL < stamp - self._stamp < math.inf and self._stamp - self._changed_at < STALL:
            self.awake_at = stamp + WAKING
        new, self._stamp = stamp != self._stamp, stamp
        changed = readings is None or readings != self._readings
        self._readings = readings
        if changed:
            self._changed_at = stamp
        if (new and changed) or (self._may_stand and not new):
            self._heard_at = self._clock()
        return new
