"""Looks after a graph that waits for other clients' goals."""

import functools
import os
from collections.abc import Callable

from armdraw_interfaces.msg import DrawStatus

from armdraw_bringup.nodes.overseer import Overseer
from armdraw_bringup.processes import Processes
from armdraw_core import names
from armdraw_core.supervisor import HALTING, Role
from armdraw_ros import qos
from armdraw_ros.intruders import find_intruder

say = functools.partial(print, flush=True)


class Keeper(Overseer):
    """Says when the nodes are up, and stops them if one is lost or a second arm appears."""

    def __init__(
        self, processes: Processes, simulated: bool, namespace: str, cancel: Callable[[], object]
    ) -> None:
        super().__init__("armdraw_up", processes, say, namespace, cancel)
        self._simulated = simulated
        self._drawing = self._ended = False
        self._alarm = self.alarm_raiser()
        self.create_subscription(DrawStatus, names.DRAW_STATUS, self._hear_status, qos.LATCHED)
        self.start(self._run())

    def can_exit(self) -> bool:
        return self._ended

    def depends_on(self, node: str) -> bool:
        """Depend only on our own nodes. With --arm-only, other graphs attach and leave again."""
        return node in self._processes.running

    def _hear_status(self, status: DrawStatus) -> None:
        self._drawing = status.phase != DrawStatus.IDLE

    def _must_end(self) -> bool:
        if self._simulated and not self.cause:
            self.cause = find_intruder(self) or ""
        return self.stopping or bool(self.cause)

    async def _run(self) -> None:
        await self.until(
            lambda: self._must_end() or self._processes.running.keys() <= self.supervisor.present
        )
        if not self._must_end():
            serving = not self.supervisor.gone(Role.SERVER)
            goals = f"Send goals to {self.resolve_topic_name(names.DRAW)}. " * serving
            say(f"Ready on ROS_DOMAIN_ID={os.environ['ROS_DOMAIN_ID']}. {goals}Ctrl-C stops it.")
        await self.until(self._must_end)
        # Raise the alarm and wait, before we signal the nodes. Otherwise they would record the run
        # as cancelled, not aborted.
        if self.cause:
            self._alarm(self.cause)
            await self.until(self._no_drawing, HALTING)
        self.stopping = True
        self._processes.ask_to_stop()
        await self.until(self._no_drawing)
        await self.arm_at_rest()
        self._ended = True

    def _no_drawing(self) -> bool:
        return not self._drawing or self.supervisor.gone(Role.SERVER)
