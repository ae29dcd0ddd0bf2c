"""One process for each node, and none left afterwards."""

import importlib
import json
import math
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

import setproctitle

from armdraw_common import progress
from armdraw_common.signals import STOP_SIGNALS
from armdraw_core.parameters import Parameters

NODE_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # A node's matrices are tiny, so idle BLAS threads would only spin.
    "OPENBLAS_NUM_THREADS": "1",
    "MUJOCO_GL": "disable",
}

IDLE_EXIT = 12.0
"""How long the nodes may take to leave once there is no drawing, s. Any that is left is killed."""

YIELDING = 4
"""The niceness of a node that yields. It then weighs 0.4 of one that does not."""

POLL = 0.005
"""The time between two looks at a process that is about to end, s."""


@dataclass(frozen=True)
class NodeSpec:
    """A node in a process of its own.

    Attributes:
        name: The node's name on the graph.
        module: The Python module whose ``main`` runs it.
        namespace: Empty, or such as ``/left``.
        speaks: Its output is meant for the user, and not only for when it dies.
        arguments: What it must know before it can make its node.
        yields: On a busy computer it gives way to the other nodes of its session.
    """

    name: str
    module: str
    parameters: Parameters = field(default_factory=dict)
    namespace: str = ""
    speaks: bool = False
    arguments: tuple[str, ...] = ()
    yields: bool = False

    def command(self) -> list[str]:
        """Return the command line that starts the node."""
        command = [sys.executable, "-m", self.module, *self.arguments, "--ros-args"]
        if self.namespace:
            command += ["-r", f"__ns:={self.namespace}"]
        for name, value in self.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return command


class NodeProcess:
    """A running node. It is in a process group of its own, so that Ctrl-C reaches only us.

    Args:
        reuse: Run the node in a copy of this program, which saves it most of its imports.
    """

    def __init__(self, node: NodeSpec, reuse: bool, same_session: bool, echo: bool) -> None:
        self._status: int | None = None
        self._log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        parent = os.getpid()
        sys.stdout.flush()
        self.pid = os.fork()
        if self.pid:
            return
        try:
            os.setpgrp() if same_session else os.setsid()
            os.nice(YIELDING * node.yields)
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            for stream in () if echo else (2,) if node.speaks else (1, 2):
                os.dup2(self._log.fileno(), stream)
            os.environ.update(NODE_ENVIRONMENT, ARMDRAW_PARENT=str(parent))
            _run_here(node) if reuse else os.execv(sys.executable, node.command())
        finally:
            os._exit(1)

    @property
    def status(self) -> int | None:
        """The exit status, or minus the signal that ended it. None while it runs."""
        if self._status is None:
            ended, how = os.waitpid(self.pid, os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(how) if ended else None
        return self._status

    def send(self, number: int) -> None:
        """Send a signal, unless the process has ended."""
        if self.status is None:
            os.kill(self.pid, number)

    def wait(self, deadline: float = math.inf) -> None:
        """Wait for the process to end, until ``deadline`` on the monotonic clock at most."""
        while self.status is None and time.monotonic() < deadline:
            time.sleep(POLL)

    def last_words(self, lines: int) -> str:
        """Return the end of its output."""
        self._log.seek(0)
        return "".join(self._log.readlines()[-lines:]).strip()

    def close(self) -> None:
        """Kill the process if it still runs, and drop its output."""
        self.send(signal.SIGKILL)
        self.wait()
        self._log.close()


def prepare_titles() -> None:
    """Let the nodes show under their own names in ps. Call it before the environment changes.

    setproctitle finds the command line through the first variable, and fails once that is set anew.
    """
    os.environ.setdefault("SPT_NOENV", "1")  # A new title leaves the environment readable.
    # This also sets our own title, after which ROS names its log file. So keep that short.
    setproctitle.setproctitle(os.fsencode(" ".join(sys.orig_argv))[:200].decode(errors="ignore"))


def _run_here(node: NodeSpec) -> NoReturn:
    """Do what ``node.command()`` would, and end this process."""
    status = 0
    try:
        setproctitle.setproctitle(node.module)  # For ps and top.
        sys.argv = node.command()[2:]
        with progress.reported_to(None):
            importlib.import_module(node.module).main()
    except SystemExit as ended:
        status = ended.code if isinstance(ended.code, int) else 1
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    os._exit(status)


class Processes:
    """A context in which the nodes run. They also stop if we are killed.

    Args:
        same_session: Keep the nodes in our session. Linux shares the processors out among
            sessions, so together they then weigh no more than a robot's driver does.
        echo: Let all their output through.
        shared_imports: Modules that all the nodes need, to be imported once for them.
    """

    def __init__(
        self,
        nodes: Sequence[NodeSpec],
        same_session: bool = False,
        echo: bool = False,
        shared_imports: Sequence[str] = (),
    ) -> None:
        self.running: dict[str, NodeProcess] = {}
        # A copy of a process is whole only if that has no other thread, and has never run ROS.
        reuse = threading.active_count() == 1 and "rclpy" not in sys.modules
        for module in shared_imports if reuse else ():
            importlib.import_module(module)
        try:
            for node in nodes:
                self.running[node.name] = NodeProcess(node, reuse, same_session, echo)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop()
        finally:
            for process in self.running.values():
                process.close()

    def ask_to_stop(self) -> None:
        """Ask every node to finish its part and leave."""
        for process in self.running.values():
            process.send(signal.SIGTERM)

    def stop(self) -> None:
        """Ask, and wait for the nodes to leave."""
        self.ask_to_stop()
        deadline = time.monotonic() + IDLE_EXIT
        for process in self.running.values():
            process.wait(deadline)

    def kill(self, names: Collection[str]) -> None:
        """End the nodes of these names at once, as a node that hangs cannot be asked."""
        for name in self.running.keys() & set(names):
            self.running[name].send(signal.SIGKILL)

    def refusal(self) -> str:
        """Return the last line of a node that has exited with a refusal, if one has."""
        return next((each.last_words(1) for each in self.running.values() if each.status == 2), "")

    def death(self) -> tuple[str, str] | None:
        """Return the name of a node that has ended, and how, with its last output."""
        for name, process in self.running.items():
            if (status := process.status) is not None:
                how = (
                    f"was ended by {signal.Signals(-status).name}"
                    if status < 0
                    else f"exited ({status})"
                )
                last_words = process.last_words(20) if status != -signal.SIGKILL else ""
                return name, f"The {name} node {how}. {last_words}".strip()
        return None
