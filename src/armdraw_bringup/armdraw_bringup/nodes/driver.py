"""Runs ur_robot_driver out of Ctrl-C's reach, so that it stops only after the arm has."""

import signal
import subprocess

from armdraw_bringup.driver_command import driver_command
from armdraw_model.errors import RunFailure
from armdraw_ros import names
from armdraw_ros.cell_source import configured_cell
from armdraw_ros.node import GraphNode, SchemeMonitor, run_node


class Driver(GraphNode):
    """Parameters: ``target`` (mock or robot), ``robot_ip``, and the cell's."""

    def __init__(self) -> None:
        super().__init__("driver")
        mock = self.setting("target", "mock") == "mock"
        command = driver_command(configured_cell(self), mock, self.setting("robot_ip", ""))
        self._scheme = SchemeMonitor(self)
        self._launch = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
        self._was_up = False
        self.create_timer(0.5, self._watch)

    def _watch(self) -> None:
        # The driver's launch outlives its controller manager.
        up = self.count_services(names.SWITCH_CONTROLLER) > 0
        if self._launch.poll() is not None or (self._was_up and not up):
            raise RunFailure("ur_robot_driver stopped. Its own output tells why.")
        self._was_up = up

    def can_exit(self) -> bool:
        return self._scheme.gone

    def close(self) -> None:
        self._launch.send_signal(signal.SIGINT)
        self._launch.wait()


if __name__ == "__main__":
    run_node(Driver)
