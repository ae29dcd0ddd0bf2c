"""Keep sending a node's signs of life while it is too busy computing to send them itself."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from armdraw_core.supervisor import Activity, Sign

PERIOD = 0.1
"""The time between two looks at the node, s. A sign is repeated once it is two periods old."""


class Pulse:
    """Sends a node's signs, and repeats the last while the node works.

    A node that waits for something, or that spins for longer than ``work``, falls silent.

    Args:
        work: The processor time for which it repeats a sign outside a ``busy`` block, s.
        spent: Gives the processor time that the node's thread has used, s.
    """

    def __init__(
        self,
        publish: Callable[[Sign], None],
        work: float,
        spent: Callable[[], float],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._publish, self._work, self._spent, self._clock = publish, work, spent, clock
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._last: Sign | None = None
        self._busy, self._sent_at = False, clock()
        self._spent_by_sign = self._spent_by_look = spent()

    @classmethod
    def of_this_thread(cls, publish: Callable[[Sign], None], work: float) -> "Pulse":
        """Make a pulse, and have a second thread ``look`` at the calling one."""
        processor = time.pthread_getcpuclockid(threading.get_ident())
        pulse = cls(publish, work, lambda: time.clock_gettime(processor))

        def keep_looking() -> None:
            while not pulse._ended.wait(PERIOD):
                pulse.look()

        threading.Thread(target=keep_looking, daemon=True).start()
        return pulse

    def send(self, sign: Sign) -> None:
        """Publish a sign. After a ``GONE`` sign, no more are repeated."""
        with self._lock:
            self._last, self._sent_at, self._spent_by_sign = sign, self._clock(), self._spent()
            if sign.activity is Activity.GONE:
                self._ended.set()
            self._publish(sign)

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        """Repeat the last sign for as long as the block takes. Use it only with the arm at rest."""
        self._busy = True
        try:
            yield
        finally:
            self._busy, self._spent_by_sign = False, self._spent()

    def look(self) -> None:
        """Repeat the last sign, if it is late and the node has been working."""
        before, self._spent_by_look = self._spent_by_look, self._spent()
        working = before < self._spent_by_look < self._spent_by_sign + self._work
        with self._lock:
            late = self._clock() - self._sent_at > 2 * PERIOD
            if self._last and late and (self._busy or working) and not self._ended.is_set():
                self._publish(self._last)
