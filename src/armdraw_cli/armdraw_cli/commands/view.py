"""armdraw view: replay a run in a browser."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from armdraw_metrics.storage.run import load_run

PORT = 8080

Port = Annotated[
    int, typer.Option(min=1024, max=65000, help="The page's port, or the next free one.")
]


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    port: Port = PORT,
) -> None:
    """Replay a run in a browser, with a time slider. To watch one live, use `draw --view`.

    Example: armdraw view runs/20250131-140502-batman
    """
    run = load_run(folder)

    from armdraw_viewer.replay import Replay  # viser is slow to import.

    replay = Replay(run, port)
    with contextlib.closing(replay.page):
        replay.page.announce()
        print("Press Ctrl-C to end.", flush=True)
        replay.serve()
