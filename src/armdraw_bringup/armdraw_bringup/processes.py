"""Runs a described graph without ros2 launch: one process a node, and none left afterwards."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from typing import IO

from armdraw_bringup.graph import NODE_ENVIRONMENT, NodeSpec

LONGEST_EXIT = 70.0
"""A node that has not left so long after it was asked to is killed, s."""


def describe_exit(name: str, status: int, last_words: str = "") -> str:
    """Say how a node's process ended."""
    how = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"exited ({status})"
    return f"The {name} node {how}. {last_words}".strip()


class Processes:
    """A context in which the nodes run.

    Each has a session of its own, so that Ctrl-C reaches only us, and stops if we are killed.
    """

    def __init__(self, nodes: Sequence[NodeSpec]) -> None:
        self._nodes = nodes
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
                    start_new_session=True,
                )
                self._running.append((node, process, log))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for _node, process, _log in self._running:
            process.terminate()
        for _node, process, log in self._running:
            try:
                process.wait(LONGEST_EXIT)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            log.close()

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
