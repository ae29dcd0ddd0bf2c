"""The node of whoever started the graph. It alone can see the other nodes' processes end."""

from collections.abc import Callable

from armdraw_bringup.processes import Processes
from armdraw_core.supervisor import HALTING, Role
from armdraw_ros.node import GraphNode


class Overseer(GraphNode):
    """Tells the graph of a death, and tells the user at once of any node that is lost.

    Args:
        cancel: Once it holds, the node is ``stopping``.

    Attributes:
        cause: Why the graph is not whole, or empty.
        lost: The nodes that have died or hung. Those that hang will not leave when asked to.
    """

    def __init__(
        self,
        name: str,
        processes: Processes,
        say: Callable[[str], None],
        namespace: str,
        cancel: Callable[[], object],
    ) -> None:
        super().__init__(name, Role.CLIENT, namespace)
        self._processes, self._say, self._cancel = processes, say, cancel
        self.cause = ""
        self.lost: set[str] = set()

    def tick(self) -> None:
        self.stopping |= bool(self._cancel())
        # Once we are stopping, so are the others, and a process that ends is no fault.
        if not (self.lost or self.stopping) and (death := self._processes.death()):
            self.supervisor.report_death(*death)
        self.lost.update(filter(self.depends_on, self.supervisor.lost))
        if self.lost and not self.cause and self.supervisor.cause:
            self.cause = self.supervisor.cause
            self._say(f"{self.cause.partition('. ')[0].rstrip('.')}. Stopping.")

    def depends_on(self, node: str) -> bool:
        """Tell whether the loss of a node ends our graph."""
        return True

    async def arm_at_rest(self) -> None:
        """Wait until the guards have stopped the arm, so that no node they need exits first."""
        await self.until(lambda: not self.supervisor.arm_moves, HALTING)
