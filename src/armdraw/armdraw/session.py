"""Drawing over the ROS graph.

A process of its own hosts the graph and its client, so that ours needs no ROS context, no signal
handler and no change to its environment.
"""

import contextlib
import os
import subprocess
import sys
import weakref
from dataclasses import replace
from multiprocessing.connection import Connection, Pipe
from typing import Any

from armdraw.arguments import What, read_order, settings_from, sources_of
from armdraw.results import Result, Scratch
from armdraw.simulation import result_of
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.processes import NODE_ENVIRONMENT
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal, RunFailure
from armdraw_metrics.storage import run_folder
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order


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
            self._spec = resolve(settings)
            plugins.save_lent(lent, [settings.scheme, settings.controller])
        self._host, theirs = Pipe()
        with theirs, self._log.open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "armdraw.session_host", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=None if settings.view else log,  # The viewer prints its address.
                stderr=log,
                pass_fds=[theirs.fileno()],
                env=os.environ | NODE_ENVIRONMENT | {plugins.LENT_FILE: str(lent)},
                start_new_session=True,
            )
        self._close = weakref.finalize(self, _end_host, self._host, process, self._scratch)
        try:
            self._host.send(settings)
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
        for name in options.keys() & Settings.uses().keys() - {"out", *DrawingOptions.uses()}:
            raise Refusal(f"{name} is fixed for a session. Give it to Session, or start another.")
        with settings_from(options) as own:
            if own.out:
                run_folder.check_free(own.out)
            merged = self._spec.options.overridden(own.drawing_options().given, sources_of(what))
        order = _read(what, self._spec, merged.for_cell(self._spec.cell), yes)
        return self._draw(replace(order, out=own.out))

    def _draw(self, order: Order) -> Result:
        # A real arm's run is always kept, as only its folder can resume it.
        scratch = None if order.out or self._spec.settings.real else Scratch()
        out = scratch.path if scratch else run_folder.new_folder(order.out, order.what)
        with contextlib.suppress(OSError):  # The answer says why.
            self._host.send(replace(order, out=str(out)))
        try:
            outcome: RunOutcome = self._answer()
        except KeyboardInterrupt:
            self._cancel()
            raise
        finally:
            if not scratch:
                with contextlib.suppress(OSError):  # It goes only if nothing moved.
                    out.rmdir()
        return result_of(outcome, scratch)

    def _cancel(self) -> None:
        try:
            self._host.send(None)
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
        spec = resolve(settings)
        order = _read(what, spec, spec.options, yes)
    with Session(**options | {"out": None}) as session:
        return session._draw(order)


def _read(what: What, spec: RunSpec, options: DrawingOptions, yes: bool) -> Order:
    if spec.settings.real and yes is not True:
        raise Refusal("This would move a real robot. Stand clear of it, and pass yes=True.")
    order = read_order(what, spec, options)
    if spec.settings.real and len(set(order.drawing.pens)) > 1:
        raise Refusal(
            "Nobody could be asked to change the pen. Draw one layer or colour at a time, or use "
            "the armdraw command."
        )
    return order


def _end_host(host: Connection, process: subprocess.Popen[bytes], its_files: Scratch) -> None:
    process.terminate()
    host.close()
    process.wait()
