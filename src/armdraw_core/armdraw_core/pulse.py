"""Keep sending a node's signs of life while it is too busy computing to send them itself."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from armdraw_core.supervisor import GUARDS, Doing, Role, Sign

PERIOD = 0.1
"""The time between two looks at the node, s. A sign is repeated once it is two periods old."""

WORK = 0.6
"""How much processor time a node may spend between two ticks and still count as working, s.

On a loaded computer that takes many times as long. A node that waits for something, or that spins
for longer, falls silent.
"""

GUARDS_WORK = 0.15
"""The same for the scheme and the watchdog on a robot, which must be ready to stop the arm, s.

It is less than two periods. So on an idle computer, a guard that spins earns no repeat at all.
"""


def allowed_work(role: Role, real: bool) -> float:
    """Return the processor time that a role's node may spend between two ticks, s."""
    if role is Role.TORQUE:
        return 0.0
    return GUARDS_WORK if real and role in GUARDS else WORK


class Pulse:
    """Sends the signs of the thread that made it, and repeats the last while that thread works.

    Args:
        work: The processor time for which it does so outside a ``busy`` block, s.
    """

    def __init__(self, publish: Callable[[Sign], None], work: float) -> None:
        self._publish, self._work = publish, work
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
            working = before < spent < self._spent_then + self._work
            with self._lock:
                late = time.monotonic() - self._sent_at > 2 * PERIOD
                if self._last and late and (self._busy or working) and not self._ended.is_set():
                    self._publish(self._last)
