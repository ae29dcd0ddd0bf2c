"""The host's node while it has a drawing of its own."""

import dataclasses
from collections.abc import Callable

from armdraw_interfaces.action import Draw
from std_srvs.srv import Trigger

from armdraw_bringup.dialogue import Dialogue
from armdraw_bringup.nodes.draw_caller import NO_SERVER, DrawCaller
from armdraw_bringup.nodes.overseer import Overseer
from armdraw_bringup.outcome import Arming, RunOutcome
from armdraw_bringup.processes import Processes
from armdraw_bringup.terminal import Terminal
from armdraw_core import names
from armdraw_ros.node import spin
from armdraw_trajectories.order import Order


class DrawClient(Overseer):
    """Sends one goal, shows its progress, and passes on the user's answers and keys.

    Attributes:
        answered: Whether the server gave a result.
    """

    def __init__(
        self,
        order: Order,
        terminal: Terminal,
        arming: Arming,
        processes: Processes,
        namespace: str,
        cancel: Callable[[], object],
    ) -> None:
        super().__init__("draw_client", processes, terminal.say, namespace, cancel)
        self.answered = False
        self._outcome: RunOutcome | None = None
        self._terminal, self._directory = terminal, ""
        self._dialogue = Dialogue(terminal, arming, self.stepper.clock, self.get_namespace())
        self._caller = DrawCaller(self)
        self._triggers = {
            name: self.create_client(Trigger, name)
            for name in (names.ARM, names.PAUSE, names.CONTINUE, names.TOUCH)
        }
        self.start(self._run(order))

    def draw(self) -> RunOutcome:
        """Run this node until its drawing has ended. The node cannot be used afterwards."""
        spin(self)
        return self._outcome or RunOutcome("aborted", "The graph did not stop when asked to.")

    def can_exit(self) -> bool:
        return self._outcome is not None

    def tick(self) -> None:
        super().tick()
        service = self._dialogue.service_to_call()
        if service and self._triggers[service].service_is_ready():
            self._triggers[service].call_async(Trigger.Request())

    async def _run(self, order: Order) -> None:
        result = await self._caller.call(
            order,
            self._hear,
            give_up=lambda: self.cause or self.stopping,
            cancel=lambda: self.stopping or self._dialogue.declined,
        )
        self.answered = result is not None
        outcome = dataclasses.replace(self._outcome_of(result), interrupted=self.stopping)
        await self.arm_at_rest()
        self._outcome, self.stopping = outcome, True

    def _outcome_of(self, result: Draw.Result | None) -> RunOutcome:
        if result is None and self.stopping and not self.cause:
            return RunOutcome("cancelled", "", self._directory)
        if result is None:
            return RunOutcome("aborted", self.cause or NO_SERVER, self._directory)
        if self._dialogue.declined and not result.directory:
            return RunOutcome("refused", "The robot was not armed, so nothing moved.")
        outcome = RunOutcome(result.status, result.message, result.directory)
        if self.cause and not outcome.complete:
            told = result.message if self.cause in result.message else self.cause
            return RunOutcome("aborted", told, result.directory)
        return outcome

    def _hear(self, feedback: Draw.Feedback) -> None:
        status, self._directory = feedback.status, feedback.directory
        for notice in feedback.notices:
            self._terminal.say(f"Note: {notice}")
        self._dialogue.show(status.phase, status.progress, status.message, status.waited)
