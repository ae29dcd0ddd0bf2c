"""An action server for goals that take long, and whose results have a ``status``."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle

from armdraw_ros.node import GraphNode

DELIVERY = 0.15
"""How long a result is given to reach its client before the node may exit, s."""


class GoalServer(ActionServer):
    """Runs ``serve`` for each goal as a task of the node. Any goal may be cancelled.

    Attributes:
        open_goals: How many goals have no result yet.
    """

    def __init__(
        self,
        node: GraphNode,
        action: Any,
        name: str,
        serve: Callable[[ServerGoalHandle], Awaitable[Any]],
    ) -> None:
        self._host, self._serve = node, serve
        self.open_goals = 0
        super().__init__(
            node,
            action,
            name,
            _conclude,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=60,
        )

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: Any) -> None:
        self.open_goals += 1
        self._host.start(self._run(goal_handle))

    async def _run(self, goal: ServerGoalHandle) -> None:
        result = await self._serve(goal)
        super().notify_execute(goal, functools.partial(_conclude, result=result))
        await self._host.stepper.sleep(DELIVERY)
        self.open_goals -= 1


def _conclude(goal: ServerGoalHandle, result: Any) -> Any:
    if result.status == result.DONE:
        goal.succeed()
    elif result.status == result.CANCELLED and goal.is_cancel_requested:
        goal.canceled()
    else:
        goal.abort()
    return result
