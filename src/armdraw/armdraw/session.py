"""Drawing over the ROS graph.

A process of its own hosts the graph and its client, so that ours needs no ROS context, no signal
handler and no change to its environment.
"""

import contextlib
import os
import subprocess
import sys
import weakref
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any

from armdraw.arguments import What, read_drawing, settings_from, title_of
from armdraw.results import Result, Scratch
from armdraw.simulation import checked, result_of
from armdraw_artwork.drawing import Drawing
from armdraw_bringup.graph import NODE_ENVIRONMENT, describe
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal, RunFailure
from armdraw_metrics import run_folder
from armdraw_metrics.summary import read_summary, write_summary
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions

CANCEL = "cancel"


@dataclass(frozen=True)
class Request:
    """One drawing, as the host gets it. ``out`` is a whole path."""

    title: str
    drawing: Drawing
    options: DrawingOptions
    out: str


class Session:
    """A graph that stays up for many drawings. Use it in a ``with`` block, or ``close`` it.

    Args:
        options: Those of ``armdraw up``. A drawing's options among them are each one's defaults.
    """

    def __init__(self, **options: Any) -> None:
        if options.get("out"):
            raise Refusal("Each drawing has a folder of its own. Give out to the session's draw.")
        self._scratch = Scratch()
        self._log = self._scratch.path / "host.log"
        lent = self._scratch.path / "classes.pickle"
        with settings_from(options) as settings:
            self._settings, self._cell = settings, settings.checked_cell()
            nodes = describe(settings, self._cell)
            plugins.save_lent(lent, [settings.scheme, settings.controller])
        self._host, theirs = Pipe()
        with theirs, self._log.open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "armdraw.nodes.host", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=None if settings.view else log,  # The viewer prints its address.
                stderr=log,
                pass_fds=[theirs.fileno()],
                env=os.environ | NODE_ENVIRONMENT | {plugins.LENT_FILE: str(lent)},
                start_new_session=True,
            )
        self._close = weakref.finalize(self, _end_host, self._host, process, self._scratch)
        try:
            self._host.send((settings, nodes))
            self.domain: int = self._answer()
            """The graph's ``ROS_DOMAIN_ID``."""
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the graph, and wait until its nodes have gone."""
        self._close()

    def draw(self, what: What, *, yes: bool = False, **options: Any) -> Result:
        """Draw from where the arm stands. ``KeyboardInterrupt`` stops it gently and is passed on.

        Args:
            yes: Let a real robot move. Without it, a real robot is refused.
            options: ``out``, and those of the drawing's layout and motion.
        """
        if not self._close.alive:
            raise Refusal("This session is closed. Start another.")
        for name in set(options) & set(Settings.model_fields) - {
            "out",
            *DrawingOptions.model_fields,
        }:
            raise Refusal(f"{name} is fixed for a session. Give it to Session, or start another.")
        with settings_from(self._settings.model_dump(exclude_unset=True) | options) as settings:
            if settings.out:
                run_folder.check_free(settings.out)
            return self._draw(title_of(what), _read(what, settings, self._cell, yes), settings)

    def _draw(self, title: str, drawing: Drawing, settings: Settings) -> Result:
        # A real arm's run is always kept, as only its folder can resume it.
        scratch = None if settings.out or settings.real else Scratch()
        out = scratch.path if scratch else run_folder.new_folder(settings.out, title)
        options = settings.drawing_options().for_cell(self._cell)
        with contextlib.suppress(OSError):  # The answer says why.
            self._host.send(Request(title, drawing, options, str(out)))
        try:
            outcome: Outcome = self._answer()
        except KeyboardInterrupt:
            self._cancel()
            raise
        finally:
            if not scratch:
                with contextlib.suppress(OSError):  # It goes only if nothing moved.
                    out.rmdir()
        result = result_of(outcome, scratch)
        if record := drawing.record():  # A goal has no place for the notices.
            write_summary(result.folder, read_summary(result.folder) | record)
            result.summary = run_folder.finish_run(result.folder)
        return result

    def _cancel(self) -> None:
        try:
            self._host.send(CANCEL)
            self._answer()
        except BaseException:  # An answer that is left unread would pass for the next drawing's.
            self.close()
            raise

    def _answer(self) -> Any:
        try:
            answer = self._host.recv()
        except (EOFError, OSError):
            self.close()
            last_words = "".join(self._log.read_text(errors="replace").splitlines(True)[-10:])
            raise RunFailure(f"The graph's host has ended. {last_words}".strip()) from None
        if isinstance(answer, Refusal | RunFailure):
            raise answer
        return answer


def draw(what: What, *, yes: bool = False, **options: Any) -> Result:
    """Start the graph, draw, and stop the graph.

    Args:
        yes: Let a real robot move. Without it, a real robot is refused.
        options: Those of ``armdraw draw``, as ``simulate`` takes them.

    Raises:
        Refusal: As ``plan`` does, before anything moves.
    """
    with settings_from(options) as settings:
        drawing = _read(what, settings, checked(settings), yes)
    with Session(**options | {"out": None}) as session:
        return session._draw(title_of(what), drawing, settings)


def _read(what: What, settings: Settings, cell: Cell, yes: bool) -> Drawing:
    if settings.real and yes is not True:
        raise Refusal("This would move a real robot. Stand clear of it, and pass yes=True.")
    drawing = read_drawing(what, settings.drawing_options(), cell)
    if settings.real and len(set(drawing.pens)) > 1:
        raise Refusal(
            "Nobody could be asked to change the pen. Draw one layer or colour at a time, or use "
            "the armdraw command."
        )
    return drawing


def _end_host(host: Connection, process: subprocess.Popen[bytes], its_files: Scratch) -> None:
    with contextlib.suppress(OSError):
        host.send(None)
    host.close()
    process.wait()
