"""When the driver's loop runs: in every few of the robot's cycles, unless it is held up."""

import math

from armdraw_model.arrays import Array

Readings = tuple[Array, Array, Array]


class DriverLoop:
    """Runs at ``rate_hz`` beside a robot with cycles of ``period``, s.

    Attributes:
        runs: Whether it runs between this cycle of the robot and the next.
        silence: How long it has not run, s.
        stale: What it reads when it wakes from a freeze: the readings from before that.
    """

    def __init__(self, rate_hz: float, period: float) -> None:
        self.rate_hz, self._period = rate_hz, period
        self._stride = round(1 / (rate_hz * period))
        self.runs, self.silence = True, 0.0
        self.stale: Readings | None = None
        self._cycles = self._thaws_at = 0

    @property
    def frozen(self) -> bool:
        """Whether it is held up now."""
        return self._cycles < self._thaws_at

    def freeze(self, duration: float, readings: Readings) -> None:
        """Hold the loop up for ``duration``, s, as a busy computer does."""
        self._thaws_at = self._cycles + 1 + math.ceil(duration / self._period - 1e-9)
        self.stale = readings

    def advance(self) -> None:
        """Let one of the robot's cycles pass. Cycles that the loop misses are not made up."""
        self._cycles += 1
        self.silence = self._period + (0.0 if self.runs else self.silence)
        self.runs = not self.frozen and (
            self._cycles % self._stride == 0 or self._cycles == self._thaws_at
        )
        if self._cycles > self._thaws_at:
            self.stale = None
