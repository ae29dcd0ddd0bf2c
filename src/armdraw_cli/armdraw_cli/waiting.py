"""What the command line prints while long work, such as ordering or planning, keeps it busy."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from armdraw_common import progress

PERIOD = 2.0
"""The time between lines, s. Work that is shorter than this prints nothing."""


class ProgressLines:
    """Keeps the newest progress as a line of text. Call ``look`` once every ``PERIOD``."""

    def __init__(self) -> None:
        self._line = ""
        self._was_busy = False
        self._printed = ""

    def hear(self, stage: str, share: float) -> None:
        """Note the stage of the work, and the share of it that is done, 0 to 1."""
        self._line = "" if share >= 1 else f"{stage}: {share:.0%}" if share else f"{stage}..."

    def look(self) -> str:
        """Return the line to print, if there is news and there was work at the last look too."""
        line, was_busy = self._line, self._was_busy
        self._was_busy = bool(line)
        if not (line and was_busy) or line == self._printed:
            return ""
        self._printed = line
        return line


@contextmanager
def progress_printed() -> Iterator[None]:
    """Print the progress of long work inside the block, on the standard error stream."""
    lines, done = ProgressLines(), threading.Event()

    def watch() -> None:
        while not done.wait(PERIOD):
            if line := lines.look():
                print(line, file=sys.stderr, flush=True)

    threading.Thread(target=watch, name="progress", daemon=True).start()
    try:
        with progress.reported_to(lines.hear):
            yield
    finally:
        done.set()
