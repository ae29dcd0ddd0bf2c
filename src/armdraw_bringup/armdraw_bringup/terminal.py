"""What the user of a drawing sees and types: progress, notices, the arming question and keys."""

import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from armdraw_common.printing import printable


def how_to_call(service: str) -> str:
    """Say how to call one of our Trigger services: by ``ros2``, where that is installed."""
    domain = os.environ.get("ROS_DOMAIN_ID", "0")
    if not shutil.which("ros2"):
        return f"call the Trigger service {service} in ROS domain {domain}."
    prefix = "" if domain == "0" else f"ROS_DOMAIN_ID={domain} "
    return f"run: {prefix}ros2 service call {service} std_srvs/srv/Trigger"


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print rows, the header first, as wide as they need to be."""
    heads = [str(head).replace(", ", ",\n", 1) for head in rows[0]]  # Units go on a second line.
    table = Table(*heads, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows[1:]:
        table.add_row(*map(printable, row))
    # Wider than any table, so that a narrow terminal never cuts a number short.
    Console(markup=False, highlight=False, width=400).print(table)


class Terminal:
    """A context with a progress bar, or with plain lines where the output is a file or a pipe."""

    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._bar = Progress(
            TextColumn("{task.description:<11}"),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[note]}", style="dim"),
            console=self._console,
            transient=True,
            refresh_per_second=5,
        )
        self._task = self._bar.add_task("starting", total=1.0, note="")
        self._shown: tuple[str, int] | None = None
        self._terminal_mode: list[Any] | None = None
        self.has_keys = False

    def __enter__(self) -> "Terminal":
        # A job in the background would be stopped if it touched its terminal.
        self.has_keys = os.isatty(0) and os.tcgetpgrp(0) == os.getpgrp()
        if self.has_keys:
            self._terminal_mode = termios.tcgetattr(0)
            tty.setcbreak(0)
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()
        if self._terminal_mode:
            termios.tcsetattr(0, termios.TCSAFLUSH, self._terminal_mode)

    def say(self, text: str) -> None:
        """Print a line above the bar."""
        self._console.print(printable(text))

    def show(self, phase: str, progress: float) -> None:
        """Show the phase, and the progress from 0 to 1."""
        keys = "space: continue" if phase == "paused" else "space: pause"
        note = f"{keys}, Ctrl-C: stop" if self.has_keys else ""
        self._bar.update(self._task, description=phase, completed=progress, note=note)
        if not self._console.is_terminal and self._shown != (step := (phase, int(progress * 10))):
            self._shown = step
            self.say(f"{phase} [{'#' * step[1]:<10}] {progress:.0%}")

    def typed(self) -> str | None:
        """Return what has been typed since the last call. None at the end of the input."""
        if os.isatty(0) and not self.has_keys:
            return None
        if not select.select([sys.stdin], [], [], 0)[0]:
            return ""
        return os.read(0, 256).decode(errors="replace") or None
