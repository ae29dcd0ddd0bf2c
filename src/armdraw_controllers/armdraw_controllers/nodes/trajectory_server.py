"""A follower's ``follow_joint_trajectory`` action."""

from collections.abc import Callable
from functools import partial
from typing import Any

from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from armdraw_common.errors import Refusal
from armdraw_controllers.following import (
    CANCELLED,
    FEEDBACK_PERIOD,
    Code,
    Follower,
    Goal,
    GoalEnd,
    JointTolerance,
    Tolerances,
    resolve_tolerances,
)
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_core import names
from armdraw_ros.conversions import floats, seconds, to_duration, to_time


class _DeferredActionServer(ActionServer):
    """Runs a goal's execute callback only when given one, so that no task waits while it runs."""

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: Any) -> None:
        if execute_callback is not None:
            super().notify_execute(goal_handle, execute_callback)


class TrajectoryServer:
    """Offers ``follower`` under a controller's name. ``now`` reads the robot's clock, s.

    The node updates the follower itself, and must spin in one thread.
    """

    def __init__(
        self, node: Node, controller: str, follower: Follower, now: Callable[[], float]
    ) -> None:
        self._follower = follower
        self._now = now
        self._log = node.get_logger().get_child(controller)
        self._vetted: Goal | None = None
        self._handle: ServerGoalHandle | None = None
        self._server = _DeferredActionServer(
            node,
            FollowJointTrajectory,
            names.trajectory_action(controller),
            _conclude,
            goal_callback=self._vet,
            handle_accepted_callback=self._start,
            cancel_callback=self._cancel,
        )
        node.create_timer(FEEDBACK_PERIOD, self._send_feedback)

    def _vet(self, request: FollowJointTrajectory.Goal) -> GoalResponse:
        message = request.trajectory
        waypoints = [
            Waypoint(
                seconds(p.time_from_start), p.positions, p.velocities, p.accelerations, p.effort
            )
            for p in message.points
        ]
        # Free the points, as rclpy keeps a request for many minutes after its goal has ended.
        message.points = []
        try:
            trajectory = JointTrajectory(self._follower.joint_names, message.joint_names, waypoints)
            path, asked = map(_read_tolerances, (request.path_tolerance, request.goal_tolerance))
            tolerances = self._resolve(path, asked, seconds(request.goal_time_tolerance))
            self._vetted = Goal(trajectory, tolerances, seconds(message.header.stamp), asked=asked)
            self._follower.check(self._vetted, self._now())
        except Refusal as refusal:
            self._log.error(f"Goal rejected. {refusal}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _resolve(
        self, path: list[JointTolerance], goal: list[JointTolerance], goal_time: float
    ) -> Tolerances:
        joint_names = self._follower.joint_names
        try:
            return resolve_tolerances(joint_names, path, goal, goal_time)
        except Refusal as refusal:
            self._log.warning(f"{refusal} The default tolerances apply.")
            return resolve_tolerances(joint_names)

    def _start(self, handle: ServerGoalHandle) -> None:
        goal, self._vetted, self._handle = self._vetted, None, handle
        assert goal is not None
        goal.on_end = lambda outcome: self._server.notify_execute(
            handle, partial(_conclude, outcome=outcome)
        )
        handle.execute()
        self._follower.start(goal)

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        if handle is self._handle and self._follower.goal:
            self._follower.hold(CANCELLED)
        return CancelResponse.ACCEPT

    def _send_feedback(self) -> None:
        progress = self._follower.progress
        if progress is None or self._handle is None:
            return
        q_d, v_d, a_d = progress.desired
        feedback = FollowJointTrajectory.Feedback(
            joint_names=list(self._follower.joint_names),
            desired=JointTrajectoryPoint(
                positions=floats(q_d),
                velocities=floats(v_d),
                accelerations=floats(a_d),
                time_from_start=to_duration(progress.elapsed),
            ),
            actual=JointTrajectoryPoint(
                positions=floats(progress.q), velocities=floats(progress.v)
            ),
            error=JointTrajectoryPoint(positions=floats(q_d - progress.q)),
        )
        feedback.header.stamp = to_time(progress.stamp)
        self._handle.publish_feedback(feedback)


def _read_tolerances(messages: Any) -> list[JointTolerance]:
    return [JointTolerance(t.name, t.position, t.velocity, t.acceleration) for t in messages]


def _conclude(handle: ServerGoalHandle, outcome: GoalEnd) -> FollowJointTrajectory.Result:
    if outcome.cancelled:
        handle.canceled()
    elif outcome.code == Code.SUCCESSFUL and not outcome.aborted:
        handle.succeed()
    else:
        handle.abort()
    return FollowJointTrajectory.Result(error_code=int(outcome.code), error_string=outcome.text)
