"""The client of /draw that the command and the launch files use."""

import dataclasses
from typing import Any

from armdraw_interfaces.action import Draw
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from armdraw_bringup.dialogue import Dialogue
from armdraw_bringup.nodes.overseer import Death, Overseer
from armdraw_bringup.outcome import Arming, Outcome
from armdraw_bringup.terminal import Terminal
from armdraw_core.supervisor import LAST_REPLY, Role
from armdraw_ros import names
from armdraw_ros.node import spin

ACCEPTING = 60.0
"""How long the server may take to accept the goal, s."""

NO_SERVER = "The drawing server is gone, or does not answer."


class DrawClient(Overseer):
    """Sends one goal, shows its progress, and passes on the user's answers and keys.

    Attributes:
        outcome: Set once the goal has ended.
    """

    def __init__(
        self,
        goal: Draw.Goal,
        terminal: Terminal,
        arming: Arming,
        death: Death = lambda: None,
        namespace: str = "",
    ) -> None:
        super().__init__("draw_client", death, terminal.say, namespace)
        self.outcome: Outcome | None = None
        self._goal, self._terminal, self._directory = goal, terminal, ""
        self._dialogue = Dialogue(terminal, arming, self.stepper.clock, self.get_namespace())
        self._draw = ActionClient(self, Draw, names.DRAW)
        self._triggers = {
            name: self.create_client(Trigger, name)
            for name in (names.ARM, names.PAUSE, names.CONTINUE, names.TOUCH)
        }
        self.start(self._run())

    def draw(self) -> Outcome:
        """Run this node until its drawing has ended. The node cannot be used afterwards."""
        spin(self)
        return self.outcome or Outcome("aborted", "The graph did not stop when asked to.")

    def can_exit(self) -> bool:
        return self.outcome is not None

    def close(self) -> None:
        # destroy_node does not destroy an action client, which would keep this process in the ROS
        # domain.
        self._draw.destroy()

    def tick(self) -> None:
        super().tick()
        if (wish := self._dialogue.wish()) and self._triggers[wish].service_is_ready():
            self._triggers[wish].call_async(Trigger.Request())

    async def _run(self) -> None:
        outcome = await self._see_through()
        interrupted, lost = self.stopping, tuple(sorted(self.lost))
        await self.arm_at_rest()
        self.outcome = dataclasses.replace(outcome, interrupted=interrupted, lost=lost)
        self.stopping = True

    def _server_ready(self) -> bool:
        return self._draw.server_is_ready() and not self.supervisor.gone(Role.SERVER)

    async def _see_through(self) -> Outcome:
        await self.until(lambda: self._server_ready() or self.cause or self.stopping)
        if self.cause or self.stopping:
            return self._without_result()
        answer = self._draw.send_goal_async(self._goal, self._hear)
        await self.until(lambda: answer.done() or self.cause or self.stopping, ACCEPTING)
        if not await self.until(answer.done, 3.0):
            return self._without_result()
        reply = answer.result().get_result_async()

        def over() -> bool:
            return reply.done() or self.supervisor.gone(Role.SERVER)

        await self.until(lambda: over() or self.stopping or self._dialogue.declined)
        if not over():
            answer.result().cancel_goal_async()
            await self.until(over)
        if not await self.until(reply.done, LAST_REPLY):
            return self._without_result()
        result = reply.result().result
        if self._dialogue.declined and not result.directory:
            return Outcome("refused", "The robot was not armed, so nothing moved.")
        if self.cause and result.status not in (Draw.Result.DONE, Draw.Result.FLAWED):
            told = result.message if self.cause in result.message else self.cause
            return Outcome("aborted", told, result.directory)
        return Outcome(result.status, result.message, result.directory)

    def _without_result(self) -> Outcome:
        if self.stopping and not self.cause:
            return Outcome("cancelled", "", self._directory)
        return Outcome("aborted", self.cause or NO_SERVER, self._directory)

    def _hear(self, update: Any) -> None:
        status, self._directory = update.feedback.status, update.feedback.directory
        for notice in update.feedback.notices:
            self._terminal.say(f"Note: {notice}")
        self._dialogue.show(status.phase, status.progress, status.message, status.waited)
