"""The host starts a graph, sends it drawings, watches its processes and ends it.

The command is one. A Python session and a launch each run one in a process of its own.
"""

import contextlib
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.outcome import Arming, RunOutcome
from armdraw_bringup.processes import NodeSpec, Processes, prepare_titles
from armdraw_bringup.run_spec import RunSpec
from armdraw_bringup.terminal import Terminal
from armdraw_common.errors import RunFailure
from armdraw_common.signals import STOP_SIGNALS, interrupts_noted
from armdraw_core.target import Target
from armdraw_trajectories.order import Order
from armdraw_virtual.pendant import stalls_in_words


class Host:
    """A context in which nodes run, in a ROS domain that is theirs. ROS is imported only in it.

    Meanwhile Ctrl-C raises nothing: it stops the arm gently, and sets ``interrupted``.

    Args:
        echo: Let all the nodes' output through.
    """

    def __init__(self, spec: RunSpec, nodes: Sequence[NodeSpec], echo: bool = False) -> None:
        self._settings = settings = spec.settings
        self._simulated, self._parent = not spec.target.may_be_physical, os.getppid()
        prepare_titles()
        with contextlib.ExitStack() as stack:
            stack.enter_context(
                claim_domain(settings.attaches, self._simulated, settings.namespace)
            )
            self._interrupts = stack.enter_context(interrupts_noted(STOP_SIGNALS))
            self.processes = stack.enter_context(
                Processes(nodes, settings.real, echo, shared_imports=["armdraw_ros.node"])
            )
            from armdraw_ros.node import ros_running

            stack.enter_context(ros_running())
            stack.callback(self.processes.ask_to_stop)  # They leave while our own ROS shuts down.
            self._stack = stack.pop_all()

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def interrupted(self) -> bool:
        """Whether we were asked to stop, or whoever started us has gone."""
        return bool(self._interrupts) or os.getppid() != self._parent

    def draw(
        self, order: Order, terminal: Terminal, arming: Arming, cancel: Callable[[], object] = bool
    ) -> RunOutcome:
        """Draw to the end, or until ``cancel`` holds. A graph that has lost a node is stopped."""
        from armdraw_bringup.nodes.client import DrawClient

        client = DrawClient(
            order,
            terminal,
            arming,
            self.processes,
            self._settings.namespace,
            lambda: self.interrupted or cancel(),
        )
        outcome = client.draw()
        virtual = self._settings.target is Target.VIRTUAL
        if virtual and outcome.directory and (stalls := stalls_in_words()):
            terminal.say(stalls)
        # A node that refuses its parameters exits, which the client takes for a death.
        if outcome.status == "aborted" and not outcome.directory and self.processes.refusal():
            return RunOutcome("refused", self.processes.refusal())
        self.processes.kill(client.lost)
        if client.lost or not client.answered:
            self.processes.stop()  # The logger may yet finish the folder.
        outcome.complete_folder()
        return replace(outcome, interrupted=outcome.interrupted or self.interrupted)

    def serve(self) -> None:
        """Wait for other clients' goals until Ctrl-C. Fail if a node is lost."""
        from armdraw_bringup.nodes.keeper import Keeper
        from armdraw_ros.node import spin

        keeper = Keeper(
            self.processes, self._simulated, self._settings.namespace, lambda: self.interrupted
        )
        spin(keeper)
        self.processes.kill(keeper.lost)
        if keeper.cause:
            raise RunFailure(keeper.cause)

    def wait(self, condition: Callable[[], object]) -> None:
        """Keep the graph up until ``condition`` holds, or we are ``interrupted``."""
        while not (self.interrupted or condition()):
            time.sleep(0.02)
