"""Whether the robot's joint states are still coming."""

import math
import time
from collections.abc import Callable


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

    @property
    def silence(self) -> float:
        """The time since the robot's last sign of life, s. Infinite before the first."""
        return self._clock() - self._heard_at

    def hear(self, stamp: float) -> bool:
        """Note a joint state of ``stamp``, s, and tell whether it is a new one."""
        new, self._stamp = stamp != self._stamp, stamp
        if new or self._may_stand:
            self._heard_at = self._clock()
        return new
