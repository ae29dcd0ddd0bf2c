"""Simulate many trials side by side, each within its limit of time."""

import importlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from armdraw.arguments import What
from armdraw.following import ReferenceOrder
from armdraw.simulation import Subject, read_subject, run_here
from armdraw.trials import Trial
from armdraw.workers import Work, run_all
from armdraw_bringup.outcome import RunOutcome
from armdraw_trajectories.reference import Reference
from armdraw_trajectories.timing.estimates import least_duration

PATIENCE = 20.0
SLOWEST = 20.0
"""Without a time limit, a trial may fall this many seconds behind a pace that is so many times
slower than the arm's. A long drawing takes long to plan and measure, so half its time is added."""

SLOW_IMPORTS = ("armdraw_bringup.local.graph", "scipy.spatial")
"""What every trial's process would otherwise import for itself."""


def read_subjects(what: What | Reference, trials: Sequence[Trial]) -> list[Any]:
    """Read what each trial draws. Trials that can share a reading do."""
    read: dict[str, Subject] = {}
    keys = [
        trial.spec.settings.model_dump_json(exclude={"gains", "controller", "plant"})
        for trial in trials
    ]
    for key, trial in zip(keys, trials, strict=True):
        if key not in read:
            read[key] = read_subject(what, trial.spec)
    return [read[key] for key in keys]


def simulate_all(
    trials: Sequence[Trial],
    subjects: Sequence[Subject],
    folders: Sequence[Path],
    jobs: int | None,
    time_limit: float | None,
    say: Callable[[str], object],
    cancel: Callable[[], object] = bool,
) -> list[RunOutcome]:
    """Simulate each trial into its folder, as ``run_all`` does, and ``say`` how each ends."""
    for module in SLOW_IMPORTS:
        importlib.import_module(module)
    works = [
        _work(trial, replace(subject, out=str(folder)), time_limit)
        for trial, subject, folder in zip(trials, subjects, folders, strict=True)
    ]
    count = itertools.count(1)

    def announce(index: int, outcome: RunOutcome) -> None:
        cause = outcome.message and f". {outcome.message}"
        say(f"[{next(count)}/{len(trials)}] {trials[index].label}: {outcome.status}{cause}")

    return run_all(works, jobs, announce, cancel)


def _work(trial: Trial, subject: Subject, time_limit: float | None) -> Work:
    def run(cancel: Callable[[], object]) -> RunOutcome:
        spec = trial.with_files() if trial.with_files else trial.spec
        return run_here(spec, subject, False, cancel)

    folder, quiet = Path(subject.out), bool(trial.with_files)
    if time_limit:
        return Work(run, folder, time_limit, quiet=quiet)
    if isinstance(subject, ReferenceOrder):
        duration = subject.reference.duration
    else:
        duration = least_duration(subject.drawing.strokes, subject.options, ordered=True)
    return Work(run, folder, PATIENCE + duration // 2, SLOWEST / trial.spec.cell.arm.rate_hz, quiet)
