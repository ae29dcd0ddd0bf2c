"""Run the steps of a set-up that are out of date, one process at a time."""

from __future__ import annotations

import fcntl
import hashlib
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from prerequisites import ROOT, say

STARTED = "started"


@dataclass(frozen=True)
class Step:
    """One part of a set-up. It is done again when its inputs, or a step that it needs, change.

    ``action`` is told whether its last attempt was cut short, and so may have left damage.
    """

    name: str
    title: str
    action: Callable[[bool], None]
    inputs: str = ""
    needs: tuple[str, ...] = ()


def contents(*patterns: str) -> str:
    """Return a digest of the names and contents of the checkout's files that match."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        if path.is_file():
            digest.update(bytes(path.relative_to(ROOT)) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def bring_up_to_date(steps: Sequence[Step], records: Path, check: Callable[[], None]) -> None:
    """Do the steps that need doing, after ``check``. ``records`` is a folder of finished steps."""
    if not _out_of_date(steps, records):
        return
    lock = os.open(ROOT, os.O_RDONLY)
    try:
        os.set_inheritable(lock, True)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another set-up of this checkout to finish.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if due := _out_of_date(steps, records):
            check()
            _do(due, steps, records)
    finally:
        os.close(lock)


def _do(due: list[Step], steps: Sequence[Step], records: Path) -> None:
    start = time.monotonic()
    say(f"Setting up {records.parent}. The first time takes a few minutes.")
    for number, step in enumerate(due, 1):
        say(f"[{number}/{len(due)}] {step.title}")
        interrupted = _recorded(step, records) == STARTED
        for other in steps:
            if step.name in other.needs and _recorded(other, records) not in (None, STARTED):
                _record(other, records, "out of date")
        _record(step, records, STARTED)
        step.action(interrupted)
        _record(step, records, _finished(step))
    say(f"Set up in {time.monotonic() - start:.0f} s.")


def _out_of_date(steps: Sequence[Step], records: Path) -> list[Step]:
    due: list[Step] = []
    for step in steps:
        if _recorded(step, records) != _finished(step) or any(d.name in step.needs for d in due):
            due.append(step)
    return due


def _finished(step: Step) -> str:
    return f"done: {step.inputs}"


def _recorded(step: Step, records: Path) -> str | None:
    try:
        return (records / step.name).read_text()
    except FileNotFoundError:
        return None


def _record(step: Step, records: Path, state: str) -> None:
    records.mkdir(parents=True, exist_ok=True)
    (records / step.name).write_text(state)
