"""Coroutines that take one step at each tick, on a clock that the caller gives.

A node ticks its stepper from a timer. A simulation in one process ticks it from a counted clock.
"""

import concurrent.futures
import math
import threading
import time
import types
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar

from armdraw_common.errors import Refusal

TICK = 0.02
"""The time between two steps, s."""

LONGEST_GAP = 0.25
"""If more time than this passes between two steps, the node was not reading its messages, s."""

Result = TypeVar("Result")


class Abandoned(Refusal):
    """Slow work was called off before it had a result."""


@types.coroutine
def next_tick() -> Generator[None, None, None]:
    """Let the node read its messages before the calling coroutine goes on."""
    yield


class Task(Generic[Result]):
    """A coroutine that a stepper runs.

    Attributes:
        done: Whether it has returned, raised or been cancelled.
        result: What it returned, or None.
    """

    def __init__(self, coroutine: Coroutine[Any, Any, Result]) -> None:
        self.done = False
        self.result: Result | None = None
        self._coroutine = coroutine
        self._running = False

    def cancel(self) -> None:
        """End the coroutine where it waits, running its ``finally`` blocks.

        A task that is cancelled during its own step runs on until it next waits.
        """
        self.done = True
        if not self._running:
            self._coroutine.close()

    def step(self) -> None:
        """Run the coroutine until it next waits. What it raises goes to the caller."""
        if self.done:
            return
        self._running = True
        try:
            self._coroutine.send(None)
        except StopIteration as end:
            self.done, self.result = True, end.value
        except BaseException:
            self.done = True
            raise
        finally:
            self._running = False
        if self.done:
            self._coroutine.close()


class Stepper:
    """Runs tasks, and gives them ways to wait.

    Args:
        clock: A monotonic clock, s.
        threads: If false, ``in_thread`` does its work at once, so that a run repeats exactly.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic, threads: bool = True) -> None:
        self.clock, self._threads = clock, threads
        self._tasks: list[Task[Any]] = []
        self._listened, self._stepped_at = 0.0, clock()

    @property
    def listened(self) -> float:
        """The time that the node has spent reading its messages, s.

        This clock stops while the node is held up, as by a busy computer. Messages wait in its
        queue during that time. By the wall clock, the node would wake up and wrongly conclude that
        their senders had gone silent.
        """
        return self._listened + min(self.clock() - self._stepped_at, LONGEST_GAP)

    def start(self, coroutine: Coroutine[Any, Any, Result]) -> Task[Result]:
        """Run a coroutine. It takes its first step in the current tick, or else in the next."""
        self._tasks.append(task := Task(coroutine))
        return task

    def step(self) -> None:
        """Let every task run until it next waits. What a task raises goes to the caller."""
        self._listened, self._stepped_at = self.listened, self.clock()
        for task in self._tasks:  # The loop also reaches tasks that are started within it.
            task.step()
        self._tasks = [task for task in self._tasks if not task.done]

    def close(self) -> None:
        """Cancel every task."""
        for task in self._tasks:
            task.cancel()

    async def until(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait until ``condition`` holds. Return False if ``timeout``, s, passes first."""
        deadline = self.listened + timeout
        while not condition():
            if self.listened > deadline:
                return False
            await next_tick()
        return True

    async def sleep(self, duration: float) -> None:
        """Wait for ``duration``, s."""
        await self.until(lambda: False, duration)

    async def in_thread(
        self, work: Callable[[], Result], give_up: Callable[[], object] = lambda: False
    ) -> Result:
        """Do slow work while the other tasks go on. Raise ``Abandoned`` once ``give_up`` holds."""
        if not self._threads:
            return work()
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        await self.until(lambda: outcome.done() or give_up())
        if not outcome.done():
            raise Abandoned("The work was called off.")
        return outcome.result()
