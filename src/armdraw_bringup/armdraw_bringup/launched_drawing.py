"""The program that a drawing's launch file runs: a host, with RViz beside it."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from armdraw_bringup.graph import describe, rviz_command
from armdraw_bringup.host import Host
from armdraw_bringup.preflight import prepare, summarise
from armdraw_bringup.run_spec import RunSpec
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_common.errors import exit_on_error
from armdraw_common.signals import STOP_SIGNALS, interrupts_noted
from armdraw_common.validation import validated


class Arguments(Settings):
    """The options of ``armdraw draw``, and a launch's own."""

    what: str = Field(description="A shape, text:WORDS, or the path of a file to draw.")
    rviz: bool = Field(
        default=True,
        description="Show RViz, and stay until it is closed. If false, end with the drawing.",
    )


def main() -> None:
    """Draw. The first argument has the ``Arguments`` as JSON, and any others are for every node."""
    with exit_on_error(), interrupts_noted(STOP_SIGNALS) as interrupts:
        arguments = validated(Arguments, json.loads(sys.argv[1]))
        spec, order = prepare(arguments.what, arguments.part(Settings))
        print(summarise(spec, order))
        nodes = [
            replace(node, arguments=(*node.arguments, *sys.argv[2:])) for node in describe(spec)
        ]
        with Host(spec, nodes, echo=True) as host, _rviz(spec, arguments.rviz) as rviz:
            # Closing RViz cancels the drawing. If RViz fails, the drawing goes on without it.
            outcome = host.draw(
                order, Terminal(), "service", lambda: interrupts or (rviz and rviz.poll() == 0)
            )
            status = outcome.announce()
            watched = arguments.rviz and (rviz or arguments.view)
            if watched and outcome.complete and not outcome.interrupted:
                host.wait(lambda: host.processes.death() or (rviz and rviz.poll() is not None))
    sys.exit(0 if outcome.status == "cancelled" else status)


@contextlib.contextmanager
def _rviz(spec: RunSpec, wanted: bool) -> Iterator[subprocess.Popen[bytes] | None]:
    command = rviz_command(spec)
    if wanted and command and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        with subprocess.Popen([*command, *sys.argv[2:]]) as rviz:
            try:
                yield rviz
            finally:
                rviz.terminate()
        return
    if wanted and not spec.settings.view:
        cause = "has no display" if command else "is not installed"
        print(f"RViz {cause}. To watch, give view:=true.")
    yield None


if __name__ == "__main__":
    main()
