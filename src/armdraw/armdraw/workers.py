"""Run each trial in a process of its own, so that no law can hang, end or alter another's."""

import contextlib
import mmap
import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import FrameType

from armdraw_bringup.outcome import RunOutcome
from armdraw_common import plugins, progress
from armdraw_common.errors import Refusal
from armdraw_metrics.storage import run_folder

POLL = 0.1
"""How often the trials' times are counted, s."""

LAST_WORDS = 2.0
"""A trial that is out of time has this long to say where it was, s."""

ENDING = 10.0
"""After Ctrl-C, a trial that stands still has this long to end by itself, s."""


@dataclass(frozen=True)
class Work:
    """A trial to run.

    Attributes:
        run: Gets a function to call in each of the arm's cycles, and ends early once that holds.
        folder: Where it keeps its run.
        limit: The time that it has, s. Waiting for a free core costs it none.
        refund: What each cycle gives back of that time, s. It never has more than ``limit``.
        quiet: Drop what it prints.
    """

    run: Callable[[Callable[[], object]], RunOutcome]
    folder: Path
    limit: float
    refund: float = 0.0
    quiet: bool = False


def run_all(
    works: Sequence[Work],
    jobs: int | None,
    on_done: Callable[[int, RunOutcome], None],
    cancel: Callable[[], object] = bool,
) -> list[RunOutcome]:
    """Run ``jobs`` trials at once, by default one for each core, and return their outcomes.

    ``on_done`` gets each one's index and outcome as it ends. The processes are forks of this one,
    so they start at once and know a notebook's classes. Once ``cancel`` holds, the running trials
    end gently, and ``KeyboardInterrupt`` is raised.
    """
    if jobs is not None and jobs < 1:
        raise Refusal(f"--jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    jobs = jobs or len(os.sched_getaffinity(0))
    outcomes: dict[int, RunOutcome] = {}
    running: dict[int, _Worker] = {}
    try:
        while len(outcomes) < len(works):
            for index in range(len(outcomes) + len(running), len(works))[: jobs - len(running)]:
                running[index] = _Worker(works[index])
            for index, outcome in _wait_for_some(running).items():
                outcomes[index] = outcome
                on_done(index, outcome)
            if cancel():
                raise KeyboardInterrupt
    finally:
        for worker in running.values():
            worker.cancel()
        while running:
            _wait_for_some(running)
    return [outcomes[index] for index in range(len(works))]


def _wait_for_some(running: dict[int, "_Worker"]) -> dict[int, RunOutcome]:
    """Let a moment pass, and take out the workers that have ended."""
    began = time.monotonic()
    wait([worker.answer for worker in running.values()], POLL)
    elapsed = min(time.monotonic() - began, 5 * POLL)  # A computer that slept costs no trial.
    ended = {index: end for index, each in running.items() if (end := each.poll(elapsed))}
    for index in ended:
        del running[index]
    return ended


class _Worker:
    """A trial's process, and the time that it has left."""

    def __init__(self, work: Work) -> None:
        self._work, self._left, self._most, self._counted = work, work.limit, work.limit, 0
        self._computed = 0.0
        self._shared = memoryview(mmap.mmap(-1, 16)).cast("q")  # Its cycles, and whether to end.
        self.answer, reply = multiprocessing.Pipe(duplex=False)
        _flush()
        parent, self._pid = os.getpid(), os.fork()
        if not self._pid:
            try:
                self._serve(reply, parent)
            finally:
                os._exit(0)
        reply.close()

    def cancel(self) -> None:
        self._shared[1], self._most = True, min(self._most, ENDING)

    def poll(self, elapsed: float) -> RunOutcome | None:
        """Let ``elapsed`` s pass. Return the trial's outcome if it has ended or is out of time."""
        cycles = self._shared[0]
        refund, self._counted = self._work.refund * (cycles - self._counted), cycles
        self._left = min(self._left - self._usable(elapsed) + refund, self._most)
        if not self.answer.poll():
            if self._left > 0:
                return None
            os.kill(self._pid, signal.SIGTERM)
        said = None
        with self.answer, contextlib.suppress(EOFError):
            said = self.answer.recv() if self.answer.poll(LAST_WORDS) else None
        os.kill(self._pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if isinstance(said, RunOutcome):
            return said
        if self._left <= 0:
            cause = f"It passed its time limit of {self._work.limit:.3g} s{said or ''}."
            return self._aborted(f"{cause} Mend the law, or give a longer --time-limit.")
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return self._aborted(said or f"Its process ended early ({how}).")

    def _usable(self, elapsed: float) -> float:
        """Return how much of the last ``elapsed`` s the trial could have used.

        One that wants to run is charged its processor time, and one that sleeps all of it.
        """
        state, *counts = Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()
        before, ticks = self._computed, int(counts[10]) + int(counts[11])  # User and system time.
        self._computed = ticks / os.sysconf("SC_CLK_TCK")
        return min(self._computed - before, elapsed) if state == b"R" else elapsed

    def _aborted(self, cause: str) -> RunOutcome:
        """Close what the trial left of its run."""
        try:
            run_folder.finish_run(self._work.folder, "aborted", cause, report=False)
        except (Refusal, OSError):
            run_folder.discard_run(self._work.folder, keep_folder=False)
            return RunOutcome("aborted", cause)
        return RunOutcome("aborted", cause, str(self._work.folder))

    def _serve(self, reply: Connection, parent: int) -> None:
        """In the new process: run the trial, and send its outcome or else a text."""

        def say_where(_: int, frame: FrameType | None) -> None:
            reply.send(plugins.own_line(list(traceback.walk_stack(frame))[::-1]))
            os._exit(1)

        def cycle() -> int:
            self._shared[0] += 1
            return self._shared[1]

        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent passes it on.
        signal.signal(signal.SIGTERM, say_where)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        _confine(self._work.quiet)
        answer: RunOutcome | str
        try:
            with progress.reported_to(None):
                answer = self._work.run(cycle)
        except Refusal as refusal:
            answer = RunOutcome("refused", str(refusal))
        except BaseException as error:
            answer = f"It raised {plugins.describe(error)}"
        _flush()
        reply.send(answer)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()


def _confine(quiet: bool) -> None:
    """Take the keyboard from this process, and leave it half of the computer's memory."""
    sys.stdin = nowhere = open(os.devnull, "r+")  # noqa: PTH123, SIM115
    for stream in range(3 if quiet else 1):  # Compiled code and other programs use these.
        os.dup2(nowhere.fileno(), stream)
    if quiet:
        sys.stdout = sys.stderr = nowhere
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    held = int(Path("/proc/self/statm").read_text().split()[5]) * os.sysconf("SC_PAGE_SIZE")
    if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (held + half, resource.RLIM_INFINITY))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
