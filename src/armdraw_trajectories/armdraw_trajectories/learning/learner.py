"""What is known after each trial: the errors so far, the best command, and the next to try."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_core.correction import STEP
from armdraw_core.learnt import Learnt
from armdraw_model.arrays import Array
from armdraw_trajectories.learning import law
from armdraw_trajectories.learning.course import MARGINS, Course
from armdraw_trajectories.order import Command

GIVEN = "The command was given apart from its target, against which the errors are measured."

Corrections = list[Array | None]
"""One for each pen. None leaves its command as planned."""


class Learner:
    """Learns the corrections of a drawing's ``courses``, one for each pen.

    Attributes:
        corrections: For the next trial, or for the drawing once there is none.
        trials: Each one's path error: its ``max`` and ``rms``, mm.
        outcome: Which command is kept, and why.
        stopped: Whether more trials are of no use.
    """

    def __init__(self, courses: list[Course]) -> None:
        self.courses = courses
        self.corrections: Corrections = [None] * len(courses)
        self.trials: list[dict[Any, float]] = []
        self.outcome, self.stopped = "", False
        self._inverse, self._taps = law.Inverse(), np.zeros(law.TAPS)
        self._tried: list[Corrections] = []
        self._last: list[tuple[Course, Array, Array]] = []

    def reuse(self, learnt: Learnt, folder: str, same_paths: bool) -> None:
        """Start from an earlier run's corrections or, on other paths, from its filter alone."""
        self._taps, self.outcome = np.array(learnt.inverse), f"The command was learnt in {folder}."
        kept = [np.array(each) for each in learnt.corrections]
        self.corrections = [each if each.any() else None for each in kept]
        if not same_paths:
            self.corrections = [self.carried_over(course) for course in self.courses]

    def take(self, command: Command) -> None:
        """Use a user's own command in place of a learnt one."""
        self.corrections, self.outcome = [_offsets(command, c.tips) for c in self.courses], GIVEN

    @property
    def corrects(self) -> bool:
        """Whether any command differs from its plan."""
        return any(each is not None for each in self.corrections)

    def carried_over(self, course: Course, margin: float = MARGINS[0]) -> Array | None:
        """Return a correction for a path that had no trial, such as the rest after a pause."""
        if not self.corrects:
            return None
        usage = partial(course.usage, margin=margin)
        return law.unrehearsed_correction(course.tips, self._taps, course.weights, usage)

    def add(self, measured: list[Array]) -> None:
        """Take each pen's tips in a trial of ``corrections``. Stop if the error has grown."""
        worst, distances, lengths = zip(*map(Course.errors, self.courses, measured), strict=True)
        square = np.average(np.concatenate(distances) ** 2, weights=np.concatenate(lengths))
        error = {"max": 1000 * max(worst), "rms": 1000 * float(np.sqrt(square))}
        self.trials.append(error)
        self._tried.append(self.corrections)
        if all(error[kind] > self.trials[self._best][kind] for kind in error):
            return self.keep_best(f"The error grew in trial {len(self.trials)}.")
        offsets = self._dense(self.corrections)
        self._last = list(zip(self.courses, offsets, measured, strict=True))
        for course, offset, tips in self._last:
            self._inverse.add(course.tips + offset, tips)
        self._taps = self._inverse.taps

    def correct(self, margin: float = MARGINS[0]) -> None:
        """Choose the command that follows on the last trial, within a share of its limits."""
        self.corrections = [
            law.next_correction(
                offset, tips - c.tips, self._taps, c.weights, partial(c.usage, margin=margin)
            )
            for c, offset, tips in self._last
        ]
        self.outcome = f"The command is corrected from trial {len(self.trials)}."

    def conclude(self) -> None:
        """End the trials. Only if the last was the best may an untried command follow on it."""
        if not self.stopped and self._best < len(self.trials) - 1:
            self.keep_best("The last trial was not the best.")

    def keep_best(self, why: str) -> None:
        """Stop, and go back to the command whose largest error was the least."""
        self.corrections, self.stopped = self._tried[self._best], True
        self.outcome = f"{why} The command of trial {self._best + 1} is kept."

    def record(self, fits: Mapping[str, Any]) -> Learnt:
        """Return what the next sheet needs."""
        return Learnt.model_construct(
            trials=self.trials,
            outcome=self.outcome,
            fits=dict(fits),
            inverse=self._taps.tolist(),
            targets=[_rows(course.tips) for course in self.courses],
            corrections=list(map(_rows, self._dense(self.corrections))),
        )

    @property
    def _best(self) -> int:
        return int(np.argmin([trial["max"] for trial in self.trials]))

    def _dense(self, corrections: Corrections) -> list[Array]:
        pairs = zip(self.courses, corrections, strict=True)
        return [np.zeros_like(course.tips) if each is None else each for course, each in pairs]


def _offsets(command: Command, tips: Array) -> Array:
    times = STEP * np.arange(len(tips), dtype=np.float64)
    commanded = np.asarray(command(times, tips.copy()), dtype=np.float64)
    if commanded.shape != tips.shape:
        raise Refusal(f"The command has the shape {commanded.shape}, and its tips {tips.shape}.")
    offsets = commanded - tips
    offsets[[0, -1]] *= np.abs(offsets[[0, -1]]) > 1e-6  # The check refuses more than rounding.
    return offsets


def _rows(samples: Array) -> list[Any]:
    return list(map(tuple, samples.round(10).tolist()))
