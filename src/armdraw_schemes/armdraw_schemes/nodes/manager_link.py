"""The controller manager, by its services."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from action_msgs.srv import CancelGoal
from controller_manager_msgs import srv
from controller_manager_msgs.msg import ControllerState
from rclpy.client import Client
from std_msgs.msg import Float64MultiArray

from armdraw_core import names
from armdraw_ros import qos
from armdraw_ros.controller_steps import STEPS
from armdraw_ros.conversions import to_duration
from armdraw_ros.node import GraphNode
from armdraw_schemes.driver.driver_port import ANSWERING, Listed

JOINT_COMMANDS = ("position", "velocity", "effort")


def _commanded(interfaces: Iterable[str], arm: Sequence[str]) -> dict[str, set[str]]:
    """Map each joint to what is commanded of it. A chained controller's name is left out."""
    commands = defaultdict(set)
    for target, _, kind in (interface.rpartition("/") for interface in interfaces):
        if kind in JOINT_COMMANDS:
            commands[next((j for j in arm if f"/{target}".endswith(f"/{j}")), target)].add(kind)
    return commands


def _listed(controller: ControllerState, arm: Sequence[str], of_ur: bool) -> Listed:
    # One that was deactivated for an error still lists the interfaces that it had claimed.
    claims = controller.claimed_interfaces if controller.state == "active" else []
    claimed = _commanded(claims, arm).keys()
    is_follower = controller.type.endswith("JointTrajectoryController")
    follows = _commanded(controller.required_command_interfaces if is_follower else (), arm)
    fits = bool(follows) and (follows.keys() == set(arm) or not arm)
    return Listed(
        controller.state,
        bool(claimed & set(arm) if arm else claimed) or names.PASSTHROUGH_INTERFACE in claims,
        any(name.startswith("speed_scaling") for name in controller.required_state_interfaces),
        follows=() if fits else tuple(follows),
        fits=fits,
        carries={"effort"} in follows.values() and not of_ur,  # A UR carries its own weight.
    )


def listed_in(
    response: srv.ListControllers.Response | None, arm: Sequence[str]
) -> dict[str, Listed] | None:
    """Read the manager's list, for the ``arm``'s joints, or any if none is named.

    None stands for no answer.
    """
    if response is None:
        return None
    of_ur = any(each.type.startswith("ur_controllers/") for each in response.controller)
    return {each.name: _listed(each, arm, of_ur) for each in response.controller}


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
    """A ``ManagerPort``. It leaves alone any controller that commands none of the ``joints``.

    Args:
        trajectory: The trajectory controller, if the user has named it.
    """

    def __init__(self, node: GraphNode, joints: Sequence[str], trajectory: str = "") -> None:
        self._node, self._joint_names = node, joints
        drivers = (*names.TRAJECTORY_CONTROLLERS, names.PASSTHROUGH_CONTROLLER)
        ours = (names.TORQUE_CONTROLLER, names.TORQUE_TRAJECTORY_CONTROLLER)
        self._cancels: dict[str, Client] = {}
        self._foreign: set[str] = set()
        for name in {*drivers, *ours, trajectory} - {""}:
            self._connect(name)
        self._list = node.create_client(srv.ListControllers, names.LIST_CONTROLLERS)
        self._switch = node.create_client(srv.SwitchController, names.SWITCH_CONTROLLER)
        self._steps = {
            step: node.create_client(kind, names.controller_service(step))
            for step, kind in STEPS.items()
        }
        effort = names.commands_topic(names.FORWARD_EFFORT_CONTROLLER)
        self._efforts = node.create_publisher(Float64MultiArray, effort, qos.NEWEST)

    def _connect(self, follower: str) -> None:
        cancel = f"{names.trajectory_action(follower)}/_action/cancel_goal"
        self._cancels[follower] = self._node.create_client(CancelGoal, cancel)

    @property
    def reachable(self) -> bool:
        return bool(self._list.service_is_ready() and self._switch.service_is_ready())

    async def controllers(self) -> dict[str, Listed] | None:
        request = srv.ListControllers.Request()
        listed = listed_in(await self._node.call(self._list, request, ANSWERING), self._joint_names)
        if listed is not None:
            self._foreign = {name for name, each in listed.items() if each.follows}
            for name in [name for name in listed.keys() - self._cancels if listed[name].fits]:
                self._connect(name)
        return listed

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
        for name, client in self._cancels.items():
            if name not in self._foreign and client.service_is_ready():
                client.call_async(CancelGoal.Request())

    def send_zero_torque(self) -> None:
        self._efforts.publish(Float64MultiArray(data=[0.0] * 6))
