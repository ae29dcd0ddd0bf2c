"""The web server, which answers only its own page on this computer.

Loopback alone does not keep other sites out. A browser lets any site open a websocket to any
address, and a site can point its own name at 127.0.0.1. The first shows in a request's Origin, and
the second in its Host. Nor does loopback keep the computer's other users out, so a page that can
move an arm has a secret as the first part of every path.
"""

import contextlib
import io
import re
import secrets
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

import viser
import websockets.asyncio.server
from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from armdraw_common.errors import RunFailure

HOST = "127.0.0.1"
"""The page can move an arm, so it is never offered to the network."""

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
"""Any port will do, as ssh may forward ours to another."""

_KEEP_OUT = "Open the whole address that armdraw printed when it started.\n"

Handler = Callable[[ServerConnection], Awaitable[None]]


class Entrance:
    """The path under which everything is served.

    Attributes:
        root: With a secret, /SECRET/. Otherwise /.
    """

    def __init__(self, secret: bool) -> None:
        self.root = f"/{secrets.token_hex(16)}/" if secret else "/"
        self._ticket = ""

    def ticket(self) -> str:
        """Return a path that leads to ``root`` once. Any user can read a browser's arguments."""
        self._ticket = f"/{secrets.token_hex(16)}"
        return self._ticket

    def leads_in(self, path: str) -> bool:
        """Tell whether a path is the ticket, which is then used up, or ``root`` less its slash."""
        if self._ticket and _same(path, self._ticket):
            self._ticket = ""
            return True
        return _same(f"{path}/", self.root)

    def inside(self, path: str) -> str:
        """Return a path from ``root`` on, starting with a slash. Empty if it is not under it."""
        length = len(self.root)
        return path[length - 1 :] if _same(path[:length], self.root) else ""


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def is_own(headers: Headers) -> bool:
    """Tell whether a request is addressed to this computer, and comes from no other site's page."""
    hosts = headers.get_all("Host")
    if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
        return False
    return headers.get_all("Origin") in ([], [f"http://{hosts[0]}"])


def guarded_server(
    port: int,
    entrance: Entrance,
    respond: Callable[[str], Response | None],
    sockets: dict[str, Handler],
) -> viser.ViserServer:
    """Start viser on ``port``, or on the next free one, behind ``is_own`` and ``entrance``.

    Args:
        respond: Answers a request for a path, or returns None to leave it to viser.
        sockets: Who serves a websocket, by its path. All others are viser's.
    """
    serve, admitting = websockets.asyncio.server.serve, []

    def guarded(scene: Handler, *where: Any, process_request: Any, **options: Any) -> Any:
        def admit(connection: ServerConnection, request: Request) -> Response | None:
            if not is_own(request.headers):
                return connection.respond(HTTPStatus.FORBIDDEN, _KEEP_OUT)
            if entrance.leads_in(request.path):
                onward = connection.respond(HTTPStatus.SEE_OTHER, "")
                onward.headers["Location"] = entrance.root
                return onward
            if not (path := entrance.inside(request.path)):
                return connection.respond(HTTPStatus.FORBIDDEN, _KEEP_OUT)
            request.path = path
            ours = None if "Upgrade" in request.headers else respond(request.path)
            response = ours or process_request(connection, request)
            if response:  # In another site's frame, the page could be clicked unawares.
                response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"
            return response

        async def handle(connection: ServerConnection) -> None:
            assert connection.request is not None
            await sockets.get(connection.request.path, scene)(connection)

        admitting.append(admit)
        return serve(handle, *where, process_request=admit, **options)

    # viser has no hook for requests, so we stand in for the call by which it starts to listen.
    websockets.asyncio.server.serve = guarded  # type: ignore[assignment, misc]
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # viser prints a banner.
            server = viser.ViserServer(HOST, port, label="armdraw", verbose=False)
    finally:
        websockets.asyncio.server.serve = serve  # type: ignore[misc]
    if not admitting:
        server.stop()
        raise RunFailure(
            f"viser {viser.__version__} cannot be closed to other sites. Install the version in "
            "requirements/libraries.txt."
        )
    return server
