"""Run the driver where Ctrl-C does not reach it, so that it stops only after the arm."""

import contextlib
import dataclasses
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

from armdraw_bringup.driver_command import (
    DriverParameters,
    driver_command,
    loopback_environment,
    virtual_robot_command,
)
from armdraw_bringup.mock_arm import mock_commands
from armdraw_bringup.playback_setup import prepare_playback
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.supervisor import Role
from armdraw_core.target import Target
from armdraw_ros.node import GraphNode, run_node

WITH_US = ("setpriv", "--pdeathsig", "INT", "timeout", "--kill-after=7", "0")
"""Before a command, this has the kernel interrupt it if our process is killed.

``timeout`` passes an interrupt on to all of the command's processes, and kills them 7 s later.
The driver's control node often hangs as it exits, and launch can miss a process that is starting.
"""

VITAL_EXIT = re.compile(r"\[(ros2_control_node|robot_state_publisher)-\d+\]: process has ")


class Driver(GraphNode):
    """Starts the driver's launch file, after the virtual robot if that is the target.

    Unless it is told otherwise, the driver runs on mock hardware.
    """

    def __init__(self) -> None:
        super().__init__("driver", Role.ARM)
        self._given = self.read_parameters(DriverParameters, target="mock")
        self._cell = self._given.load_cell()
        self._started = contextlib.ExitStack()
        self._ended = self._last_line = ""
        self.start(self._run())

    async def _run(self) -> None:
        # Start the driver here, after our signal handlers are set. Any earlier, it would inherit
        # ignored signals.
        given, cell = self._given, self._cell
        robot = await self._start_virtual_robot() if given.target is Target.VIRTUAL else None
        folder = self._started.enter_context(tempfile.TemporaryDirectory(prefix="armdraw-"))
        if not cell.arm.robot.series:
            return await self._run_ros2_control(Path(folder))
        if cell.calibration_file:  # The driver's launch file splits a path at its spaces.
            copy = shutil.copy(cell.calibration_file, Path(folder, "calibration.yaml"))
            cell = dataclasses.replace(cell, calibration_file=Path(copy))
        command = driver_command(given, cell)
        if given.playback == "robot":
            argument, environment = prepare_playback(Path(folder))
            command.append(argument)
            os.environ.update(environment)
        os.environ.update(loopback_environment(given))
        launch = self._start(command)
        running = [launch, robot] if robot else [launch]
        await self.until(lambda: self._ended or any(each.poll() is not None for each in running))
        if robot and robot.poll() is not None:
            raise RunFailure("The virtual robot ended, for the cause above.")
        raise RunFailure(f"ur_robot_driver's {self._ended or 'launch'} ended, for the cause above.")

    async def _run_ros2_control(self, folder: Path) -> None:
        lasting, spawners = mock_commands(self._cell, folder)
        running = [*map(self._start, lasting)]
        spawning = [*map(self._start, spawners)]
        await self.until(
            lambda: (
                any(each.poll() is not None for each in running)
                or any(each.poll() for each in spawning)
            )
        )
        raise RunFailure("ros2_control ended, for the cause above.")

    async def _start_virtual_robot(self) -> subprocess.Popen[bytes]:
        robot = self._start(virtual_robot_command(self._given))
        await self.until(lambda: self._last_line)
        if self._last_line.startswith("Refused. "):
            raise Refusal(self._last_line.removeprefix("Refused. ").strip())
        return robot

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [*WITH_US, *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            start_new_session=True,
        )
        self._started.callback(_end, process)
        threading.Thread(target=self._relay, args=[process.stdout], daemon=True).start()
        return process

    def _relay(self, output: IO[bytes]) -> None:
        """Pass on the driver's warnings, and note when its launch has lost a vital process.

        The rest would bury the drawing's own messages. It is in the log that the first line names.
        """
        for line in (raw.decode(errors="replace") for raw in output):
            if not (self.stopping or self._ended) and ("[INFO]" not in line or "log files" in line):
                with contextlib.suppress(BrokenPipeError):
                    print(line, end="", file=sys.stderr, flush=True)
            if ended := VITAL_EXIT.search(line):
                self._ended = self._ended or ended[1]
            self._last_line = line

    def can_exit(self) -> bool:
        return self.supervisor.gone(Role.SCHEME)

    def close(self) -> None:
        with self.pulse.busy():
            self._started.close()


def _end(process: subprocess.Popen[bytes]) -> None:
    """Interrupt a command, and then kill whatever is left of its process group."""
    process.send_signal(signal.SIGINT)
    process.wait()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def main() -> None:
    """Run the node."""
    run_node(Driver)


if __name__ == "__main__":
    main()
