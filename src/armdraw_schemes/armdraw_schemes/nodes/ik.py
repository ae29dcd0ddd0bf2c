"""The IK scheme: the checked joint plan goes to the robot's trajectory controller."""

import collections
import time
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionClient

from armdraw_model.errors import Refusal, RunFailure
from armdraw_model.spline import Spline
from armdraw_ros import names, qos
from armdraw_ros.conversions import seconds, to_time
from armdraw_ros.node import next_tick, patience, run_node
from armdraw_schemes import parts
from armdraw_schemes.joint_plan import JointPlan
from armdraw_schemes.nodes.conversions import trajectory_goal
from armdraw_schemes.nodes.scheme import SchemeNode

START_LEAD = 0.3
"""The motion starts this long after the first goal arrives, s."""

STOP_LEAD = 0.2
"""Braking starts this long after a cancel, so that its goal arrives in time, s."""

TIMEOUT = 10.0

ERROR_NAMES = {-1: "INVALID_GOAL", -4: "PATH_TOLERANCE_VIOLATED", -5: "GOAL_TOLERANCE_VIOLATED"}


class IkNode(SchemeNode):
    """Sends the plan in parts. Each is stamped so that it takes over where the last one is."""

    def __init__(self) -> None:
        super().__init__("ik_scheme", qos.EVERY)
        # Loading the action's type takes long enough to alarm the watchdog, so it is done now.
        self._action_clients = {
            name: ActionClient(self, FollowJointTrajectory, names.trajectory_action(name))
            for name in names.TRAJECTORY_CONTROLLERS
        }
        self._history: collections.deque[tuple[float, float]] = collections.deque(maxlen=500)
        self._result: Any = None
        self._running = self._in_transit = False
        self._origin: float | None = None  # The first goal's start on the plan's clock, until seen.
        self._latency_per_point = 2e-5

    @property
    def follower(self) -> str:
        """The controller that gets the goals."""
        return self.robot.controllers.trajectory

    def next_part(self, commands: Spline) -> tuple[Spline, float]:
        """Cut the goal that the clock is in. Return it, and when the next one is due, s."""
        part, last = parts.part_from(commands, self.clock)
        return part, np.inf if last else part.duration - parts.RESERVE

    async def take_control(self) -> None:
        await self.robot.controllers.hand_back()
        name = self.follower
        if name not in self._action_clients:
            self._action_clients[name] = ActionClient(
                self, FollowJointTrajectory, names.trajectory_action(name)
            )
        self._client = self._action_clients[name]
        if not await self.wait(self._client.server_is_ready, TIMEOUT):
            raise Refusal(f"{name} offers no trajectory action. Check --trajectory-controller.")

    def on_state(self, elapsed: float) -> float:
        if self._running and not self._in_transit:
            self.clock += elapsed * self.robot.scaling
            self._history.append((self.robot.stamp, self.clock))
        # Nothing is computed in a cycle, so each is charged its share of the planning.
        assert self.plan is not None
        return self.planning_time / (self.plan.path.duration * self.robot.cell.arm.rate_hz)

    def halt(self) -> None:
        self._running = False
        self.robot.lockstep.held = False
        self.robot.controllers.cancel_goals()

    async def follow(self, plan: JointPlan) -> None:
        await self._hold_simulation()
        self.plan = plan = plan.at_pace(self.robot.scaling)
        self.clock = float(plan.commands.times[0]) - START_LEAD
        self._history.clear()
        self._running = True
        while True:
            renew_at = await self._send(plan)
            await self._wait_for_end(renew_at)
            if self._result.done():
                break
            if self.cancelled and self.crawling:
                return self.halt()
            await self._hold_simulation()
            if self.cancelled and plan.braking_from == np.inf:
                at = self.clock + STOP_LEAD * self.robot.scaling
                self.plan = plan = plan.stopped(self.robot.cell, at)
        await self._check_result(self._result.result(), last=renew_at == np.inf)
        self.clock = max(self.clock, plan.commands.duration)

    async def _wait_for_end(self, renew_at: float) -> None:
        """Wait until the running goal ends, or must be replaced."""
        assert self.plan is not None
        braking = self.plan.braking_from < np.inf
        await self.wait(
            lambda: (
                self._result.done()
                or self.clock >= renew_at
                or (self.cancelled and (not braking or self.crawling))
            )
        )

    async def _hold_simulation(self) -> None:
        """Let a fast simulation run up to its limit, so that it is no further than we know."""
        lockstep = self.robot.lockstep
        if lockstep.fast:
            lockstep.held = True
            cycle = 1 / self.robot.cell.arm.rate_hz
            await self.wait(lambda: self.robot.stamp > lockstep.limit - 1.5 * cycle, TIMEOUT)

    async def _send(self, plan: JointPlan) -> float:
        """Send the part that the clock is in, and return when the next one is due, s."""
        part, renew_at = self.next_part(plan.commands)
        arm, tolerances = self.robot.cell.arm, self.bounds.joint_tolerances(plan)
        lead = START_LEAD if self.clock < plan.commands.times[0] else 0.0
        goal = trajectory_goal(part, arm.joint_names, tolerances, self.bounds.joint / 5, lead)
        await next_tick()  # Read the joint states that came meanwhile.
        if lead:  # No stamp: a goal that came later than its stamp would begin with a leap.
            self.clock = self._origin = float(plan.commands.times[0]) - lead
            self._in_transit = not self.robot.lockstep.held
        else:
            self._origin = None
            goal.trajectory.header.stamp = to_time(self._splice_stamp(part))
        sent_at = time.monotonic()
        answer = self._client.send_goal_async(goal, self._correct_clock)
        answer.add_done_callback(lambda _: self._note_answer(answer, sent_at, len(part.times)))
        if not await self.wait(answer.done, TIMEOUT) or not answer.result().accepted:
            raise RunFailure(f"{self.follower} did not accept the motion. Run `armdraw doctor`.")
        self._result = answer.result().get_result_async()
        self.robot.lockstep.held = False
        self.robot.lockstep.reached(self.robot.stamp)
        return renew_at

    def _splice_stamp(self, part: Spline) -> float:
        """Return the stamp, s, with which a part takes over where the running one is."""
        # The controller's clock restarts at the robot's when the goal arrives, but until then
        # the plan advances at the scaled pace.
        latency = 0.0 if self.robot.lockstep.held else self._latency_per_point * len(part.times)
        behind = latency * (1 - self.robot.scaling)
        return self.robot.stamp + behind - (self.clock - float(part.times[0]))

    def _note_answer(self, answer: Any, sent_at: float, points: int) -> None:
        self._in_transit = False
        self._latency_per_point = (time.monotonic() - sent_at) / points
        if not self._running and answer.result().accepted:
            answer.result().cancel_goal_async()  # It was on its way when the arm was halted.

    def _correct_clock(self, message: Any) -> None:
        """Set the clock by where the controller says it is, as scaling is only sampled."""
        feedback, joint_names = message.feedback, self.robot.cell.arm.joint_names
        if self._running and self._origin is not None:
            since = (self.robot.stamp - seconds(feedback.header.stamp)) * self.robot.scaling
            self.clock = self._origin + seconds(feedback.desired.time_from_start) + since
            self._origin, self._in_transit = None, False
            self._history.clear()
        if self.plan is None or not self._history or not self._running:
            return
        desired = dict(zip(feedback.joint_names, feedback.desired.positions, strict=False))
        stamps, clocks = np.array(self._history).T
        stamp = seconds(feedback.header.stamp)
        if stamp < stamps[0] or not desired.keys() >= set(joint_names):
            return
        guess = np.interp(stamp, stamps, clocks) + max(0, stamp - stamps[-1]) * self.robot.scaling
        q = np.array([desired[name] for name in joint_names])
        if np.abs(self.plan.commands.sample(guess)[0] - q).max() > 1e-7:
            self.clock += parts.locate(self.plan.commands, q, guess) - guess
            self._history.clear()

    async def _check_result(self, outcome: Any, last: bool) -> None:
        controller, code = self.follower, outcome.result.error_code
        if outcome.status == GoalStatus.STATUS_CANCELED or code == outcome.result.INVALID_GOAL:
            # A stop or an alarm ends a goal so, and its cause may come after the result.
            self.halt()
            await self.wait(lambda: False, patience(self))
        if outcome.status == GoalStatus.STATUS_CANCELED:
            raise RunFailure(f"Another node cancelled the goal of {controller}.")
        if outcome.status != GoalStatus.STATUS_SUCCEEDED:
            raise RunFailure(
                f"{controller} aborted with code {code} ({ERROR_NAMES.get(code, 'unknown')}): "
                f"{outcome.result.error_string}"
            )
        if not last:
            raise RunFailure("The next part of the motion came too late. Close other programs.")


def main() -> None:
    """Run the node."""
    run_node(IkNode)


if __name__ == "__main__":
    main()
