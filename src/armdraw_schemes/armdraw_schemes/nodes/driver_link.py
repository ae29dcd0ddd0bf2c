"""The driver's controllers, by their actions and topics."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, String
from std_srvs.srv import Trigger
from ur_msgs.srv import GetRobotSoftwareVersion, SetSpeedSliderFraction

from armdraw_controllers.following import CANCELLED, Code, GoalEnd
from armdraw_core import names
from armdraw_core.target import Target
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.identity import is_mock, is_real
from armdraw_ros import qos
from armdraw_ros.conversions import floats, seconds, to_time
from armdraw_ros.intruders import UNNAMED, find_intruder, state_publishers
from armdraw_ros.lockstep import WINDOW, LockstepReader
from armdraw_ros.node import GraphNode
from armdraw_schemes.commanding.commander import CONNECTING
from armdraw_schemes.driver.driver_port import ANSWERING, TrajectoryGoal
from armdraw_schemes.nodes.conversions import from_quaternion, trajectory_goal
from armdraw_schemes.nodes.manager_link import ManagerLink
from armdraw_schemes.parameters import SchemeParameters

FORWARD = names.FORWARD_POSITION_CONTROLLER

GUARDING_WINDOW = 0.02
"""How far a fast simulation may run ahead of a scheme that reads a force sensor, s."""


class DriverLink(ManagerLink):
    """A ``DriverPort``."""

    def __init__(self, node: GraphNode, parameters: SchemeParameters, arm: Arm) -> None:
        self._actions: dict[str, ActionClient] = {}
        super().__init__(node, arm.joint_names, parameters.trajectory_controller)
        self._target = parameters.target
        self._cycle, self._stamp = 1 / arm.rate_hz, 0.0
        self._lockstep = LockstepReader(node, GUARDING_WINDOW if parameters.wrench else WINDOW)
        self._positions = node.create_publisher(
            Float64MultiArray, names.commands_topic(FORWARD), qos.NEWEST
        )
        self._command = Float64MultiArray()
        self._engage = node.create_client(Trigger, names.ENGAGE_TORQUE)
        self._version = node.create_client(GetRobotSoftwareVersion, names.SOFTWARE_VERSION)
        self._slider = node.create_client(SetSpeedSliderFraction, names.SET_SPEED_SLIDER)
        self._set_parameters = node.create_client(SetParameters, names.SET_MANAGER_PARAMETERS)
        self.law_status = ""
        node.create_subscription(String, names.TORQUE_LAW_STATUS, self._hear_law, qos.LATCHED)

    def _connect(self, follower: str) -> None:
        super()._connect(follower)
        action = names.trajectory_action(follower)
        self._actions[follower] = ActionClient(self._node, FollowJointTrajectory, action)

    def _hear_law(self, status: String) -> None:
        self.law_status = status.data

    async def define(self, name: str, plugin: str, parameters: Mapping[str, Any]) -> bool:
        # The parameters go as arguments, since the driver's computer may not have our files.
        arguments = [
            word
            for key, value in parameters.items()
            for word in ("-p", f"{key}:={json.dumps(value)}")
        ]
        given = {f"{name}.type": plugin, f"{name}.node_options_args": arguments}
        messages = [Parameter(key, value=value).to_parameter_msg() for key, value in given.items()]
        request = SetParameters.Request(parameters=messages)
        response = await self._node.call(self._set_parameters, request, ANSWERING)
        return bool(response and all(result.successful for result in response.results))

    def dealt_with(self, state: JointState) -> None:
        """Let a fast simulation run on past a joint state."""
        self._stamp = seconds(state.header.stamp)
        self._lockstep.reached(self._stamp)

    def find_other_arm(self, description: str) -> str:
        if self._target is Target.MOCK:
            simulated = is_mock(description)
        elif self._target is Target.VIRTUAL:
            simulated = not is_real(description)
        else:
            simulated = state_publishers(self._node) == {names.PLANT}
        other = (
            f"The arm in this ROS domain is not the {self._target} one, and may be real. "
            "Set ROS_DOMAIN_ID to another number, or use --target robot."
        )
        return find_intruder(self._node) or ("" if simulated else other)

    def identified(self) -> bool:
        return UNNAMED not in state_publishers(self._node)

    async def software_version(self) -> tuple[int, int] | None:
        if not self._version.service_is_ready():
            return None
        request = GetRobotSoftwareVersion.Request()
        return version_in(await self._node.call(self._version, request, 1.0))

    async def tcp_axes(self) -> Array | None:
        # The pose comes in every cycle, and one is enough.
        node, poses = self._node, list[PoseStamped]()
        subscription = node.create_subscription(
            PoseStamped, names.TCP_POSE, poses.append, qos.UNRELIABLE
        )
        try:
            if not await node.until(lambda: poses, ANSWERING):
                return None
        finally:
            node.destroy_subscription(subscription)
        turn = poses[-1].pose.orientation
        return from_quaternion(np.array([turn.x, turn.y, turn.z, turn.w]))

    def listens(self, controller: str) -> bool:
        if controller == FORWARD:
            return bool(self._positions.get_subscription_count())
        return bool(self._actions[controller].server_is_ready())

    def send_goal(self, controller: str, goal: TrajectoryGoal) -> None:
        message = trajectory_goal(
            goal.joints, self._joint_names, goal.path_tolerances, goal.goal_tolerance, goal.lead
        )
        for tolerance in message.goal_tolerance:
            tolerance.velocity = goal.goal_speed
        message.trajectory.header.stamp = to_time(goal.stamp)
        answer = self._actions[controller].send_goal_async(
            message, lambda update: _pass_on(update.feedback, goal, self._joint_names)
        )
        self._node.start(self._see_through(answer, goal))

    async def _see_through(self, answer: Any, goal: TrajectoryGoal) -> None:
        await self._node.until(answer.done)
        goal.accepted = answer.result().accepted
        if not goal.accepted:
            return
        if goal.withdrawn:  # The arm was halted before the controller accepted this goal.
            answer.result().cancel_goal_async()
        ended = answer.result().get_result_async()
        ended.add_done_callback(lambda _: setattr(goal, "outcome", _outcome(ended.result())))

    async def set_slider(self, fraction: float) -> bool:
        request = SetSpeedSliderFraction.Request(speed_slider_fraction=fraction)
        answer = await self._node.call(self._slider, request, ANSWERING)
        return bool(answer and answer.success)

    def send_positions(self, q: Array) -> None:
        self._command.data = floats(q)
        self._positions.publish(self._command)

    async def engage_torque(self) -> tuple[bool, str]:
        answer = await self._node.call(self._engage, Trigger.Request(), 1.0)
        return (answer.success, answer.message) if answer else (False, "")

    async def hold_simulation(self) -> bool:
        lockstep = self._lockstep
        lockstep.held = lockstep.fast
        # Wait until the plant has run as far as it may, so that we know its time exactly.
        if lockstep.fast:
            limit = lockstep.limit - 1.5 * self._cycle
            await self._node.until(lambda: self._stamp > limit, CONNECTING)
        return bool(lockstep.fast)

    def resume_simulation(self) -> None:
        self._lockstep.held = False
        self._lockstep.reached(self._stamp)


def version_in(answer: GetRobotSoftwareVersion.Response | None) -> tuple[int, int] | None:
    """Read the major and minor version of the robot's software. Mock hardware has none."""
    return (answer.major, answer.minor) if answer and answer.major else None


def _pass_on(feedback: Any, goal: TrajectoryGoal, joint_names: Sequence[str]) -> None:
    desired = dict(zip(feedback.joint_names, feedback.desired.positions, strict=False))
    if desired.keys() >= set(joint_names):
        stamp, into_goal = map(seconds, (feedback.header.stamp, feedback.desired.time_from_start))
        goal.on_feedback(stamp, into_goal, np.array([desired[name] for name in joint_names]))


def _outcome(ended: Any) -> GoalEnd:
    if ended.status == GoalStatus.STATUS_CANCELED:
        return CANCELLED
    if ended.status == GoalStatus.STATUS_SUCCEEDED:
        return GoalEnd(Code.SUCCESSFUL)
    if not (ended.result.error_code or ended.result.error_string):
        return GoalEnd(Code.INVALID_GOAL, aborted=True)  # The robot itself gave the goal up.
    failures = {code.value: code for code in Code if code}
    code = failures.get(ended.result.error_code, Code.INVALID_GOAL)
    return GoalEnd(code, ended.result.error_string)
