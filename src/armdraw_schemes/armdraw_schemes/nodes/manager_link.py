"""The controller manager, by its services."""

from collections.abc import Sequence

from action_msgs.srv import CancelGoal
from controller_manager_msgs import srv
from controller_manager_msgs.msg import ControllerState
from std_msgs.msg import Float64MultiArray

from armdraw_core import names
from armdraw_ros import qos
from armdraw_ros.controller_steps import STEPS
from armdraw_ros.conversions import to_duration
from armdraw_ros.node import GraphNode
from armdraw_schemes.driver.driver_port import ANSWERING, Listed

JOINT_COMMANDS = ("/position", "/velocity", "/effort", names.PASSTHROUGH_INTERFACE)


def moves_joints(controller: ControllerState) -> bool:
    """Tell whether a listed controller is active, and commands joints.

    One that was deactivated for an error still lists the interfaces that it had claimed.
    """
    claims = controller.claimed_interfaces if controller.state == "active" else ()
    return any(name.endswith(JOINT_COMMANDS) for name in claims)


def reads_slider(controller: ControllerState) -> bool:
    """Tell whether a configured controller reads the robot's speed scaling."""
    return any(name.startswith("speed_scaling") for name in controller.required_state_interfaces)


def listed_in(response: srv.ListControllers.Response | None) -> dict[str, Listed] | None:
    """Read the manager's list of loaded controllers. None stands for no answer."""
    if response is None:
        return None
    return {
        each.name: Listed(each.state, moves_joints(each), reads_slider(each))
        for each in response.controller
    }


def switch_request(
    on: Sequence[str], off: Sequence[str], strict: bool, timeout: float = 0.0
) -> srv.SwitchController.Request:
    """Word a switch of controllers. A ``timeout``, s, of 0 leaves the manager its default."""
    kind = srv.SwitchController.Request
    return kind(
        activate_controllers=on,
        deactivate_controllers=off,
        strictness=kind.STRICT if strict else kind.BEST_EFFORT,
        timeout=to_duration(timeout),
    )


class ManagerLink:
    """A ``ManagerPort``. ``trajectory`` names the trajectory controller, if not the usual one."""

    def __init__(self, node: GraphNode, trajectory: str = "") -> None:
        self._node = node
        drivers = (*names.TRAJECTORY_CONTROLLERS, names.PASSTHROUGH_CONTROLLER)
        ours = (names.TORQUE_CONTROLLER, names.TORQUE_TRAJECTORY_CONTROLLER)
        self._followers = {*drivers, *ours, trajectory} - {""}
        self._list = node.create_client(srv.ListControllers, names.LIST_CONTROLLERS)
        self._switch = node.create_client(srv.SwitchController, names.SWITCH_CONTROLLER)
        self._steps = {
            step: node.create_client(kind, names.controller_service(step))
            for step, kind in STEPS.items()
        }
        self._cancels = [
            node.create_client(CancelGoal, f"{names.trajectory_action(name)}/_action/cancel_goal")
            for name in self._followers
        ]
        effort = names.commands_topic(names.FORWARD_EFFORT_CONTROLLER)
        self._efforts = node.create_publisher(Float64MultiArray, effort, qos.NEWEST)

    @property
    def reachable(self) -> bool:
        return bool(self._list.service_is_ready() and self._switch.service_is_ready())

    async def controllers(self) -> dict[str, Listed] | None:
        request = srv.ListControllers.Request()
        return listed_in(await self._node.call(self._list, request, ANSWERING))

    async def switch(self, on: Sequence[str], off: Sequence[str], strict: bool) -> bool:
        request = switch_request(on, off, strict, ANSWERING / 2)
        response = await self._node.call(self._switch, request, ANSWERING)
        return bool(response and response.ok)

    async def change(self, step: str, name: str) -> bool:
        response = await self._node.call(
            self._steps[step], STEPS[step].Request(name=name), ANSWERING
        )
        return bool(response and response.ok)

    def cancel_goals(self) -> None:
        for client in self._cancels:
            if client.service_is_ready():
                client.call_async(CancelGoal.Request())

    def send_zero_torque(self) -> None:
        self._efforts.publish(Float64MultiArray(data=[0.0] * 6))
