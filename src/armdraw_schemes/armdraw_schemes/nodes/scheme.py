"""What every scheme's node does: check the plan, wait to be armed, watch the arm, and stop."""

import dataclasses
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from armdraw_interfaces.action import FollowPenPath
from armdraw_interfaces.msg import DrawStatus, Heartbeat
from rclpy.action.server import ServerGoalHandle
from rclpy.qos import QoSProfile
from std_msgs.msg import String
from std_srvs.srv import Trigger

from armdraw_model.errors import Refusal, RunFailure
from armdraw_model.pen_path import PenPath
from armdraw_ros import names, qos
from armdraw_ros.conversions import pen_path_from_message
from armdraw_ros.goal_server import GoalServer
from armdraw_ros.node import Abandoned, GraphNode
from armdraw_schemes.guard import MOVED, Bounds, Stall, find_straying
from armdraw_schemes.joint_plan import JointPlan, make_plan
from armdraw_schemes.nodes.reference import ReferenceLog
from armdraw_schemes.nodes.robot_link import RobotLink

Result: TypeAlias = FollowPenPath.Result

CRAWL = 0.1
"""Below this speed scaling a cancel halts the arm at once, as a lift would take very long."""

SETTLING = 0.3
"""How long the arm is given to catch up with its last command, s on the robot's clock."""


class SchemeNode(GraphNode, ABC):
    """Serves /follow_pen_path. A subclass gives the way in which the joints are commanded.

    Attributes:
        plan: The motion under way, if any.
        clock: Where on that plan the arm should have been at the newest joint state, s.
        planning_time: The processor time that the plan took to make and check, s.
    """

    def __init__(self, name: str, state_qos: QoSProfile) -> None:
        super().__init__(name)
        self.robot = RobotLink(self, state_qos, self._on_state, self.abort)
        experiment = self.robot.target == "sim" and self.setting("experiment", False)
        self.bounds = Bounds.of(self.robot.cell, experiment)
        self.plan: JointPlan | None = None
        self.clock, self.planning_time = -math.inf, 0.0
        self._goal: ServerGoalHandle | None = None
        self._phase, self._message, self._failure = DrawStatus.IDLE, "", ""
        self._moved, self._told_at = False, 0.0
        self._resting = False
        self._stall = Stall()
        self._log = ReferenceLog(self)
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self._heartbeat = self.create_publisher(Heartbeat, names.HEARTBEAT, qos.NEWEST)
        self.create_service(Trigger, names.ARM, self._arm)
        self._server = GoalServer(self, FollowPenPath, names.FOLLOW_PEN_PATH, self._execute)

    @abstractmethod
    async def take_control(self) -> None:
        """Get the controller that the scheme commands, or raise ``Refusal``."""

    @abstractmethod
    async def follow(self, plan: JointPlan) -> None:
        """Move until the plan's end, or brake and lift once ``cancelled``, or raise on failure."""

    @abstractmethod
    def on_state(self, elapsed: float) -> float:
        """Move ``clock`` on to a new joint state. Return the time spent on the arm's command, s."""

    @abstractmethod
    def halt(self) -> None:
        """Stop commanding at once."""

    @property
    def cancelled(self) -> bool:
        """Whether the client or a signal has asked for a gentle stop."""
        return self.stopping or bool(self._goal and self._goal.is_cancel_requested)

    @property
    def crawling(self) -> bool:
        """Whether the robot is too slow to need, or to finish, a gentle stop."""
        return self.robot.scaling < CRAWL

    def abort(self, cause: str) -> None:
        """Fail the goal in hand. Nothing moves again until a new one comes."""
        if self._goal and not self._failure:
            self._failure = cause
            if self.plan:
                self.halt()
        elif self._resting:  # A paused drawing must not go on after a stop either.
            self._resting = False
            self._alarm.publish(String(data=cause))

    async def wait(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait as ``until`` does, but raise ``RunFailure`` as soon as the goal has failed."""
        held = await self.until(lambda: self._failure or condition(), timeout)
        if self._failure:
            raise RunFailure(self._failure)
        return held

    def tell(self, phase: str, message: str = "") -> None:
        """Set what the goal's feedback says."""
        self._phase, self._message, self._told_at = phase, message, 0.0

    def tick(self) -> None:
        if self.plan and self.robot.stale:
            self.abort("The robot's joint states stopped coming. Check the driver and its network.")
        if time.monotonic() - self._told_at < 0.1:
            return
        self._told_at = time.monotonic()
        self._beat(Heartbeat.MOVING if self.plan else Heartbeat.IDLE)
        if self._goal:
            self._goal.publish_feedback(self._feedback())

    def can_exit(self) -> bool:
        return not self._server.open_goals

    def close(self) -> None:
        self._beat(Heartbeat.GONE)

    def _beat(self, state: int) -> None:
        self._heartbeat.publish(Heartbeat(state=state))

    def _feedback(self) -> FollowPenPath.Feedback:
        if self.plan is None:
            return FollowPenPath.Feedback(phase=self._phase, message=self._message, reached=-1.0)
        phase, message = DrawStatus.DRAWING if self.clock >= 0 else DrawStatus.APPROACHING, ""
        if self.cancelled:
            phase = DrawStatus.STOPPING
        elif self.robot.scaling <= 0:
            phase = DrawStatus.STALLED
            message = "The robot's speed scaling is zero: it is paused, or its slider is down."
        reached = float(self.plan.path_time(self.clock))
        return FollowPenPath.Feedback(phase=phase, message=message, reached=reached)

    def _arm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._phase == DrawStatus.UNARMED
        response.message = "Armed." if response.success else "No checked plan is waiting."
        if response.success:
            self.tell(DrawStatus.PLANNING)
        return response

    def _on_state(self, elapsed: float) -> None:
        if self.plan is None or self._failure:
            return
        try:
            clock, compute_time = self.clock, self.on_state(elapsed)
        except RunFailure as failure:
            return self.abort(str(failure))
        self._moved |= bool(clock > self.plan.commands.times[0])
        if self._stall.moved(self.robot.scaling, self.robot.stamp, self.robot.q):
            self.abort("The arm was moved while the robot was paused. Resume the drawing anew.")
        if self._log.add(self.robot.stamp, self.clock, self.robot.q, compute_time):
            measured = self._log.publish(self.plan)
            if cause := find_straying(
                self.robot.cell, self.bounds, self.plan, self.clock, measured
            ):
                self.abort(cause)

    async def _execute(self, goal: ServerGoalHandle) -> Result:
        if self._goal:
            busy = "The arm is following another path. Wait for it, or cancel it."
            return Result(status=Result.REFUSED, message=busy)
        self._goal, self._failure, self._moved, self._resting = goal, "", False, False
        self.tell(DrawStatus.PLANNING)
        result = Result(status=Result.DONE, reached=-1.0)
        try:
            await self._serve(pen_path_from_message(goal.request.path), result)
        except Abandoned:
            result.status = Result.CANCELLED
        except (Refusal, RunFailure) as error:
            result.status = Result.ABORTED if self._moved else Result.REFUSED
            result.message = str(error)
        finally:
            await self._let_go(result)
        return result

    async def _serve(self, path: PenPath, result: Result) -> None:
        assert self._goal is not None
        await self.robot.wait_until_ready(lambda: self.cancelled, self.tell)
        if self.cancelled:
            result.status = Result.CANCELLED
            return
        if self._goal.request.check_only:
            self._failure = ""  # A stop that was cleared while we waited is over.
        result.notices = self.robot.notices
        plan = await self._make_plan(path)
        result.message = _describe(plan)
        if self._goal.request.check_only:
            return
        if self.robot.target == "robot":
            self.tell(DrawStatus.UNARMED, result.message)
            await self.wait(lambda: self._phase != DrawStatus.UNARMED or self.cancelled)
        if not self.cancelled:
            await self._move(plan)
        finished = self.plan is not None and self.plan.path_time(self.clock) >= path.duration
        result.status, result.message = Result.DONE if finished else Result.CANCELLED, ""

    async def _make_plan(self, path: PenPath) -> JointPlan:
        cell, start, real = self.robot.cell, np.array(self.robot.q), self.robot.target == "robot"
        if self.setting("untuned", False):
            cell = dataclasses.replace(cell, tuning=None)

        def timed() -> JointPlan:
            began = time.thread_time()
            plan = make_plan(cell, path, start, real)
            self.planning_time = time.thread_time() - began
            return plan

        return await self.in_thread(timed, lambda: self.cancelled)

    async def _move(self, plan: JointPlan) -> None:
        await self.robot.wait_until_ready(lambda: self.cancelled, self.tell)
        await self.wait(lambda: True)
        if self.cancelled:
            return
        if np.abs(self.robot.q - plan.joints.values[0]).max() > MOVED:
            raise Refusal("The arm moved after its plan was checked. Let go of it, and try again.")
        self.plan, self.clock = plan, float(plan.commands.times[0]) - 1.0
        self._stall = Stall()
        self._beat(Heartbeat.MOVING)
        await self.take_control()
        await self.wait(lambda: True)
        if self.cancelled:
            return
        await self.follow(plan)
        settled = self.robot.stamp + SETTLING
        await self.wait(lambda: self.robot.stamp >= settled)

    async def _let_go(self, result: Result) -> None:
        if self.plan:
            self.abort("The scheme failed.")  # Halts, if the motion did not end by itself.
            self._log.publish(self.plan)
            result.reached = float(self.plan.path_time(self.clock))
            await self.robot.controllers.hand_back()
        result.moved = self._moved
        self._resting = self._moved and result.status != Result.ABORTED
        self.plan = self._goal = None
        self.tell(DrawStatus.IDLE)


def _describe(plan: JointPlan) -> str:
    """Say what a user should know of a plan before arming it."""
    approach = plan.joints.values[plan.joints.times <= 0]
    turn = np.degrees(np.ptp(approach, axis=0).max())
    return (
        f"The arm takes {-plan.joints.times[0]:.1f} s to reach the paper, turning no joint more "
        f"than {turn:.0f}°, and then draws for {plan.path.duration:.1f} s."
    )
