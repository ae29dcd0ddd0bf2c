"""Signals that ask a program to stop, for code that must first finish its part."""

import contextlib
import signal
from collections.abc import Callable, Collection, Iterator

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTSTP)
"""Ctrl-Z is one of them: a suspended node would leave the arm moving, with nobody to stop it."""


@contextlib.contextmanager
def handled(numbers: Collection[int], handler: Callable[[int, object], object]) -> Iterator[None]:
    """Give signals a handler for the length of a block."""
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextlib.contextmanager
def interrupts_noted(numbers: Collection[int] = (signal.SIGINT,)) -> Iterator[list[int]]:
    """Note each Ctrl-C, or each of these signals, in a list, and raise no exception."""
    interrupts: list[int] = []
    with handled(numbers, lambda number, _: interrupts.append(number)):
        yield interrupts
