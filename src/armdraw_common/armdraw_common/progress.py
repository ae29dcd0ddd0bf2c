"""Progress reports from slow work, such as planning. Nobody listens by default.

The work runs inside ``with stage(name)``, or takes its items from ``tracked``. A command that wants
to show progress runs it inside ``with reported_to(listener)``. A new thread has no listener.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

Listener = Callable[[str, float], None]
"""Hears a stage, such as "Ordering the strokes", and the share of it that is done.

Every stage starts at 0 and ends at 1. It may come round again, as it does for each pen.
"""

_REPORTS_PER_LOOP = 200

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def reported_to(listener: Listener | None) -> Iterator[None]:
    """Send the progress of the work inside the block to ``listener``. None keeps it silent."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str) -> Iterator[Callable[[float], None]]:
    """Report the block as a stage. It gets a function that takes the share done so far."""
    listener = _listener.get()

    def report(share: float) -> None:
        if listener:
            listener(name, share)

    report(0.0)
    try:
        yield report
    finally:
        report(1.0)


def tracked(items: Sequence[Item], name: str) -> Iterator[Item]:
    """Yield the items as a stage, and now and then report the share of them that is done."""
    stride = 1 + len(items) // _REPORTS_PER_LOOP
    with stage(name) as report:
        for done, item in enumerate(items):
            if done and done % stride == 0:
                report(done / len(items))
            yield item
