"""Where a trajectory controller is on the plan, so that the next goal can take over there."""

import itertools
from collections import deque

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_schemes.commanding.parts import locate


class SpliceClock:
    """Advances by the robot's scaled time, and is corrected by the controller's feedback.

    The speed scaling is only sampled, so without the corrections the clock would drift.

    Args:
        start: Where on the plan's clock the first goal begins, s.

    Attributes:
        time: Where the controller is at the newest joint state, s on the plan's clock.
        running: Set it once the controller has the first goal.
    """

    def __init__(self, start: float) -> None:
        self.time, self.running = start, False
        self._start: float | None = start  # Until the first feedback says when the goal began.
        self._stamp, self._scaling = 0.0, 1.0
        self._history: deque[tuple[float, float]] = deque(maxlen=500)

    def advance(self, stamp: float, elapsed: float, scaling: float) -> None:
        """Take a joint state of ``stamp``, s, which came ``elapsed``, s, after the last."""
        self._stamp, self._scaling = stamp, scaling
        if self.running:
            self.time += elapsed * scaling
            self._history.append((stamp, self.time))

    def correct(self, commands: Spline, stamp: float, into_goal: float, desired: Array) -> None:
        """Take the controller's feedback.

        Args:
            stamp: When the controller was there, s on the robot's clock.
            into_goal: Its time since the goal's start, s.
            desired: Its command, (dof,), rad.
        """
        if self._start is not None:
            self.time = self._start + into_goal + (self._stamp - stamp) * self._scaling
            self._start, self.running = None, True
            self._history.clear()
        if not self._history or stamp < self._history[0][0]:
            return
        while len(self._history) > 1 and self._history[1][0] <= stamp:
            self._history.popleft()  # No later feedback is older than this one.
        stamps, times = zip(*itertools.islice(self._history, 2), strict=True)
        guess = np.interp(stamp, stamps, times) + max(0, stamp - stamps[-1]) * self._scaling
        if max(map(abs, (commands.value_at(guess) - desired).tolist())) > 1e-7:
            self.time += locate(commands, desired, guess) - guess
            self._history.clear()
