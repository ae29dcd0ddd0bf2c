"""A process for the studio's slow work.

In a thread of the node, a library that holds Python's lock could keep the node silent for seconds,
and the graph would abort the drawing under way. A crash would end it too.
"""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any

from armdraw_common import progress
from armdraw_common.errors import Refusal
from armdraw_core.stepper import Abandoned

PATIENCE = 10.0
"""Work that was called off may take so long to notice, s. Then its process is ended."""

FAILED = "armdraw failed on this drawing ({}). Try again, with other options or another file."

Work = Callable[..., Any]
"""``Worker.call``."""


class Worker:
    """Does one piece of work at a time, in a process that starts when it is first needed."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, work: Callable[[], Any], hear: Callable[[str], object] = lambda _: None) -> Any:
        """Wait for the result of ``work``, which must be picklable, or raise ``Refusal``.

        Args:
            hear: Is told the work's stage again and again. It raises ``Abandoned`` to call it off.
        """
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self._start()
            try:
                self._line.send(work)
                return self._wait(hear)
            except (EOFError, OSError):
                self.close()
                raise Refusal(FAILED.format("its planner ended")) from None

    def _start(self) -> None:
        self.close()
        self._line, theirs = Pipe()
        with theirs:
            number = theirs.fileno()
            command = [sys.executable, "-m", __name__, str(number)]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[number])

    def _wait(self, hear: Callable[[str], object]) -> Any:
        stage, deadline = "", math.inf
        while time.monotonic() < deadline:
            if self._line.poll(0.05):
                kind, value = self._line.recv()
                if kind == "result":
                    return value
                if kind == "refusal":
                    raise Refusal(value)
                stage = value
            try:
                hear(stage)
            except Abandoned:
                if deadline == math.inf:
                    self._line.send(None)
                    deadline = time.monotonic() + PATIENCE
        self.close()
        raise Abandoned("The work was called off.")

    def close(self) -> None:
        """End the process."""
        if process := self._process:
            with process:
                process.kill()


def _serve(line: Connection) -> None:
    """Do each piece of work that comes. Anything that comes meanwhile calls it off."""
    told = ""

    def tell(stage: str, _share: float) -> None:
        nonlocal told
        if line.poll():
            raise Abandoned("The work was called off.")
        if stage != told:
            line.send(("stage", told := stage))

    while True:
        if (work := line.recv()) is None:
            continue
        try:
            with progress.reported_to(tell):
                answer = "result", work()
        except Refusal as refusal:
            answer = "refusal", str(refusal)
        except Exception as error:
            traceback.print_exception(error)
            answer = "refusal", FAILED.format(repr(error))
        line.send(answer)


def _end_with_the_node() -> None:
    """The standard input closes when the node ends, even if it was killed."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    os.nice(10)  # The nodes that move the arm come first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_node, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):  # The node has ended.
        _serve(Connection(int(sys.argv[1])))
