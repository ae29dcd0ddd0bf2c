"""The IK scheme's commander: the checked joint plan goes to a trajectory controller, in parts."""

import dataclasses
import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.following import Code, GoalEnd
from armdraw_core import names
from armdraw_core.stepper import Stepper, next_tick
from armdraw_model.arrays import Array
from armdraw_schemes.commanding import parts, playlist
from armdraw_schemes.commanding.commander import CONNECTING, Commander
from armdraw_schemes.commanding.splice_clock import SpliceClock
from armdraw_schemes.driver.driver_port import TrajectoryGoal
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.guard import MOVED
from armdraw_schemes.planning.joint_plan import JointPlan
from armdraw_schemes.planning.lead import blend

START_LEAD = 0.3
"""The motion starts this long after the first goal arrives, s."""

STOP_LEAD = 0.2
"""Braking starts this long after it is asked for, so that its goal arrives in time, s."""

TRANSIT = 0.15
"""The least time that a goal is allowed for its way to the controller, s."""

SLIDER_STEP, BLENDING = 0.05, 0.3
"""Once the speed scaling has changed by this much, a plan's lead follows in this long, s."""

PLAIN = names.TRAJECTORY_CONTROLLERS[1]
IGNORES_SLIDER = (
    f"{PLAIN} ignores the speed slider, so the arm would fall behind its commands. Set the "
    f"slider to 100%, or use {names.TRAJECTORY_CONTROLLERS[0]}."
)


class TrajectorySender(Commander):
    """Sends the plan in parts, each stamped so that it takes over smoothly from the one before.

    Attributes:
        part, reserve: How much of the plan a goal holds, and what is left of it when the next one
            is sent, s.
    """

    part, reserve = parts.PART, parts.RESERVE

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        super().__init__(robot, stepper)
        self._splice: SpliceClock | None = None
        self._goal: TrajectoryGoal | None = None
        self._braking = False
        self._transit = 0.0
        self._earliest_start = math.inf  # Of the first goal's motion, s on the robot's clock.
        # The speed scaling that the commands are led for, and from when on the plan's clock, s.
        self._led_for, self._led_from = 1.0, -math.inf

    @property
    def follower(self) -> str:
        """The controller that gets the goals."""
        return self.robot.controllers.trajectory

    def controllers(self) -> Sequence[str]:
        return [self.follower]

    async def take_control(self) -> None:
        name = self.follower
        if name == PLAIN:
            await self.robot.controllers.configure([name])
        self._require_scaling(Refusal)
        if not await self.robot.controllers.take(self.controllers()):
            raise Refusal(self._why_not_activated())
        if not await self._stepper.until(lambda: self.robot.port.listens(name), CONNECTING):
            raise Refusal(f"{name} offers no trajectory action. Check --trajectory-controller.")

    def _why_not_activated(self) -> str:
        return f"{self.follower} could not be activated. Run `armdraw doctor --target robot`."

    async def follow(self, plan: JointPlan) -> None:
        self._braking, self._earliest_start = False, math.inf
        held = await self.robot.port.hold_simulation()
        self._led_for, self._led_from = self.robot.scaling, -math.inf
        self.plan = plan.at_pace(self._led_for)
        self._splice = SpliceClock(float(self.plan.commands.times[0]) - START_LEAD)
        self._splice.advance(self.robot.stamp, 0.0, self.robot.scaling)
        self.clock = self._splice.time
        goal, renew_at = await self._send(held)
        while await self._needs_replacing(goal, renew_at):
            led, scaling = None, self.robot.scaling
            if self._must_lead_anew:
                led = await self._stepper.in_thread(partial(plan.at_pace, scaling))
            held = await self.robot.port.hold_simulation()
            at = self.clock + max(STOP_LEAD, 2 * self._transit) * self.robot.scaling
            if self._must_brake:
                self.plan = self.plan.stopped(self.robot.cell, at)
            elif led and (end := at + BLENDING * scaling) < led.commands.duration - 0.01:
                commands = blend(self.plan.commands, led.commands, at, end)
                self.plan = dataclasses.replace(led, commands=commands)
                self._led_for, self._led_from = scaling, end
            goal, renew_at = await self._send(held)
        assert goal.outcome is not None
        await self._check_outcome(goal.outcome, last=renew_at == math.inf)
        self._splice.time = self.clock = max(self.clock, self.plan.commands.duration)

    def brake(self) -> None:
        self._braking = True

    def on_state(self, elapsed: float) -> float:
        if self._splice:
            self._require_scaling(RunFailure)
            self._splice.advance(self.robot.stamp, elapsed, self.robot.scaling)
            if not self._splice.running and self.robot.stamp > self._earliest_start:
                self._find_arm(self._splice)
            self.clock = self._splice.time
        # This scheme computes nothing per cycle, so report the planning time divided by the number
        # of cycles.
        return self.planning_time / (self.plan.path.duration * self.robot.cell.arm.rate_hz)

    def _find_arm(self, splice: SpliceClock) -> None:
        """On a busy computer the arm can start before we hear the controller's answer."""
        joints, q = self.plan.joints, np.array(self.robot.q)
        if np.abs(q - joints.values[0]).max() > MOVED:
            splice.time = playlist.locate(joints, max(splice.time, joints.times[0]), q)[0]

    def halt(self) -> None:
        self._splice = None
        if self._goal and not self._goal.outcome:
            self._goal.withdrawn = True
            self.robot.port.cancel_goals()
        self.robot.port.resume_simulation()

    @property
    def _must_brake(self) -> bool:
        return self._braking and self.plan.braking_from == math.inf and self.clock > self._led_from

    @property
    def _must_lead_anew(self) -> bool:
        """A slower arm trails by less, so the lead must follow the speed slider."""
        plan, scaling = self.plan, self.robot.scaling
        if self._braking or not plan.leads or abs(scaling - self._led_for) < SLIDER_STEP:
            return False
        begun = max(self._led_from, float(plan.commands.times[0]))
        return scaling > 0 and begun < self.clock < plan.commands.duration - 1.0

    def _require_scaling(self, failure: type[Exception]) -> None:
        # Whether the plain controller follows the slider depends on the driver's release.
        slowed = 0 < self.robot.scaling < 0.99 and self.follower == PLAIN
        if slowed and not self.robot.controllers.listed[PLAIN].reads_slider:
            raise failure(IGNORES_SLIDER)

    async def _needs_replacing(self, goal: TrajectoryGoal, renew_at: float) -> bool:
        """Wait until the running goal ends, or until another must take its place."""
        await self._stepper.until(
            lambda: (
                goal.outcome or self.clock >= renew_at or self._must_brake or self._must_lead_anew
            )
        )
        return goal.outcome is None

    async def _send(self, held: bool) -> tuple[TrajectoryGoal, float]:
        """Send the part that the clock is in. Return it, and when the next one is due, s."""
        assert self._splice is not None
        plan, robot, splice = self.plan, self.robot, self._splice
        part, last = parts.part_from(
            plan.commands, self.clock, self.part, self.reserve, plan.stop_for(robot.cell)
        )
        renew_at = math.inf if last else float(part.times[0]) + self.part - self.reserve
        await next_tick()  # Read the joint states that came meanwhile.
        lead = stamp = 0.0
        if not splice.running:
            # The first goal has no stamp, so it starts on arrival. If it arrived after its stamp,
            # the controller would jump into the middle of it.
            lead, splice.running = START_LEAD, held
            self._earliest_start = robot.stamp + START_LEAD
        else:
            now = self.clock
            if not held and 0 < robot.scaling < 1:
                until = now + max(TRANSIT, 2 * self._transit) * robot.scaling
                part, now = parts.slowed_until(part, now, until, robot.scaling)
            stamp = robot.stamp - (now - float(part.times[0]))
        tolerances = self.bounds.joint_tolerances(plan)
        goal = TrajectoryGoal(part, lead, stamp, tolerances, self.bounds.joint / 5, self._correct)
        sent_at = self._stepper.clock()
        await self._deliver(goal)
        self._transit, splice.running = self._stepper.clock() - sent_at, True
        robot.port.resume_simulation()
        return goal, renew_at

    async def _deliver(self, goal: TrajectoryGoal) -> None:
        self._goal = goal
        self.robot.port.send_goal(self.follower, goal)
        await self._stepper.until(lambda: goal.accepted is not None, CONNECTING)
        if not goal.accepted:
            await self._wait_for_cause()
            raise RunFailure(f"{self.follower} did not accept the motion. Run `armdraw doctor`.")

    def _correct(self, stamp: float, into_goal: float, desired: Array) -> None:
        if self._splice:
            self._splice.correct(self.plan.commands, stamp, into_goal, desired)
            self.clock = self._splice.time

    async def _wait_for_cause(self) -> None:
        """Halt, and wait for news of why the goal ended.

        A robot's stop or an alarm ends a goal too, and that news may arrive after the goal's
        result.
        """
        self.halt()
        await self._stepper.sleep(self.robot.patience)

    async def _check_outcome(self, outcome: GoalEnd, last: bool) -> None:
        if outcome.cancelled or outcome.code == Code.INVALID_GOAL:
            await self._wait_for_cause()
        if outcome.cancelled:
            raise RunFailure(f"Another node cancelled the goal of {self.follower}.")
        if outcome.code != Code.SUCCESSFUL:
            raise RunFailure(
                f"{self.follower} aborted with code {outcome.code.value} ({outcome.code.name}): "
                f"{outcome.text} Check what holds the arm."
            )
        if not last:
            raise RunFailure("The next part of the motion came too late. Close other programs.")
