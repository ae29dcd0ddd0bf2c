"""The page, which static/ holds: the sheet from above, and viser's scene of the arm in a frame.

The page decides nothing. It shows the state that it is sent, and sends back what the user does.
"""

import contextlib
import io
import json
import mimetypes
import os
import queue
import sys
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response

from armdraw_metrics.recording.display import PEN_UP_COLOUR
from armdraw_model.arrays import Array
from armdraw_viewer.gate import HOST, Entrance, Handler, guarded_server
from armdraw_viewer.sheet import Sheet, packed
from armdraw_viewer.stage import Stage

PORT = 8080

FRAME = 1 / 30
"""The least time between two updates of the page, s."""

PEN_UP = f"rgb{PEN_UP_COLOUR}"

STATIC = Path(__file__).with_name("static")

Command = dict[str, Any]
"""What the user did: its name under ``do``, and its details. A file's bytes are under ``data``."""


class Page:
    """Serves on ``port``, or on the next one that is free.

    Args:
        secret: Its address has a random part, as it must if the page can move an arm.

    Attributes:
        sheet: What is shown on the paper.
    """

    def __init__(
        self, urdf: str, paper_size: tuple[float, float], port: int, secret: bool = True
    ) -> None:
        self._files = {f"/{file.name}": file for file in STATIC.iterdir()}
        self._files["/"] = STATIC / "page.html"
        self._commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._panels: set[ServerConnection] = set()
        self._state: dict[str, Any] = {"paper": [1e3 * side for side in paper_size]}
        self.sheet, self._pale = Sheet(), True
        self._lines: dict[str, Array] = {}
        self._entrance = Entrance(secret)
        sockets: dict[str, Handler] = {"/panel": self._serve_panel}
        self.server = guarded_server(port, self._entrance, self._respond, sockets)
        try:
            self.stage = Stage(self.server, urdf, paper_size)
        except ValueError:
            self.close()
            raise

    @property
    def url(self) -> str:
        """The page's address."""
        return self._address(self._entrance.root)

    def _address(self, path: str) -> str:
        return f"http://{HOST}:{self.server.get_port()}{path}"

    def announce(self) -> None:
        """Print the address, and open it where there is a desktop or BROWSER is set."""
        # The command's progress bar may be on this line. It draws itself again below.
        erase = "\r\x1b[2K" if sys.stdout.isatty() else ""
        print(f"{erase}The view is at {self.url}", flush=True)
        if any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")):
            once = self._address(self._entrance.ticket())
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()

    def show(self, state: Mapping[str, Any]) -> None:
        """Send the panels those parts of the state that have changed."""
        changed = {part: value for part, value in state.items() if self._state.get(part) != value}
        if changed:
            self._state = self._state | changed
            loop = self.server.get_event_loop()
            loop.call_soon_threadsafe(broadcast, self._panels, json.dumps(changed))

    def show_sheet(self, sheet: Sheet, pale: bool) -> None:
        """Show a sheet's earlier ink and its plan, which is ``pale`` where ink is to cover it."""
        if sheet is not self.sheet or pale != self._pale:
            self.sheet, self._pale, self._lines = sheet, pale, {}
            self.stage.show_lines("plan", sheet.plan)
            self.stage.show_lines("earlier", sheet.earlier)
            self.show({"plan": packed(sheet.plan), "earlier": packed(sheet.earlier)})
            self.show({"pale": pale, "pens": sheet.key()})

    def show_lines(self, layer: str, segments: Array) -> None:
        """Show the segments (k, 2, 3) of the plan, the ink or the pen-up moves, if they are new."""
        if segments is self._lines.get(layer):
            return
        self._lines[layer] = segments
        if layer == "pen_up":
            self.stage.show_lines(layer, {PEN_UP: segments})
        else:
            self.stage.show_lines(layer, coloured := self.sheet.by_pen(segments))
            self.show({layer: packed(coloured)})

    def commands(self) -> Iterator[Command]:
        """Yield what the user has done since the last call."""
        while not self._commands.empty():
            yield self._commands.get()

    def report_link(self, directory: str) -> str:
        """Serve a run's report, and return its address. Empty if it has none."""
        report = Path(directory, "report.html")
        if not (directory and report.is_file()):
            return ""
        known = (address for address, file in self._files.items() if file == report)
        address = next(known, f"/report-{len(self._files)}")
        self._files[address] = report
        return f".{address}"

    def close(self) -> None:
        """Stop serving the page."""
        with contextlib.redirect_stdout(io.StringIO()):
            self.server.flush()
            self.server.stop()

    def _respond(self, path: str) -> Response | None:
        if not (file := self._files.get(path.partition("?")[0])):
            return None
        try:
            status, body = HTTPStatus.OK, file.read_bytes()
        except OSError:
            status, body = HTTPStatus.NOT_FOUND, b"This file has been moved or deleted."
        headers = Headers({"Content-Length": str(len(body)), "Cache-Control": "no-store"})
        headers["Content-Type"] = f"{mimetypes.guess_type(file.name)[0]}; charset=utf-8"
        return Response(status, status.phrase, headers, body)

    async def _serve_panel(self, panel: ServerConnection) -> None:
        """A message is a command in JSON. A binary one adds a line break and a file's bytes."""
        self._panels.add(panel)
        try:
            with contextlib.suppress(ConnectionClosed, ValueError):
                await panel.send(json.dumps(self._state))
                async for message in panel:
                    raw = message.encode() if isinstance(message, str) else message
                    text, _, data = raw.partition(b"\n")
                    command = json.loads(text)
                    if isinstance(command, dict) and isinstance(command.get("do"), str):
                        self._commands.put(command | {"data": data})
        finally:
            self._panels.discard(panel)
