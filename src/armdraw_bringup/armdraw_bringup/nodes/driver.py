"""Runs ur_robot_driver out of Ctrl-C's reach, so that it stops only after the arm has."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from typing import IO

from armdraw_bringup.driver_command import driver_command
from armdraw_core.parameters import CellParameters, Target
from armdraw_core.supervisor import Role
from armdraw_model.errors import RunFailure
from armdraw_ros.node import GraphNode, run_node

WITH_US = ("setpriv", "--pdeathsig", "INT")
"""Before a command, this has the kernel interrupt it if our process is killed."""

VITAL_EXIT = re.compile(r"\[(ros2_control_node|robot_state_publisher)-\d+\]: process has ")


class DriverParameters(CellParameters):
    """Unless told, the driver runs on mock hardware."""

    target: Target = "mock"
    robot_ip: str = ""


class Driver(GraphNode):
    """Starts the driver's launch file, and fails if that ends."""

    def __init__(self) -> None:
        super().__init__("driver", Role.ARM)
        parameters = self.read_parameters(DriverParameters)
        mock = parameters.target == "mock"
        self._command = driver_command(parameters.load_cell(), mock, parameters.robot_ip)
        self._launch: subprocess.Popen[bytes] | None = None
        self._ended = ""
        self.start(self._run())

    async def _run(self) -> None:
        # Only now are our signal handlers in place, so the driver inherits no ignored signal.
        self._launch = launch = subprocess.Popen(
            [*WITH_US, *self._command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            start_new_session=True,
        )
        threading.Thread(target=self._relay, args=[launch.stdout], daemon=True).start()
        await self.until(lambda: launch.poll() is not None or self._ended)
        raise RunFailure(f"ur_robot_driver's {self._ended or 'launch'} ended, for the cause above.")

    def _relay(self, output: IO[bytes]) -> None:
        """Pass on the driver's warnings, and note when its launch has lost a vital process.

        The rest would bury the drawing's own messages. It is in the log that the first line names.
        """
        for line in (raw.decode(errors="replace") for raw in output):
            if not self.stopping and ("[INFO]" not in line or "log files" in line):
                with contextlib.suppress(BrokenPipeError):
                    print(line, end="", file=sys.stderr, flush=True)
            if ended := VITAL_EXIT.search(line):
                self._ended = self._ended or ended[1]

    def can_exit(self) -> bool:
        return self.supervisor.gone(Role.SCHEME)

    def close(self) -> None:
        if self._launch:
            self._launch.send_signal(signal.SIGINT)
            self._launch.wait()


def main() -> None:
    """Run the node."""
    run_node(Driver)


if __name__ == "__main__":
    main()
