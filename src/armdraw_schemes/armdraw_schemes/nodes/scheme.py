"""What every scheme's node does: it carries messages to and from a ``Motion``."""

from typing import TypeAlias

from armdraw_interfaces.action import FollowPenPath
from armdraw_interfaces.msg import Heartbeat, Reference
from geometry_msgs.msg import WrenchStamped
from rclpy.action.server import ServerGoalHandle
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from armdraw_common.errors import Refusal
from armdraw_core.reports import Leg, Progress, Status
from armdraw_core.stepper import next_tick
from armdraw_core.supervisor import Doing, Role
from armdraw_ros import names, qos
from armdraw_ros.conversions import (
    in_chain_order,
    pen_path_from_message,
    references_to_message,
    seconds,
)
from armdraw_ros.diagnostics import to_heartbeat
from armdraw_ros.goal_server import GoalServer
from armdraw_ros.node import GraphNode
from armdraw_ros.robot_topics import watch_scaling, watch_stops
from armdraw_schemes.commander import Commander
from armdraw_schemes.motion import Motion
from armdraw_schemes.nodes.driver_link import DriverLink
from armdraw_schemes.parameters import SchemeParameters
from armdraw_schemes.robot_view import RobotView

Result: TypeAlias = FollowPenPath.Result

TELLING = 0.1
"""The time between two heartbeats, and between two messages of a goal's feedback, s."""


class SchemeNode(GraphNode):
    """Serves /follow_pen_path and /arm, once a subclass has given ``serve`` a commander."""

    def __init__(self, name: str, state_qos: QoSProfile) -> None:
        super().__init__(name, Role.SCHEME)
        parameters = self.read_parameters(SchemeParameters)
        self._link = DriverLink(self, parameters)
        self.robot = RobotView(parameters, self._link, self.stepper)
        self._heartbeat = self.create_publisher(Heartbeat, names.HEARTBEAT, qos.NEWEST)
        self.create_subscription(JointState, names.JOINT_STATES, self._hear_state, state_qos)
        self.create_subscription(String, names.ROBOT_DESCRIPTION, self._describe, qos.LATCHED)
        if topic := self.robot.sensor_topic:
            self.create_subscription(WrenchStamped, topic, self._hear_force, qos.EVERY_OF_ANY)
        watch_stops(self, self.robot.status)
        watch_scaling(self, self.robot.status)

    def serve(self, commander: Commander) -> None:
        """Take goals, and move the arm through ``commander``."""
        references = self.create_publisher(Reference, names.REFERENCE, qos.EVERY)
        self._motion = Motion(
            commander,
            self.supervisor,
            self.stepper,
            lambda batch: references.publish(references_to_message(batch)),
        )
        self.on_alarm(self._motion.fail)
        self.create_timer(TELLING, lambda: self._beat(self.supervisor.doing(Role.SCHEME)))
        self.create_service(Trigger, names.ARM, self._arm)
        self._server = GoalServer(self, FollowPenPath, names.FOLLOW_PEN_PATH, self._execute)

    def tick(self) -> None:
        self._motion.stopping = self.stopping
        self._motion.tick()

    def can_exit(self) -> bool:
        return not self._server.open_goals

    def close(self) -> None:
        self._beat(Doing.GONE)

    def _beat(self, doing: Doing) -> None:
        self._heartbeat.publish(to_heartbeat(doing))

    def _describe(self, description: String) -> None:
        try:
            self.robot.describe(description.data)
        except Refusal as refusal:
            self.failure = refusal

    def _hear_state(self, state: JointState) -> None:
        if q := in_chain_order(state, self.robot.cell.arm.joint_names):
            readings = (state.position, state.velocity, state.effort)
            self.robot.hear_state(seconds(state.header.stamp), q, readings)
            self._link.dealt_with(state)

    def _hear_force(self, reading: WrenchStamped) -> None:
        force = reading.wrench.force
        self.robot.hear_force((force.x, force.y, force.z))

    def _arm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._motion.arm()
        response.message = "Armed." if response.success else "No checked plan is waiting."
        return response

    async def _execute(self, goal: ServerGoalHandle) -> Result:
        try:
            leg = Leg(pen_path_from_message(goal.request.path), goal.request.check_only)
        except Refusal as refusal:
            return Result(status=Status.REFUSED.value, message=str(refusal), reached=-1.0)
        self._motion.begin(leg)
        told, told_at = Progress(), -TELLING
        while (result := leg.result) is None:
            leg.cancel_asked = goal.is_cancel_requested
            if leg.progress.phase != told.phase or self.listened - told_at >= TELLING:
                told, told_at = leg.progress, self.listened
                goal.publish_feedback(
                    FollowPenPath.Feedback(**vars(told) | {"phase": told.phase.value})
                )
            await next_tick()
        return Result(**vars(result) | {"status": result.status.value})
