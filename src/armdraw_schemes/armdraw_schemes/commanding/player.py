"""The commander of ``--playback robot``: the robot is given the plan's points, and plays them."""

import dataclasses
from functools import partial

import numpy as np

from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.following import GoalEnd
from armdraw_core import names
from armdraw_core.driver_timing import PLAYBACK_OVERLAY, PLAYBACK_RATE, PLAYBACK_TIMEOUT
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_core.stepper import Stepper
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.commanding import playlist
from armdraw_schemes.commanding.queue_guard import LOWERED, QueueGuard
from armdraw_schemes.commanding.trajectory_sender import TrajectorySender
from armdraw_schemes.driver.driver_port import TrajectoryGoal
from armdraw_schemes.driver.lateness import LATE_DRIVER
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.planning.backing_off import backing_off
from armdraw_schemes.planning.joint_plan import JointPlan, make_plan

QUIET = 0.5
"""How long the robot's answers to a cancel may go on, s. They would end a new goal."""

AT_REST = 0.05
"""How fast a joint may still turn at a goal's end, rad/s. The controller's default is 0."""

STUCK = 5.0
"""How long the arm may stay at one place of its plan, s at full speed."""

HARD = 1.2
"""Above this acceleration of the ink, m/s², the points cannot follow corners at the plan's pace."""

SLOWED = (
    "The robot plays the plan from 25 points a second, and must slow all of it to follow corners "
    "at this --accel. --accel 1000 is often quicker."
)


class Player(TrajectorySender):
    """Sends goals to the passthrough controller, one after another.

    That controller gives no feedback, and after Play the driver reports too low a speed scaling for
    a while. So the clock is where on the plan the joints are measured to be.
    """

    timeout = PLAYBACK_TIMEOUT
    reaction = 0.2  # A stop takes 0.03 s, but the arm goes on through a stall.
    trace_step = 0.008
    notices = ("The robot plays the plan itself, so it draws on if this computer stalls.",)

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        super().__init__(robot, stepper)
        self._queue = QueueGuard(robot, stepper)
        self._still_for = 0.0
        self._cancelled = False

    @property
    def follower(self) -> str:
        return names.PASSTHROUGH_CONTROLLER

    def remarks(self, plan: JointPlan) -> tuple[str, ...]:
        hard = (plan.ink_acceleration or 0) > HARD
        return (*self.notices, *[SLOWED] * hard, *[LOWERED] * self._queue.lowered)

    async def prepare(self) -> None:
        description = self.robot.description
        if "script_filename" in description and PLAYBACK_OVERLAY not in description:
            raise Refusal(
                "With a driver that armdraw did not start for it, a robot that plays the plan ends "
                "its program after a stall of five cycles. End that driver and give --robot-ip, or "
                "give --playback computer."
            )

    @classmethod
    def checked_plan(cls, cell: Cell, path: PenPath, start: Array, real: bool) -> JointPlan:
        # The tuning makes up for the lag of streamed positions, which these points do not have.
        return make_plan(dataclasses.replace(cell, tuning=None), path, start, real)

    async def take_control(self) -> None:
        await self._stepper.until(lambda: not self._queue.busy)
        await super().take_control()
        await self._stepper.sleep(QUIET)
        self._cancelled = False

    async def follow(self, plan: JointPlan) -> None:
        self._braking = False
        await self._play(plan)
        if not self._braking:
            return
        # The robot brakes by itself, in a straight line. Then the pen is lifted from there.
        self.halt()
        await self._start_afresh()
        if self.clock > 0:
            self._braking = False
            await self._play(backing_off(self.robot.cell, plan, np.array(self.robot.q), self.clock))

    def halt(self) -> None:
        if self._goal and not self._goal.outcome:
            self._cancelled = True
            self._queue.cancelled()
        super().halt()
        self._goal = None

    def on_state(self, elapsed: float) -> float:
        self._queue.watch(elapsed)
        clock, misses = playlist.locate(self.plan.joints, self.clock, np.array(self.robot.q))
        waits = self._goal is None or clock > self.clock + 1e-4
        self._still_for = 0.0 if waits else self._still_for + elapsed * self.robot.scaling
        self.clock, worst = clock, int(np.abs(misses).argmax())
        if self._goal and abs(misses[worst]) > self.bounds.joint:
            raise RunFailure(
                f"{self.robot.cell.arm.joint_names[worst]} is {abs(misses[worst]):.3f} rad off its "
                "plan. Check what holds the arm."
            )
        if self._still_for > STUCK:
            raise RunFailure("The robot does not play its points. Look at the teach pendant.")
        return self.planning_time / (self.plan.path.duration * PLAYBACK_RATE)

    async def _start_afresh(self) -> None:
        """After a cancel, switch the controller off and on, or it may never start another goal."""
        if self._cancelled:
            await self.robot.controllers.release()
            await self.take_control()

    async def _play(self, plan: JointPlan) -> None:
        """Play a plan to its end, or leave its goal running once ``brake`` has been called."""
        since = float(plan.joints.times[0])
        self.plan, self.clock = plan, since
        await self._start_afresh()
        while since < plan.joints.duration and not self._braking:
            cut = partial(playlist.next_goal, self.robot.cell, plan, since)
            points, since = await self._stepper.in_thread(cut)
            goal = await self._send_points(points)
            await self._stepper.until(lambda: goal.outcome or self._braking)  # noqa: B023
            if goal.outcome:
                await self._require_success(goal.outcome)
                self.clock, self._goal = max(self.clock, since), None

    async def _send_points(self, points: Spline) -> TrajectoryGoal:
        tolerances = self.bounds.joint_tolerances(self.plan)
        goal = TrajectoryGoal(points, playlist.DWELL, 0.0, tolerances, self.bounds.joint / 5)
        goal.goal_speed = AT_REST
        self.clock += 1e-6  # The arm may move from now on, wherever it is found.
        await self._deliver(goal)
        return goal

    async def _require_success(self, outcome: GoalEnd) -> None:
        if outcome.aborted:
            await self._wait_for_cause()
            raise RunFailure(
                f"{LATE_DRIVER} so often that the robot ran out of points. Close other programs."
            )
        await self._check_outcome(outcome, last=True)
