"""A bar for long work, such as ordering or planning, where the output goes to a terminal."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from armdraw_common import progress

PERIOD = 0.1
"""The time between two redraws, s."""


@contextmanager
def progress_shown(console: Console | None = None) -> Iterator[None]:
    """Show the stage of the work inside the block, on the standard error stream."""
    console = console or Console(stderr=True)
    # It has no thread of its own, as a process that has one cannot be copied for the nodes.
    bar = Progress(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
    task, shown_at = bar.add_task("", total=1.0), 0.0

    def hear(stage: str, share: float) -> None:
        nonlocal shown_at
        bar.update(task, description=stage, completed=share)
        if share >= 1:
            bar.live.stop()
        elif time.monotonic() - shown_at >= PERIOD:
            shown_at = time.monotonic()
            bar.start()
            bar.refresh()

    try:
        with progress.reported_to(hear if console.is_terminal else None):
            yield
    finally:
        bar.live.stop()
