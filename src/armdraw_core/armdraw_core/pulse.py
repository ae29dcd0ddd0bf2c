"""Keep sending a node's signs of life while it is too busy computing to send them itself."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from armdraw_core.supervisor import PERIOD, Doing, Sign

WORK = 0.6
"""How much processor time a node may spend between two ticks and still count as working, s.

On a loaded computer that takes many times as long. A node that waits for something, or that spins
for longer, falls silent.
"""


class Pulse:
    """Sends the signs of the thread that made it, and repeats the last while that thread works.

    Args:
        covers_work: If false, a sign is repeated only inside a ``busy`` block.
    """

    def __init__(self, publish: Callable[[Sign], None], covers_work: bool) -> None:
        self._publish, self._covers_work = publish, covers_work
        self._processor_clock = time.pthread_getcpuclockid(threading.get_ident())
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._last: Sign | None = None
        self._busy = False
        self._sent_at, self._spent_then = time.monotonic(), self._spent()
        threading.Thread(target=self._repeat, daemon=True).start()

    def send(self, sign: Sign) -> None:
        """Publish a sign. After a ``GONE`` sign, no more are repeated."""
        with self._lock:
            self._last, self._sent_at, self._spent_then = sign, time.monotonic(), self._spent()
            if sign.doing is Doing.GONE:
                self._ended.set()
            self._publish(sign)

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        """Repeat the last sign for as long as the block takes. Use it only with the arm at rest."""
        self._busy = True
        try:
            yield
        finally:
            self._busy, self._spent_then = False, self._spent()

    def _spent(self) -> float:
        return time.clock_gettime(self._processor_clock)

    def _repeat(self) -> None:
        spent = self._spent()
        while not self._ended.wait(PERIOD):
            before, spent = spent, self._spent()
            working = self._covers_work and before < spent < self._spent_then + WORK
            with self._lock:
                late = time.monotonic() - self._sent_at > 2 * PERIOD
                if self._last and late and (self._busy or working) and not self._ended.is_set():
                    self._publish(self._last)
