"""Sockets on loopback that never block."""

import errno
import selectors
import socket
import struct
from collections.abc import Callable
from dataclasses import dataclass

from armdraw_common.errors import Refusal
from armdraw_virtual.ports import HOST
from armdraw_virtual.script import Address

LONGEST_BACKLOG = 1 << 20
"""The most bytes that wait to be sent, or for their line to end."""


@dataclass(eq=False)
class Connection:
    """``hear`` is given what arrives, and ``lost`` is called when the other side has gone."""

    socket: socket.socket
    hear: Callable[[bytes], object] = lambda data: None
    lost: Callable[[], object] = lambda: None
    unsent: bytes = b""

    def send(self, data: bytes) -> None:
        """Send a whole message. One for a client that has stopped reading is dropped."""
        if len(self.unsent) < LONGEST_BACKLOG:
            self.unsent += data
        try:
            if self.unsent:
                self.unsent = self.unsent[self.socket.send(self.unsent) :]
        except OSError:
            pass  # Its buffer is full, or it has gone, which the next read finds out.


def by_line(hear_line: Callable[[bytes], object]) -> Callable[[bytes], None]:
    """Return a ``Connection.hear`` that passes on whole lines, without their ends."""
    unread = b""

    def hear(data: bytes) -> None:
        nonlocal unread
        *lines, unread = (unread + data).split(b"\n")
        if len(unread) > LONGEST_BACKLOG:
            raise ConnectionError("A line has no end.")
        for line in lines:
            hear_line(line)

    return hear


class Network:
    """A set of sockets. Nothing is accepted or heard except in ``poll``."""

    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()

    def listen(self, port: int, welcome: Callable[[Connection], None]) -> None:
        """Give each new client of ``port`` to ``welcome``, or refuse a port that is taken."""
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise Refusal(
                f"Port {port} on {HOST} is taken, perhaps by another virtual robot or by URSim. "
                "A robot's ports are fixed, so end that program first."
            ) from None
        listener.setblocking(False)
        self._selector.register(
            listener, selectors.EVENT_READ, lambda: self._accept(listener, welcome)
        )

    def connect(self, address: Address) -> Connection:
        """Open a connection, or raise an ``OSError``. On loopback, either is immediate."""
        return self._add(socket.create_connection(address, timeout=1.0))

    def hang_up(self, connection: Connection) -> None:
        """Close a connection, if it is still open."""
        if connection.socket.fileno() >= 0:
            self._selector.unregister(connection.socket)
            connection.socket.close()

    def poll(self) -> None:
        """Accept and hear whatever is waiting."""
        for key, _ in self._selector.select(0):
            key.data()

    def close(self) -> None:
        """Close every socket."""
        for key in list(self._selector.get_map().values()):
            assert isinstance(key.fileobj, socket.socket)
            key.fileobj.close()
        self._selector.close()

    def _accept(self, listener: socket.socket, welcome: Callable[[Connection], None]) -> None:
        try:
            connection = self._add(listener.accept()[0])
        except OSError:
            return  # The client has gone again.
        welcome(connection)

    def _add(self, opened: socket.socket) -> Connection:
        opened.setblocking(False)
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = Connection(opened)
        self._selector.register(opened, selectors.EVENT_READ, lambda: self._read(connection))
        return connection

    def _read(self, connection: Connection) -> None:
        try:
            if data := connection.socket.recv(1 << 16):
                connection.hear(data)
                return
        except (OSError, struct.error):
            pass  # A client that breaks its protocol is dropped like one that has gone.
        self.hang_up(connection)
        connection.lost()
