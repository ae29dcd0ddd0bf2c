"""Sees one /draw goal through to its result, for the host's client and for the studio."""

from collections.abc import Callable

from armdraw_interfaces.action import Draw
from rclpy.action import ActionClient

from armdraw_core import names
from armdraw_core.supervisor import LAST_REPLY, Role
from armdraw_ros.node import GraphNode
from armdraw_trajectories.conversions import order_to_goal
from armdraw_trajectories.order import Order

ACCEPTING = 60.0
"""How long the server may take to appear, and then to accept the goal, s."""

NO_SERVER = "The drawing server is gone, or does not answer."


class DrawCaller:
    """A node's client of /draw."""

    def __init__(self, node: GraphNode) -> None:
        self._node = node
        self._client = ActionClient(node, Draw, names.DRAW)

    async def call(
        self,
        order: Order,
        hear: Callable[[Draw.Feedback], object],
        give_up: Callable[[], object],
        cancel: Callable[[], object] = bool,
    ) -> Draw.Result | None:
        """Return the result, or None if the server never gave one.

        Args:
            give_up: Ends the wait for a server that has not taken the goal.
            cancel: Cancels the goal that it has taken.
        """
        node = self._node

        def server_gone() -> bool:
            return node.supervisor.gone(Role.SERVER)

        def ready() -> bool:
            return self._client.server_is_ready() and not server_gone()

        if not await node.until(lambda: ready() or give_up(), ACCEPTING) or give_up():
            return None
        answer = self._client.send_goal_async(
            order_to_goal(order), lambda news: hear(news.feedback)
        )
        await node.until(lambda: answer.done() or give_up(), ACCEPTING)
        if not await node.until(answer.done, 3.0):
            return None
        reply = answer.result().get_result_async()
        await node.until(lambda: reply.done() or server_gone() or cancel())
        if not (reply.done() or server_gone()):
            answer.result().cancel_goal_async()
            await node.until(lambda: reply.done() or server_gone())
        return reply.result().result if await node.until(reply.done, LAST_REPLY) else None
