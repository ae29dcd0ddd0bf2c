"""Runs of the armdraw command, with the time at which each of its phases began."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from armdraw_metrics.storage.run import load_run


@dataclass(frozen=True)
class Timed:
    """A finished run. ``began`` has each phase's start, s on the wall clock after the command."""

    summary: dict
    began: dict[str, float]
    total: float
    robot_time: float
    still_time: float
    report_bytes: int


def armdraw(*arguments: object, on_line: Callable[[int, str], None] = lambda *_: None) -> Timed:
    """Run a command that must succeed. ``on_line`` gets its process's id and each line."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-u", "-m", "armdraw_cli.cli", *map(str, arguments)]
        start, began = time.monotonic(), {}
        with subprocess.Popen(
            [*command, "--out", folder], stdout=subprocess.PIPE, text=True
        ) as run:
            for line in run.stdout or ():
                began.setdefault(line.partition(" ")[0], time.monotonic() - start)
                on_line(run.pid, line)
        total = time.monotonic() - start
        if run.returncode:
            raise RuntimeError(f"{' '.join(command)} failed.")
        summary = json.loads(Path(folder, "summary.json").read_text())
        robot_time = still_time = 0.0
        if summary["kind"] == "run":
            trace = load_run(folder).trace
            rows = trace["has_ref"] > 0
            times, heights = trace["time_s"][rows], trace["pen_z_m"][rows]
            robot_time = times[-1] - times[0]
            still_time = times[np.argmax(np.abs(heights - heights[0]) > 1e-5)] - times[0]
        size = Path(folder, "report.html").stat().st_size
        return Timed(summary, began, total, robot_time, still_time, size)


def require_error(run: Timed, most: float) -> None:
    """Raise unless the path error is within ``most``, mm."""
    if not (error := run.summary["path_error_mm"]["max"]) <= most:
        raise AssertionError(f"The path error is {error:.3f} mm, more than {most} mm.")
