"""The whole graph: its pace with --fast, a streaming scheme's cycle, and its start."""

import subprocess
import sys
import timeit

from rows import Row
from runs import armdraw, require_error

BARE_NODE = "import os, rclpy; rclpy.init(); rclpy.create_node('bare'); os._exit(0)"


def measure() -> list[Row]:
    """Measure on the wall clock, as several processes share the work."""
    return [_pace(), _cycle("resolved-rate", 0.15), _cycle("jacobian-transpose", 0.2), _start()]


def _pace() -> Row:
    run = armdraw("draw", "batman", "--speed", 5, "--fast")
    require_error(run, 0.1)
    first = min(run.began.get(phase, run.total) for phase in ("approaching", "drawing"))
    pace = run.robot_time / (run.began["reporting"] - first)
    return Row(
        "the whole graph with `--fast`, `ik`",
        f"{pace:.1f} times as fast while it moves; {run.total:.1f} s with start and report",
        f"{run.robot_time:.0f} s of real time",
        "10 times as fast",
        pace >= 10,
    )


def _cycle(scheme: str, bound: float) -> Row:
    run = armdraw("draw", "batman", "--robot", "ur5e", "--scheme", scheme)
    require_error(run, bound)
    compute = run.summary["compute_ms"]
    return Row(
        f"a cycle of `{scheme}`, 99th percentile",
        f"{compute['p99']:.2f} ms (median {compute['median']:.2f})",
        "the UR5e's period, 2 ms",
        "under half",
        compute["p99"] < 1,
    )


def _start() -> Row:
    runs = [armdraw("draw", "square", "--size", 10) for _ in range(3)]
    ours = min(run.began["approaching"] + run.still_time for run in runs)
    command = [sys.executable, "-c", BARE_NODE]
    bare = min(timeit.repeat(lambda: subprocess.run(command, check=True), number=1, repeat=3))
    return Row(
        "command to first motion",
        f"{ours:.1f} s",
        f"{bare:.2f} s, a bare rclpy node's start",
        "aim: under 3 s",
        ours < 3,
    )
