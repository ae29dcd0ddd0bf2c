"""The controller manager, as the scheme and the watchdog use it."""

from action_msgs.srv import CancelGoal
from controller_manager_msgs.srv import ListControllers, SwitchController

from armdraw_controllers.nodes.torque_names import TORQUE_CONTROLLER
from armdraw_ros import names
from armdraw_ros.conversions import to_duration
from armdraw_ros.node import GraphNode

FORWARD = (names.FORWARD_POSITION_CONTROLLER, names.FORWARD_EFFORT_CONTROLLER)
TIMEOUT = 5.0


class Controllers:
    """Lists and switches controllers. The ``trajectory_controller`` parameter may name one.

    Attributes:
        trajectory: The trajectory controller's name, once ``active`` has found it.
        usable: The controllers that were then loaded and configured.
    """

    def __init__(self, node: GraphNode) -> None:
        self._node = node
        given = node.setting("trajectory_controller", "")
        self._candidates = (given,) if given else names.TRAJECTORY_CONTROLLERS
        self.trajectory = ""
        self.usable: set[str] = set()
        self._list = node.create_client(ListControllers, names.LIST_CONTROLLERS)
        self._switch = node.create_client(SwitchController, names.SWITCH_CONTROLLER)
        self._cancels = [
            node.create_client(CancelGoal, f"{names.trajectory_action(name)}/_action/cancel_goal")
            for name in (*self._candidates, TORQUE_CONTROLLER)
        ]

    @property
    def reachable(self) -> bool:
        """Whether the controller manager's services are there."""
        return bool(self._list.service_is_ready() and self._switch.service_is_ready())

    async def active(self) -> list[str]:
        """List those of the trajectory and forward controllers that are active."""
        response = await self._node.call(self._list, ListControllers.Request(), TIMEOUT)
        states = {each.name: each.state for each in response.controller} if response else {}
        self.usable = {name for name, state in states.items() if state in ("active", "inactive")}
        active = [name for name in (*self._candidates, *FORWARD) if states.get(name) == "active"]
        loaded = [name for name in (*active, self.trajectory, *self._candidates) if name in states]
        self.trajectory = next((name for name in loaded if name in self._candidates), "")
        return active

    async def switch(self, on: list[str], off: list[str], strict: bool) -> bool:
        """Activate some controllers and deactivate others, in one cycle."""
        kind = SwitchController.Request
        request = kind(
            activate_controllers=on,
            deactivate_controllers=off,
            strictness=kind.STRICT if strict else kind.BEST_EFFORT,
            timeout=to_duration(TIMEOUT / 2),
        )
        response = await self._node.call(self._switch, request, TIMEOUT)
        return bool(response and response.ok)

    def cancel_goals(self) -> None:
        """Cancel every trajectory goal, whoever sent it."""
        for client in self._cancels:
            if client.service_is_ready():
                client.call_async(CancelGoal.Request())

    async def hand_back(self) -> None:
        """Let the trajectory controller hold the arm in place of any active forward controller."""
        if forward := [name for name in await self.active() if name in FORWARD]:
            await self.switch([self.trajectory] if self.trajectory else [], forward, strict=False)
