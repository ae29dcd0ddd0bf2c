"""The web server, which answers only its own page on this computer.

Loopback alone does not keep other sites out. A browser lets any site open a websocket to any
address, and a site can point its own name at 127.0.0.1. The first shows in a request's Origin, and
the second in its Host.
"""

import contextlib
import io
import re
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

Handler = Callable[[ServerConnection], Awaitable[None]]


def is_own(headers: Headers) -> bool:
    """Tell whether a request is addressed to this computer, and comes from no other site's page."""
    hosts = headers.get_all("Host")
    if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
        return False
    return headers.get_all("Origin") in ([], [f"http://{hosts[0]}"])


def guarded_server(
    port: int,
    respond: Callable[[str], Response | None] = lambda _: None,
    sockets: dict[str, Handler] | None = None,
) -> viser.ViserServer:
    """Start viser on ``port``, or on the next free one, behind the check of ``is_own``.

    Args:
        respond: Answers a request for a path, or returns None to leave it to viser.
        sockets: Who serves a websocket, by its path. All others are viser's.
    """
    serve, admitting = websockets.asyncio.server.serve, []

    def guarded(scene: Handler, *where: Any, process_request: Any, **options: Any) -> Any:
        def admit(connection: ServerConnection, request: Request) -> Response | None:
            if not is_own(request.headers):
                return connection.respond(HTTPStatus.FORBIDDEN, f"Open this page at {HOST}.\n")
            ours = None if "Upgrade" in request.headers else respond(request.path)
            response = ours or process_request(connection, request)
            if response:  # In another site's frame, the page could be clicked unawares.
                response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"
            return response

        async def handle(connection: ServerConnection) -> None:
            assert connection.request is not None
            await (sockets or {}).get(connection.request.path, scene)(connection)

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
