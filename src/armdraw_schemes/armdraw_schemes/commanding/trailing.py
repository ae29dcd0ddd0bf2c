"""Measure how far the arm trails its commands, so that feedback does not correct for that."""

from collections import deque
from functools import cached_property

import numpy as np

from armdraw_model.arrays import Array

ENOUGH_MOTION = 0.015
"""How far a joint must have turned before the lag can be told from noise, rad."""

DOUBT = 1.0
"""By what share the trailing may differ from what was learned."""

MEMORY = 500
"""How many of the latest steps to remember. The arm has long since made any older ones."""


class Trailing:
    """Learns how many cycles the arm trails by, and predicts the motion that is still to come.

    The effect of a command first appears in the second joint state after it, and the servo lags as
    well. A feedback law would take that delay for an error and command the same motion again. The
    pen would then overshoot at every stop, and push into the paper.

    Attributes:
        learned: Whether it has seen enough motion. Until then, commands must use no feedback.
    """

    def __init__(self, dof: int) -> None:
        self.learned = False
        self._before: tuple[Array, Array, Array] | None = None
        self._count = 0
        self._sums = np.zeros((5, dof))
        self._steps: deque[Array] = deque(maxlen=MEMORY)
        self._newest = self._older = np.zeros(dof)

    def learn(self, command: Array, q: Array) -> None:
        """Note the last command and the measured joints, each (dof,) rad."""
        step = np.zeros_like(q)
        if self._before:
            last_command, last_q, last_step = self._before
            behind, move, step = last_command - last_q, q - last_q, command - last_command
            self._count += 1
            self._sums += (behind, move, last_step, behind * last_step, move * last_step)
            self._steps.append(step)
            self.learned = self.learned or bool(np.abs(self._sums[1]).max() > ENOUGH_MOTION)
        self._before = (command, q, step)

    @cached_property
    def cycles(self) -> float:
        """How many cycles the arm trails by: its distance behind the command, over its next move.

        Both are noisy, so each is first correlated with the commanded step, which has no noise.
        Subtracting the means keeps a steady sag from counting as a lag.
        """
        behind, move, step, behind_by_step, move_by_step = self._sums / max(self._count, 1)
        spread = float(np.sum(move_by_step - move * step))
        return float(np.sum(behind_by_step - behind * step)) / spread if spread > 1e-14 else 0

    def pending(self, step: Array, state_missed: bool) -> Array:
        """Return the motion that was commanded but is not in the joint states yet, (dof,) rad.

        Call it once a command, with the last ``step``, when the learning is over.
        """
        if self.cycles < 0.5:
            return self._older
        while self._steps:  # The learning may have ended in mid-motion.
            self._advance(self._steps.popleft())
        self._advance(step)
        if state_missed:
            self._advance(0 * step)
        return self._newest + self._older

    def _advance(self, step: Array) -> None:
        """Let a cycle pass. Up to two cycles of the trailing are a delay, and the rest is a lag."""
        beyond = max(self.cycles - 1, 0)
        kept = 1 - 1 / max(beyond, 1)
        self._older = min(beyond, 1) * self._newest + kept * self._older
        self._newest = step


def within_doubt(pending: Array, behind: Array) -> Array:
    """Stretch ``pending`` by up to ``DOUBT``, to explain how far the arm is ``behind`` its plan.

    On a real computer the delay varies. An arm that is only early or late is still on its line,
    and feedback on that would take it off the line at the next corner. Both are (dof,), rad.
    """
    size = float(pending.dot(pending))
    if size < 1e-18:
        return pending
    return pending * min(max(float(behind.dot(pending)) / size, 1 - DOUBT), 1 + DOUBT)
