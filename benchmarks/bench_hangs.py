"""A node hangs in mid-stroke: how soon the arm rests, the cause is told, and the command ends."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import rclpy
from rows import Row
from sensor_msgs.msg import JointState

from spare_domain import spare_domain

ARMDRAW = (sys.executable, "-u", "-m", "armdraw_cli.cli")
MODULES = {
    "scheme": "armdraw_schemes.nodes.scheme",
    "watchdog": "armdraw_schemes.nodes.watchdog",
    "server": "armdraw_trajectories.server_node",
    "logger": "armdraw_metrics.logger_node",
}
CELL = """\
format_version: 1
pen: {tip_m: [0, 0, 0.12]}
paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, -1.5707963]}
safety: {speed_cap_m_s: 0.1}
"""


class Watcher:
    """Notes when the arm last moved, on the wall clock."""

    def __init__(self) -> None:
        self.moved_at = 0.0
        self.node = rclpy.create_node("watcher")
        self.node.create_subscription(JointState, "/joint_states", self._hear, 1)

    def _hear(self, state: JointState) -> None:
        if np.abs(state.velocity).max() > 1e-3:
            self.moved_at = time.monotonic()


def measure() -> list[Row]:
    """Stop each node with SIGSTOP: in a simulation, then under a robot's rules on the plant."""
    with spare_domain(), tempfile.TemporaryDirectory() as folder:
        rclpy.init()
        watcher = Watcher()
        threading.Thread(target=rclpy.spin, args=[watcher.node], daemon=True).start()
        Path(folder, "cell.yaml").write_text(CELL)
        rows = [_hang(name, watcher, folder) for name in MODULES]
        with subprocess.Popen([*ARMDRAW, "up", "--arm-only"], stdout=subprocess.PIPE) as arm:
            assert arm.stdout and arm.stdout.readline().startswith(b"Ready")
            robot = ("--target", "robot", "--cell", "cell.yaml", "--yes")
            rows += [_hang(name, watcher, folder, *robot) for name in MODULES]
            arm.terminate()
    return rows


def _hang(name: str, watcher: Watcher, folder: str, *options: str) -> Row:
    command = [*ARMDRAW, "draw", "circle", "--speed", "10", *options]
    hung_at = told_at = 0.0
    pipe = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, **pipe) as run:
        for line in run.stdout or ():
            if line.startswith("drawing [#") and not hung_at:
                os.kill(_child(run.pid, MODULES[name]), signal.SIGSTOP)
                hung_at = time.monotonic()
            if "hangs" in line and not told_at:
                told_at = time.monotonic()
    rest, told, end = (when - hung_at for when in (watcher.moved_at, told_at, time.monotonic()))
    if run.returncode != 1 or not (hung_at and told_at):
        raise AssertionError(f"The {name}'s hang did not abort the drawing.")
    allowed = 1 if options and name in ("scheme", "watchdog") else 4
    return Row(
        f"the {name} hangs, {'on `robot`' if options else 'in `sim`'}",
        f"at rest after {rest:.1f} s, told after {told:.1f} s, ended after {end:.1f} s",
        "",
        f"at rest in {allowed} s, ended in 20 s",
        rest <= allowed and end <= 20,
    )


def _child(parent: int, module: str) -> int:
    found = subprocess.check_output(["pgrep", "--parent", str(parent), "--full", module])
    return int(found)
