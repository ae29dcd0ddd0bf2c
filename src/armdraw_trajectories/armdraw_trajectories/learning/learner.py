"""What is known after each trial: the errors so far, the best command, and the next to try."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from armdraw_core.learnt import Learnt
from armdraw_model.arrays import Array
from armdraw_trajectories.learning import law
from armdraw_trajectories.learning.course import Course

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

    def reuse(self, learnt: Learnt, folder: str, same_paths: bool) -> None:
        """Start from an earlier run's corrections or, on other paths, from its filter alone."""
        self._taps, self.outcome = np.array(learnt.inverse), f"The command was learnt in {folder}."
        kept = [np.array(each) for each in learnt.corrections]
        self.corrections = [each if each.any() else None for each in kept]
        if not same_paths:
            self.corrections = [self.carried_over(course) for course in self.courses]

    @property
    def corrects(self) -> bool:
        """Whether any command differs from its plan."""
        return any(each is not None for each in self.corrections)

    def carried_over(self, course: Course) -> Array | None:
        """Return a correction for a path that had no trial, such as the rest after a pause."""
        if not self.corrects:
            return None
        return law.unrehearsed_correction(course.tips, self._taps, course.weights, course.usage)

    def add(self, measured: list[Array]) -> None:
        """Take each pen's tips in a trial of ``corrections``, and choose the next."""
        worst, distances, lengths = zip(*map(Course.errors, self.courses, measured), strict=True)
        square = np.average(np.concatenate(distances) ** 2, weights=np.concatenate(lengths))
        error = {"max": 1000 * max(worst), "rms": 1000 * float(np.sqrt(square))}
        self.trials.append(error)
        self._tried.append(self.corrections)
        if all(error[kind] > self.trials[self._best][kind] for kind in error):
            return self.keep_best(f"The error grew in trial {len(self.trials)}.")
        tried = list(zip(self.courses, self._dense(self.corrections), measured, strict=True))
        for course, offsets, tips in tried:
            self._inverse.add(course.tips + offsets, tips)
        self._taps = taps = self._inverse.taps
        self.corrections = [
            law.next_correction(offsets, tips - course.tips, taps, course.weights, course.usage)
            for course, offsets, tips in tried
        ]
        self.outcome = f"The command is corrected from trial {len(self.trials)}."

    def conclude(self) -> None:
        """Choose what is drawn. An untried correction is taken only if the last trial was best."""
        if self.trials and not self.stopped and self._best < len(self.trials) - 1:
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


def _rows(samples: Array) -> list[Any]:
    return list(map(tuple, samples.round(10).tolist()))
