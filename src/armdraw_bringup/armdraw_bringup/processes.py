"""Runs a described graph without ros2 launch: one process a node, and none left afterwards."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Collection, Sequence
from typing import IO

from armdraw_bringup.graph import NODE_ENVIRONMENT, NodeSpec

LONGEST_EXIT = 70.0
"""How long a node may take to leave while a drawing is under way, s."""

IDLE_EXIT = 12.0
"""How long the nodes may take to leave once there is none, s. Any that is left is killed."""


def describe_exit(name: str, status: int, last_words: str = "") -> str:
    """Say how a node's process ended."""
    how = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"exited ({status})"
    return f"The {name} node {how}. {last_words}".strip()


class Processes:
    """A context in which the nodes run.

    Each has a process group of its own, so that Ctrl-C reaches only us, and stops if we are killed.

    Args:
        give_way: Keep the nodes in our session. Linux shares the processors out among sessions, so
            together they then weigh no more than a robot's driver does.
    """

    def __init__(self, nodes: Sequence[NodeSpec], give_way: bool = False) -> None:
        self._nodes, self._give_way = nodes, give_way
        self._running: list[tuple[NodeSpec, subprocess.Popen[bytes], IO[str]]] = []

    def __enter__(self) -> "Processes":
        try:
            for node in self._nodes:
                log = tempfile.TemporaryFile("w+", errors="replace")
                process = subprocess.Popen(
                    node.command(),
                    stdin=subprocess.DEVNULL,
                    stdout=None if node.speaks else log,
                    stderr=log,
                    env=os.environ | NODE_ENVIRONMENT | {"ARMDRAW_PARENT": str(os.getpid())},
                    start_new_session=not self._give_way,
                    preexec_fn=os.setpgrp if self._give_way else None,
                )
                self._running.append((node, process, log))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.ask_to_stop()
        deadline = time.monotonic() + IDLE_EXIT
        for _node, process, log in self._running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(0.0, deadline - time.monotonic()))
            process.kill()
            process.wait()
            log.close()

    @property
    def names(self) -> set[str]:
        """The nodes' names."""
        return {node.name for node in self._nodes}

    def ask_to_stop(self) -> None:
        """Ask every node to finish its part and leave."""
        for _node, process, _log in self._running:
            process.terminate()

    def kill(self, names: Collection[str]) -> None:
        """End the nodes of these names at once, as a node that hangs cannot be asked."""
        for node, process, _log in self._running:
            if node.name in names:
                process.kill()

    def refusal(self) -> str:
        """Return the last line of a node that has exited with a refusal, if one has."""
        for _node, process, log in self._running:
            if process.poll() == 2:
                log.seek(0)
                return "".join(log.readlines()[-1:]).strip()
        return ""

    def death(self) -> tuple[str, str] | None:
        """Return the name of a node that has ended, and how, with its last output."""
        for node, process, log in self._running:
            if (status := process.poll()) is not None:
                log.seek(0)
                last_words = (
                    "".join(log.readlines()[-20:]).strip() if status != -signal.SIGKILL else ""
                )
                return node.name, describe_exit(node.name, status, last_words)
        return None
