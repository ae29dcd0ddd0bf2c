"""Ask Linux whether a silent node on this computer is waiting for a processor."""

import functools
import os
import time
from pathlib import Path
from typing import NamedTuple


class Process(NamedTuple):
    """A node's process, as its signs of life describe it.

    Attributes:
        computer: Is the same for two processes only if they can see each other by ``pid``.
        spent: The processor time that it had used by then, s.
    """

    computer: str = ""
    pid: int = 0
    spent: float = 0.0


def this_process() -> Process:
    """Describe the calling process as it is now."""
    return Process(_this_computer(), os.getpid(), time.process_time())


@functools.cache
def _this_computer() -> str:
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"


def is_starved(process: Process, work: float) -> bool:
    """Tell whether a process wants to run, and has had less than ``work``, s, since then.

    One that is deadlocked or suspended does not want to run. One that spins soon has had more.
    """
    if process.computer != _this_computer():
        return False
    folder = Path(f"/proc/{process.pid}")
    try:
        ticks = sum(map(int, _status(folder)[11:13]))
        wants_to_run = any(_status(thread)[0] in "RD" for thread in (folder / "task").iterdir())
    except OSError:  # It has ended, or is another user's.
        return False
    return wants_to_run and ticks / os.sysconf("SC_CLK_TCK") - process.spent < work


def _status(folder: Path) -> list[str]:
    """Return the fields of a stat file from the third on. The second is a name, with any text."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].decode().split()
