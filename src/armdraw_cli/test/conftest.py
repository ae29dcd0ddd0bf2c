"""The armdraw command in a process of its own, and a node that looks at its graph from outside."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from armdraw_bringup.driver_command import driver_installed
from armdraw_model import load_cell, se3

PATIENCE = 100.0
ARMDRAW = (sys.executable, "-u", "-m", "armdraw_cli.cli")

TAUGHT_CELL = """\
format_version: 1
pen: {tip_m: [0, 0, 0.12]}
paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, -1.5707963]}
safety: {speed_cap_m_s: 0.1}
"""


class Command:
    """``armdraw ARGS``, or another program, running in ``folder``."""

    def __init__(self, folder, *arguments, typed="", program=ARMDRAW, stdin=subprocess.PIPE):
        self.folder = folder
        self._log = folder / f"output-{time.monotonic_ns()}.txt"
        self._mark = f"ARMDRAW_TEST_MARK={self._log}"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*program, *map(str, arguments)],
                cwd=folder,
                env=os.environ | dict([self._mark.split("=", 1)]),
                stdin=stdin,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if self.process.stdin:
            self.process.stdin.write(typed.encode())
            self.process.stdin.close()

    @property
    def output(self):
        return self._log.read_text()

    @property
    def ended(self):
        return self.process.poll() is not None

    def processes(self):
        """Map the id of each process that descends from the command to its command line."""
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (entry / "environ").read_bytes().split(b"\0"):
                    found[int(entry.name)] = (entry / "cmdline").read_text().split("\0")
        return found

    def signal(self, module, number):
        """Send a signal to the node that runs a module."""
        [process] = [key for key, words in self.processes().items() if module in words[:3]]
        os.kill(process, number)

    def finish(self, status=0):
        """Wait for the command to exit with a status, leaving no process and no traceback."""
        assert self.process.wait(PATIENCE) == status, self.output
        assert "Traceback" not in self.output, self.output
        assert not self.processes()
        return self

    def summary(self, run="run"):
        return json.loads((self.folder / run / "summary.json").read_text())

    def trace(self, run="run"):
        return np.genfromtxt(self.folder / run / "trace.csv", delimiter=",", names=True)

    def close(self):
        self.process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        for process in self.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        self.process.wait()


@contextlib.contextmanager
def _commands(folder):
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            return stack.enter_context(contextlib.closing(Command(folder, *arguments, **options)))

        (folder / "taught.yaml").write_text(TAUGHT_CELL)
        yield start


@pytest.fixture(scope="session")
def real_driver():
    """Skips where ur_robot_driver is absent, or where it would listen on a network."""
    if not driver_installed():
        pytest.skip("ur_robot_driver is not installed, or its ROS is not sourced.")
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip(
            "Run this in a network namespace that has only loopback: see docs/tested-with.md."
        )


@pytest.fixture
def calibration_text():
    """Writes joint origins, or a UR5's nominal ones, as ur_calibration would."""

    def text(origins=None):
        origins = load_cell().arm.origins if origins is None else origins
        rows = np.hstack([origins[:, :3, 3], se3.to_rpy(origins[:, :3, :3])]).tolist()
        poses = [dict(zip(("x", "y", "z", "roll", "pitch", "yaw"), r, strict=True)) for r in rows]
        links = ("shoulder", "upper_arm", "forearm", "wrist_1", "wrist_2", "wrist_3")
        return json.dumps({"kinematics": dict(zip(links, poses, strict=True), hash="calib_42")})

    return text


@pytest.fixture
def armdraw(ros_domain, tmp_path):
    """Starts commands in the test's folder, which has a cell file taught.yaml."""
    with _commands(tmp_path) as start:
        yield start


@pytest.fixture(scope="class")
def shared_armdraw(ros_domain, tmp_path_factory):
    """Starts commands that last for a class of tests."""
    with _commands(tmp_path_factory.mktemp("shared")) as start:
        yield start


@pytest.fixture(scope="class")
def observer(ros_domain):
    """An outside node on the tests' domain."""
    from observer import Observer  # It imports ROS.

    with contextlib.closing(Observer()) as node:
        yield node
