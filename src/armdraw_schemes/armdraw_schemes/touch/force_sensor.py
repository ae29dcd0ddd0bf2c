"""A force sensor's readings, as far as they can be trusted."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from armdraw_common.errors import RunFailure

MEDIAN_OF = 5
"""The force is the median of so many readings, so a spike of one or two does not count."""

SILENCE, MISSED = 0.15, 8
"""A sensor has failed when no new reading has come for this long, s, and so many were due."""

LONGEST_SILENCE = 0.5
"""After this long on the robot's clock alone, s, it has failed even if we were not listening."""

DRIFT = 4 / 300
"""How fast an e-Series' sensor can drift on each axis, N/s."""

SILENT = "The force sensor is silent. Check force_torque_sensor_broadcaster, or the --wrench topic."
FROZEN = "The force sensor repeats one reading, so it has failed. Restart it, or its driver."


class PenFailure(RunFailure):
    """The motion must stop for the pen's sake. The arm is sound, so it can back the pen off."""


class ForceSensor:
    """Filters the readings, and times them by the robot's clock, as their own is not trusted.

    Args:
        listened: Gives the time, s, on a clock that stands while this node is held up. After such
            a stall the joint states may be read before the readings that came with them.

    Attributes:
        force: The filtered force (3,) in the sensor's axes, with its bias, N.
        count: Of the readings so far.
        noisy: The sensor has noise, so a reading that repeats exactly is no new one.
        in_tool: The rotation (3, 3) of the sensor's axes in ``tool0``.
        excused_until: Until this time, s, its driver is waking from a stall that the arm survives.
    """

    def __init__(self, listened: Callable[[], float]) -> None:
        self._listened, self._listened_until = listened, -math.inf
        self.force, self.in_tool = np.zeros(3), np.eye(3)
        self.count, self.noisy = 0, False
        self._readings: deque[tuple[float, ...]] = deque(maxlen=MEDIAN_OF)
        self._stamps: deque[float] = deque(maxlen=50)
        self._heard_at = self._changed_at = self.excused_until = -math.inf

    @property
    def period(self) -> float:
        """The mean time between two of the latest readings, s."""
        stamps = self._stamps
        return (stamps[-1] - stamps[0]) / (len(stamps) - 1) if len(stamps) > 1 else 0.0

    @property
    def latency(self) -> float:
        """How long a change of the true force may take to show in ``force``, s."""
        return (MEDIAN_OF // 2 + 1) * self.period

    @property
    def settled(self) -> bool:
        """Whether enough readings have come to filter them."""
        return self.count >= MEDIAN_OF

    def hear(self, force: Sequence[float], now: float) -> None:
        """Take a reading, N, at ``now``, s."""
        if not math.isfinite(sum(force)):
            return
        reading, self._heard_at = tuple(force), now
        if not (self.noisy and self._readings and reading == self._readings[-1]):
            self._changed_at, self._listened_until = now, self._listened()
        self.count += 1
        self._stamps.append(now)
        self._readings.append(reading)
        middle = len(self._readings) // 2
        self.force = np.array([sorted(axis)[middle] for axis in zip(*self._readings, strict=True)])

    def look_for_noise(self) -> None:
        """Learn whether the readings have noise. Call it while the pen touches nothing."""
        self.noisy |= len(set(self._readings)) == MEDIAN_OF

    def age(self, now: float) -> float:
        """Return the time since the last new reading, s."""
        return now - self._changed_at

    def fault(self, now: float) -> str:
        """Say how the sensor has failed. Empty if it has not."""
        age, patience = self.age(now), max(SILENCE, MISSED * self.period)
        missed = min(age, self._listened() - self._listened_until) > patience
        if not ((missed and now > self.excused_until) or age > max(LONGEST_SILENCE, patience)):
            return ""
        return FROZEN if self._heard_at > self._changed_at else SILENT
