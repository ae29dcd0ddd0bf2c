"""The trials of a comparison or a sweep: their settings, and running them on all cores."""

import itertools
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

from armdraw_bringup.laws import GainOwners
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common import progress
from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.gains import overridden, read_gains

MOST_TRIALS = 2000

Work = Callable[[Callable[[], object]], RunOutcome]
"""Runs a trial, and ends it early once what it is given holds."""


@dataclass(frozen=True)
class Trial:
    """The ``values`` of what is varied, by name, and the run that they make."""

    values: dict[str, Any]
    spec: RunSpec


def expand(settings: Settings, vary: Mapping[str, Sequence[Any]]) -> list[Trial]:
    """List a trial for each combination of values. A name is an option's, or else a gain's.

    A gain or an option that has an effect in only some of the trials is given to those.
    """
    count = 1
    for name, values in vary.items():
        if name in Settings.uses() and not Settings.uses()[name].varies:
            raise Refusal(f"{name} cannot be varied. It is the same for all trials.")
        if not len(values):
            raise Refusal(f"{name} has no values to try. Give at least one.")
        count *= len(values)
    if count > MOST_TRIALS:
        raise Refusal(f"That is {count} trials. Give fewer values, for {MOST_TRIALS} at most.")
    choices = [dict(zip(vary, each, strict=True)) for each in itertools.product(*vary.values())]
    drafts = [settings.changed(**_options(chosen)) for chosen in choices]
    owners = [GainOwners(draft, draft.robot or draft.load_cell().arm.name) for draft in drafts]
    never_of_use = set.intersection(*(set(draft.idle()) for draft in drafts))
    trials = []
    for chosen, draft, owner in zip(choices, drafts, owners, strict=True):
        varied = read_gains({k: v for k, v in chosen.items() if k not in _options(chosen)})
        if draft.transpose_steps and "steps" in varied:
            raise Refusal("--transpose-steps fixes the steps that are to vary. Leave it out.")
        shares = [owner.share(_for_one(gains, owner, owners)) for gains in (draft.gains, varied)]
        gains = {role: given for role, given in overridden(*shares).items() if given}
        unused = dict.fromkeys(set(draft.idle()) - never_of_use)
        trials.append(Trial(chosen, resolve(draft.changed(gains=gains, **unused))))
    return trials


def _options(chosen: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in chosen.items() if name in Settings.model_fields}


def _for_one(gains: Mapping[str, Any], own: GainOwners, every: list[GainOwners]) -> dict[str, Any]:
    """Leave out the gains that are for other trials' laws."""
    return {k: v for k, v in gains.items() if own.has(k) or not any(each.has(k) for each in every)}


def run_all(
    works: Sequence[Work],
    jobs: int | None,
    on_done: Callable[[int, RunOutcome], None],
    cancel: Callable[[], object] = bool,
) -> list[RunOutcome]:
    """Run trials in ``jobs`` processes, by default one for each core, and return their outcomes.

    ``on_done`` gets each one's index and outcome as it ends. The processes are forks of this one,
    so they start at once and know a notebook's classes. Once ``cancel`` holds, the running trials
    end gently, and ``KeyboardInterrupt`` is raised.
    """
    if jobs is not None and jobs < 1:
        raise Refusal(f"--jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    jobs = min(jobs or len(os.sched_getaffinity(0)), len(works))
    outcomes: dict[int, RunOutcome] = {}
    if jobs == 1:
        for index, work in enumerate(works):
            outcomes[index] = work(cancel)
            on_done(index, outcomes[index])
            if cancel():
                raise KeyboardInterrupt
        return list(outcomes.values())
    forks = multiprocessing.get_context("fork")
    stop = forks.RawValue("b", 0)
    with ProcessPoolExecutor(jobs, forks, _adopt, (works, stop, os.getpid())) as pool:
        try:
            futures = {pool.submit(_run, index): index for index in range(len(works))}
            while futures:
                for future in wait(futures, 0.1, FIRST_COMPLETED).done:
                    outcomes[index := futures.pop(future)] = future.result()
                    on_done(index, outcomes[index])
                if cancel():
                    raise KeyboardInterrupt
        except BrokenProcessPool:
            raise RunFailure("A trial's process died. Run with one job to see why.") from None
        finally:
            stop.value = 1
            pool.shutdown(cancel_futures=True)
    return [outcomes[index] for index in range(len(works))]


_adopted: tuple[Sequence[Work], Any]
"""In a worker: all trials, and the flag that stops them."""


def _adopt(works: Sequence[Work], stop: Any, parent: int) -> None:
    global _adopted
    _adopted = works, stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent passes it on, through the flag.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _run(index: int) -> RunOutcome:
    works, stop = _adopted
    with progress.reported_to(None):
        return works[index](lambda: stop.value)
