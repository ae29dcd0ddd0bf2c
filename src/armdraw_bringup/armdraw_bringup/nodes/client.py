"""The client of /draw that the command and the launch files use."""

import dataclasses
import time
from collections.abc import Callable
from typing import Any

from armdraw_interfaces.action import Draw
from armdraw_interfaces.msg import DrawStatus
from rclpy.action import ActionClient
from std_msgs.msg import String
from std_srvs.srv import Trigger

from armdraw_bringup.outcome import Arming, Outcome
from armdraw_bringup.roll_call import SLOW_STOP, RollCall, describe_hang
from armdraw_bringup.terminal import Terminal, how_to_call
from armdraw_ros import names, qos
from armdraw_ros.node import GraphNode

Death = Callable[[], tuple[str, str] | None]

ACCEPTING = 60.0
"""How long the server may take to accept the goal, s."""

CANCELLING = 5.0
"""A server that takes longer to acknowledge a cancel hangs, s. It may hold a reply for 4 s."""


class DrawClient(GraphNode):
    """Sends one goal, shows its progress, and passes on the user's answers and keys.

    Attributes:
        outcome: Set once the goal has ended.
    """

    def __init__(
        self, goal: Draw.Goal, terminal: Terminal, arming: Arming, death: Death = lambda: None
    ) -> None:
        super().__init__("draw_client")
        self.outcome: Outcome | None = None
        self._goal, self._terminal, self._arming, self._death = goal, terminal, arming, death
        self._status = DrawStatus()
        self._directory = self._answer = self._died = self._cause = ""
        self._declined = False
        self._draw = ActionClient(self, Draw, names.DRAW)
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self._triggers = {
            name: self.create_client(Trigger, name)
            for name in (names.ARM, names.PAUSE, names.CONTINUE)
        }
        self._roll = RollCall()
        self.create_timer(0.5, self._call_roll)
        self.start(self._run())

    def can_exit(self) -> bool:
        return self.outcome is not None

    def close(self) -> None:
        self._draw.destroy()  # destroy_node leaves it, and with it our place in the ROS domain.

    def tick(self) -> None:
        if not self._died and (death := self._death()):
            self._died, self._cause = death
        if self._died:  # Again and again, as a node may not have discovered us yet.
            self._alarm.publish(String(data=self._cause))
        if self._status.phase == DrawStatus.UNARMED:
            self._seek_arming()
        elif self._terminal.has_keys and set(self._terminal.typed() or "") & set(" p\n"):
            self._call(names.CONTINUE if self._status.phase == DrawStatus.PAUSED else names.PAUSE)

    def _call_roll(self) -> None:
        hang = self._roll.hang(self.get_node_names(), time.monotonic())
        if hang and not self.stopping:
            self._give_up_on(hang)

    def _give_up_on(self, hang: tuple[str, str]) -> None:
        if not self._died:
            self._died, self._cause = hang
            self._terminal.say(f"{self._cause} {SLOW_STOP}")

    async def _run(self) -> None:
        outcome = await self._see_through()
        self.outcome = dataclasses.replace(outcome, interrupted=self.stopping)
        self.stopping = True

    async def _see_through(self) -> Outcome:
        await self.until(lambda: self._draw.server_is_ready() or self._died or self.stopping)
        if self._died or self.stopping:
            return self._without_result()
        answer = self._draw.send_goal_async(self._goal, self._hear)
        await self.until(lambda: answer.done() or self._died or self.stopping, ACCEPTING)
        if not await self.until(answer.done, 3.0):
            return self._without_result()
        reply = answer.result().get_result_async()
        await self.until(lambda: reply.done() or self.stopping or self._declined or self._died)
        if not reply.done() and not self._died:
            cancel = answer.result().cancel_goal_async()
            if not await self.until(
                lambda: cancel.done() or reply.done() or self._died, CANCELLING
            ):
                self._give_up_on(describe_hang("drawing_server"))
        await self.until(
            lambda: (
                reply.done() or self._died == "drawing_server" or not self._draw.server_is_ready()
            )
        )
        if not await self.until(reply.done, 0.5):
            return self._without_result()
        result = reply.result().result
        if self._declined:
            return Outcome("refused", "The robot was not armed, so nothing moved.")
        if self._died and result.status != Draw.Result.DONE:
            return Outcome("aborted", self._cause, result.directory)
        return Outcome(result.status, result.message, result.directory)

    def _without_result(self) -> Outcome:
        if self.stopping and not self._died:
            return Outcome("cancelled", "", self._directory)
        cause = self._cause or "The drawing server is gone, or does not answer."
        return Outcome("aborted", cause, self._directory)

    def _hear(self, update: Any) -> None:
        before, status = self._status, update.feedback.status
        self._status, self._directory = status, update.feedback.directory
        for notice in update.feedback.notices:
            self._terminal.say(f"Note: {notice}")
        self._terminal.show(status.phase, status.progress)
        if (status.phase, status.message) == (before.phase, before.message):
            return
        if status.message:
            self._terminal.say(status.message)
        if status.phase == DrawStatus.PAUSED:
            key = "press space or " if self._terminal.has_keys else ""
            self._terminal.say(f"Paused. To continue, {key}{how_to_call(names.CONTINUE)}")
        if status.phase == DrawStatus.UNARMED and self._arming == "ask":
            self._terminal.say("Stand clear, with the emergency stop in reach. Move the arm? [y/N]")
        if status.phase == DrawStatus.UNARMED and self._arming == "service":
            self._terminal.say(f"Nothing moves until you {how_to_call(names.ARM)}")

    def _seek_arming(self) -> None:
        if self._arming == "ask" and "\n" not in self._answer:
            typed = self._terminal.typed()
            self._answer += "\n" if typed is None else typed
        line, entered, _ = self._answer.lower().partition("\n")
        if self._arming == "yes" or (entered and line.strip() in ("y", "yes")):
            self._call(names.ARM)
        elif entered:
            self._declined = True

    def _call(self, service: str) -> None:
        if self._triggers[service].service_is_ready():
            self._triggers[service].call_async(Trigger.Request())
