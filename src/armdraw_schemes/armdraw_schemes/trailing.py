"""How far an arm trails its streamed commands, so that feedback does not take that for an error."""

from functools import cached_property

import numpy as np

from armdraw_model.arrays import Array


class Trailing:
    """Learns by how many cycles the joints follow, and predicts the motion that is yet to show.

    ros2_control shows a command only in the second joint state after it, and a servo lags as well.
    Feedback that integrated this would overshoot at every stop, and push the pen into the paper.
    """

    def __init__(self, dof: int) -> None:
        self._before: tuple[Array, Array] | None = None
        self._count = 0
        self._sums = np.zeros((4, dof))
        self._pending = np.zeros(dof)

    def learn(self, command: Array, q: Array) -> None:
        """Note the last command and the measured joints, each (dof,) rad."""
        if self._before:
            behind, move = self._before[0] - self._before[1], q - self._before[1]
            self._count += 1
            self._sums += (behind, move, behind * move, move * move)
        self._before = (command, q)

    @cached_property
    def cycles(self) -> float:
        """The slope of how far the joints are behind against their next move. Sag is left out."""
        behind, move, product, square = self._sums / max(self._count, 1)
        spread = float(np.sum(square - move * move))
        return float(np.sum(product - behind * move)) / spread if spread > 1e-12 else 0

    def pending(self, step: Array, state_missed: bool) -> Array:
        """Return the commanded motion that the newest joint state lacks, (dof,) rad.

        Call it once a command, with the last ``step``, when the learning is over.
        """
        if self.cycles >= 0.5:
            kept = 1 - 1 / max(self.cycles, 1)
            self._pending = (step + kept * self._pending) * (kept if state_missed else 1)
        return self._pending
