"""Runs ur_robot_driver out of Ctrl-C's reach, so that it stops only after the arm has."""

import signal
import subprocess

from armdraw_bringup.driver_command import driver_command
from armdraw_model.errors import RunFailure
from armdraw_ros import names
from armdraw_ros.cell_source import configured_cell
from armdraw_ros.node import GraphNode, SchemeMonitor, run_node

WITH_US = ("setpriv", "--pdeathsig", "INT")
"""Before a command, this has the kernel interrupt it if our process is killed."""


class Driver(GraphNode):
    """Parameters: ``target`` (mock or robot), ``robot_ip``, and the cell's."""

    def __init__(self) -> None:
        super().__init__("driver")
        mock = self.setting("target", "mock") == "mock"
        self._command = driver_command(configured_cell(self), mock, self.setting("robot_ip", ""))
        self._scheme = SchemeMonitor(self)
        self._launch: subprocess.Popen[bytes] | None = None
        self.start(self._run())

    async def _run(self) -> None:
        # Only now are our signal handlers in place, so the driver inherits no ignored signal.
        self._launch = launch = subprocess.Popen(
            [*WITH_US, *self._command], stdin=subprocess.DEVNULL, start_new_session=True
        )
        await self.until(lambda: launch.poll() is not None or self._has_manager())
        # The driver's launch outlives its controller manager.
        await self.until(lambda: launch.poll() is not None or not self._has_manager())
        raise RunFailure("ur_robot_driver stopped. Its own output tells why.")

    def _has_manager(self) -> bool:
        return self.count_services(names.SWITCH_CONTROLLER) > 0

    def can_exit(self) -> bool:
        return self._scheme.gone

    def close(self) -> None:
        if self._launch:
            self._launch.send_signal(signal.SIGINT)
            self._launch.wait()


def main() -> None:
    """Run the node."""
    run_node(Driver)


if __name__ == "__main__":
    main()
