"""The virtual robot on its ports: carries bytes to and from the control box, once a cycle."""

from collections.abc import Callable
from functools import partial

from armdraw_virtual import buttons, dashboard, ports, primary
from armdraw_virtual.control_box import ControlBox, State
from armdraw_virtual.driver_link import DriverLink
from armdraw_virtual.network import Connection, Network, by_line
from armdraw_virtual.readings import Sensors
from armdraw_virtual.rtde import RtdeSession

SLOW_PERIOD = 0.1
"""Of the primary interface's state, and of looking for a driver to play for, s."""


class Server:
    """Listens until ``close``. With ``play``, it presses Play for the first driver."""

    def __init__(self, box: ControlBox, play: bool, script_port: int) -> None:
        self._box, self._play = box, play
        self._sensors = Sensors(box)
        self._cabled, self._pendants = Network(), Network()
        self._link = DriverLink(box, self._cabled, script_port)
        self._rtde: dict[Connection, RtdeSession] = {}
        self._primary: set[Connection] = set()
        self._slow_due = 0.0
        try:
            self._cabled.listen(ports.DASHBOARD, self._welcome_dashboard)
            self._cabled.listen(ports.PRIMARY, self._welcome_primary)
            self._cabled.listen(ports.SECONDARY, self._welcome_primary)
            self._cabled.listen(ports.RTDE, self._welcome_rtde)
            self._pendants.listen(ports.PENDANT, partial(self._answer_lines, buttons.answer))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close every socket."""
        self._cabled.close()
        self._pendants.close()

    def cycle(self, elapsed: float) -> None:
        """Hear every client, take the cycle due ``elapsed`` s after the start, and report."""
        self._pendants.poll()
        if self._box.plugged:
            self._cabled.poll()
        self._box.tick(elapsed)
        self._link.update()
        if not self._box.plugged:
            return
        if self._rtde:
            readings = self._sensors.read()
            for connection, session in self._rtde.items():
                connection.send(session.data(readings))
        if elapsed >= self._slow_due:
            self._slow_due = elapsed + SLOW_PERIOD
            self._slow_cycle()

    def _slow_cycle(self) -> None:
        box = self._box
        if self._primary:
            frame = primary.state_frame(box)
            for connection in self._primary:
                connection.send(frame)
        self._play = self._play and box.state == State.STOPPED and not box.protective_stopped
        # The driver asks for data once its control loop runs, and only then can it feed a program.
        driver_runs = any(session.streaming for session in self._rtde.values())
        if self._play and driver_runs and self._link.driver_answers():
            self._play = False
            box.play()

    def _answer_lines(self, answer: Callable[[ControlBox, str], str], client: Connection) -> None:
        def hear_line(line: bytes) -> None:
            client.send(f"{answer(self._box, line.decode(errors='replace'))}\n".encode())

        client.hear = by_line(hear_line)

    def _welcome_dashboard(self, client: Connection) -> None:
        client.send(f"{dashboard.GREETING}\n".encode())
        self._answer_lines(dashboard.answer, client)

    def _welcome_primary(self, client: Connection) -> None:
        self._primary.add(client)
        client.hear = by_line(primary.PrimarySession(self._box).hear_line)
        client.lost = partial(self._primary.remove, client)
        client.send(primary.version_frame(self._box) + primary.state_frame(self._box))

    def _welcome_rtde(self, client: Connection) -> None:
        session = self._rtde[client] = RtdeSession(self._box)
        client.hear = lambda data: client.send(session.hear(data))
        client.lost = partial(self._rtde.pop, client)
