"""The node of any scheme, named by its first argument. It carries messages for a ``Motion``."""

import sys
from typing import TypeAlias

from armdraw_interfaces.action import FollowPenPath
from armdraw_interfaces.msg import Heartbeat, Reference
from geometry_msgs.msg import WrenchStamped
from rclpy.action.server import ServerGoalHandle
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.reports import Leg, Progress, Status
from armdraw_core.stepper import next_tick
from armdraw_core.supervisor import Activity, Role
from armdraw_ros import qos
from armdraw_ros.conversions import (
    floats,
    in_chain_order,
    pen_path_from_message,
    points_from,
    references_to_message,
    seconds,
)
from armdraw_ros.goal_server import GoalServer
from armdraw_ros.node import GraphNode, run_node
from armdraw_ros.robot_topics import watch_scaling, watch_stops
from armdraw_schemes.factory import make_motion
from armdraw_schemes.laws.catalog import gains_type, law_type, node_name
from armdraw_schemes.nodes.driver_link import DriverLink
from armdraw_schemes.parameters import SchemeParameters

Result: TypeAlias = FollowPenPath.Result

FEEDBACK_PERIOD = 0.1
"""The time between two heartbeats, and between two messages of a goal's feedback, s."""


class SchemeNode(GraphNode):
    """Serves /follow_pen_path and /arm, under the name that its ``scheme`` gives it."""

    def __init__(self, scheme: str) -> None:
        super().__init__(node_name(scheme), Role.SCHEME)
        parameters = self._read(scheme)
        cell = parameters.load_cell()
        self._link = DriverLink(self, parameters, cell.arm)
        references = self.create_publisher(Reference, names.REFERENCE, qos.EVERY)
        self.robot, self._motion = make_motion(
            parameters,
            cell,
            self._link,
            self.supervisor,
            self.stepper,
            lambda batch: references.publish(references_to_message(batch)),
        )
        # Each state moves ik's clock on. A stream answers only the newest, so that a delay never
        # causes a burst of commands.
        state_qos = qos.EVERY if scheme == "ik" else qos.NEWEST
        self._heartbeat = self.create_publisher(Heartbeat, names.HEARTBEAT, qos.NEWEST)
        self.create_subscription(JointState, names.JOINT_STATES, self._hear_state, state_qos)
        self.create_subscription(String, names.ROBOT_DESCRIPTION, self._describe, qos.LATCHED)
        if topic := self.robot.sensor_topic:
            self.create_subscription(WrenchStamped, topic, self._hear_force, qos.FRESH_OF_ANY)
        watch_stops(self, self.robot.status)
        watch_scaling(self, self.robot.status)
        self.on_alarm(self._motion.fail)
        self.create_timer(
            FEEDBACK_PERIOD, lambda: self._beat(self.supervisor.activity(Role.SCHEME))
        )
        self.create_service(Trigger, names.ARM, self._arm)
        if parameters.by_key:
            self.create_service(Trigger, names.TOUCH, self._touch)
        self._server = GoalServer(self, FollowPenPath, names.FOLLOW_PEN_PATH, self._execute)

    def _read(self, scheme: str) -> SchemeParameters:
        """Read the parameters. ``gains`` overrides a gain that is a parameter of its own."""
        parameters = self.read_parameters(SchemeParameters, scheme=scheme)
        single = {
            name: self.setting(name, field.default)
            for name, field in gains_type(law_type(scheme)).model_fields.items()
            if field.annotation in (int, float) and name not in SchemeParameters.model_fields
        }
        return parameters.changed(gains=single | parameters.gains)

    def tick(self) -> None:
        self._motion.stopping = self.stopping
        self._motion.tick()

    def can_exit(self) -> bool:
        return not self._server.open_goals

    def close(self) -> None:
        self._beat(Activity.GONE)

    def _beat(self, activity: Activity) -> None:
        """Tell users' own nodes what the scheme does. Ours read /diagnostics."""
        self._heartbeat.publish(Heartbeat(state=getattr(Heartbeat, activity.name)))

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

    def _touch(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._motion.touch()
        response.message = "Noted." if response.success else "The pen is not coming down."
        return response

    async def _execute(self, goal: ServerGoalHandle) -> Result:
        asked = goal.request
        try:
            path, correction = pen_path_from_message(asked.path), points_from(asked.correction)
            leg = Leg(path, asked.check_only, asked.rehearsal, correction)
        except Refusal as refusal:
            return Result(status=Status.REFUSED.value, message=str(refusal), reached=-1.0)
        self._motion.begin(leg)
        told, told_at = Progress(), -FEEDBACK_PERIOD
        while (result := leg.result) is None:
            leg.cancel_asked = goal.is_cancel_requested
            if leg.progress.phase != told.phase or self.listened - told_at >= FEEDBACK_PERIOD:
                told, told_at = leg.progress, self.listened
                goal.publish_feedback(
                    FollowPenPath.Feedback(**vars(told) | {"phase": told.phase.value})
                )
            await next_tick()
        samples = {"tips": result.tips, "joints": result.joints}
        flat = {name: floats([] if each is None else each) for name, each in samples.items()}
        return Result(**vars(result) | flat | {"status": result.status.value})


def main() -> None:
    """Run the node."""
    named = sys.argv[1:2] not in ([], ["--ros-args"])
    run_node(lambda: SchemeNode(sys.argv[1] if named else "ik"))


if __name__ == "__main__":
    main()
