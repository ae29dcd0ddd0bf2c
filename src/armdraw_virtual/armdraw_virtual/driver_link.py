"""The connections that the External Control program opens to the driver."""

from collections.abc import Callable
from functools import partial

from armdraw_common.errors import Refusal, RunFailure
from armdraw_virtual import script
from armdraw_virtual.control_box import ControlBox
from armdraw_virtual.external_control import ExternalControl
from armdraw_virtual.network import LONGEST_BACKLOG, Connection, Network
from armdraw_virtual.ports import HOST


class DriverLink:
    """Opens and closes connections, to match the control box's program."""

    def __init__(self, box: ControlBox, network: Network, script_port: int) -> None:
        self._box, self._network = box, network
        self._script_address = script.Address(HOST, script_port)
        self._program: ExternalControl | None = None
        self._connections: list[Connection] = []
        self._script = b""
        self._trajectory: Connection | None = None

    def driver_answers(self) -> bool:
        """Tell whether a driver is ready to hand out its script."""
        try:
            self._network.hang_up(self._network.connect(self._script_address))
        except OSError:
            return False
        return True

    def update(self) -> None:
        """Take the next step, once a cycle."""
        box = self._box
        if not box.plugged:
            if box.wants_driver:
                box.stop("The program cannot reach the driver. Plug the cable in.")
            return
        if box.program is not self._program:
            self._hang_up()
            self._program = box.program
        if self._program and self._trajectory:
            self._trajectory.send(self._program.take_reply())
        if self._program and box.wants_driver:
            if self._program.addresses:
                self._connect(self._program, self._program.addresses)
            elif not self._connections:
                self._ask_for_script(self._program)

    def _ask_for_script(self, program: ExternalControl) -> None:
        try:
            connection = self._open(program, self._script_address)
        except OSError:
            return self._box.stop(
                f"No driver answers on port {self._script_address.port}. Start it with "
                f"robot_ip:={HOST}, then press Play. A headless driver sends its script when you "
                "call /io_and_status_controller/resend_robot_program."
            )
        self._script = b""
        connection.hear = partial(self._hear_script, program)
        connection.send(script.REQUEST)

    def _hear_script(self, program: ExternalControl, data: bytes) -> None:
        self._script += data
        if script.LAST_WORDS in self._script or len(self._script) > LONGEST_BACKLOG:
            self._hang_up()
            try:
                program.load(self._script)
            except Refusal as refusal:
                self._end(program, str(refusal))

    def _connect(self, program: ExternalControl, addresses: dict[str, script.Address]) -> None:
        try:
            points, commands, reverse = (self._open(program, each) for each in addresses.values())
        except OSError:
            numbers = ", ".join(str(address.port) for address in addresses.values())
            return self._box.stop(f"The driver does not answer on ports {numbers}. Restart it.")
        commands.hear = program.hear_command
        points.hear = partial(self._pass_on, program, program.hear_points)
        reverse.hear = partial(self._pass_on, program, program.hear)
        self._trajectory = points
        program.connected = True
        self._box.say("The program is connected to the driver.")

    def _pass_on(
        self, program: ExternalControl, hear: Callable[[bytes], None], data: bytes
    ) -> None:
        try:
            hear(data)
        except RunFailure as failure:
            self._end(program, str(failure))

    def _open(self, program: ExternalControl, address: script.Address) -> Connection:
        connection = self._network.connect(address)
        connection.lost = partial(self._end, program, "The driver has gone.")
        self._connections.append(connection)
        return connection

    def _end(self, program: ExternalControl, reason: str) -> None:
        if program is self._box.program:
            self._box.stop(reason)

    def _hang_up(self) -> None:
        self._trajectory = None
        while self._connections:
            self._network.hang_up(self._connections.pop())
