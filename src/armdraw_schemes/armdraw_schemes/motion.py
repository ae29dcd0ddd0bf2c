"""One motion after another: check the plan, wait to be armed, watch the arm, and stop.

``states.TRANSITIONS`` says which state follows which. Each state has one coroutine here. It ends
by returning an event, or is cancelled when another event comes first.
"""

import dataclasses
import math
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.reports import GO_ON, Leg, MotionResult, Phase, Progress, References, Status
from armdraw_core.robot_status import PAUSED
from armdraw_core.stepper import Stepper, Task
from armdraw_core.supervisor import Activity, Role, Supervisor
from armdraw_model.arrays import Array
from armdraw_model.identity import PLANT_MARK
from armdraw_schemes import rehearsal
from armdraw_schemes.commanding.commander import Commander
from armdraw_schemes.driver.lateness import LATE_DRIVER, SYMPTOMS, Lateness
from armdraw_schemes.driver.readiness import Readiness
from armdraw_schemes.driver.robot_view import STATES_FROZEN
from armdraw_schemes.guard import LONGEST_LAG, MOVED, Stall, find_straying
from armdraw_schemes.planning.backing_off import backing_off
from armdraw_schemes.planning.correcting import with_correction
from armdraw_schemes.planning.joint_plan import JOGGED, JointPlan, describe_plan
from armdraw_schemes.planning.landings import Retimed, careful_speed, with_slow_landings
from armdraw_schemes.reference_log import ReferenceLog
from armdraw_schemes.rehearsal import Rehearsal
from armdraw_schemes.states import COMMANDING, TRANSITIONS, Event, State
from armdraw_schemes.touch.force_guard import ForceGuard
from armdraw_schemes.touch.force_sensor import PenFailure

CRAWL = 0.1
"""Below this speed scaling a cancel halts the arm at once, as a lift would take very long."""

SETTLING = 0.3
"""How long the arm is given to catch up with its last command, s on the robot's clock."""

STOPPING = 0.1
"""How long the arm is given to stop before it backs off, besides its commander's reaction, s."""


@dataclass
class _Run:
    """The state of the current leg, which is one pen path to check or to follow.

    Attributes:
        retimed: The leg's path, with its landings slowed where a sensor could stop them.
        checked: The whole plan, as it was checked.
        description: What the user should know of that plan before arming it.
        rehearsal: Measures the leg, if it is one.
        engaged: Whether the watchdog was told that the arm moves.
        reached: How far the arm has been commanded, s on the checked plan's clock.
    """

    leg: Leg
    retimed: Retimed
    guard: ForceGuard | None = None
    checked: JointPlan | None = None
    description: str = ""
    rehearsal: Rehearsal | None = None
    engaged: bool = False
    moved: bool = False
    reached: float = -1.0
    cancelled: bool = False
    failure: str = ""

    def stands_for(self, leg: Leg, start: Array) -> bool:
        """Tell whether this check was of a leg's very path, from where the arm still stands."""
        same = leg.path is self.leg.path and not (leg.learns or self.leg.learns)
        plan = self.checked
        return bool(same and plan and np.abs(start - plan.joints.values[0]).max() < MOVED / 20)

    @property
    def path_reached(self) -> float:
        """How far the arm has been commanded, s along the leg's own path."""
        slowed = self.retimed.path is not self.leg.path
        return float(self.retimed.asked_time(self.reached)) if slowed else self.reached


class Motion:
    """Checks and runs one ``Leg`` at a time, with a ``commander`` that commands the joints.

    Attributes:
        stopping: Set it to end the current leg gently, and any that follow.
    """

    def __init__(
        self,
        commander: Commander,
        supervisor: Supervisor,
        stepper: Stepper,
        send_references: Callable[[References], None],
    ) -> None:
        self._commander, self._supervisor, self._stepper = commander, supervisor, stepper
        self._robot = robot = commander.robot
        robot.on_state, robot.on_stop = self._on_state, self._on_stop
        self.state, self.stopping = State.IDLE, False
        self._send_references = send_references
        self._log = ReferenceLog(self._tell_references, commander.trace_step, robot.parameters.fast)
        self._lateness = Lateness()
        self._just_checked: _Run | None = None
        self._activity: Task[None] | None = None
        self._following: Task[None] | None = None
        self._activities: dict[State, Callable[[], Coroutine[Any, Any, Event]]] = {
            State.WAITING: self._wait,
            State.CHECKING: self._check,
            State.ENGAGING: self._engage,
            State.MOVING: self._move,
            State.BRAKING: self._brake,
            State.BACKING_OFF: self._back_off,
            State.HELD: self._hold,
            State.SETTLING: self._settle,
            State.RELEASING: self._release,
        }

    def begin(self, leg: Leg) -> None:
        """Take a leg, unless another is running."""
        if self.state is not State.IDLE:
            busy = "The arm is following another path. Wait for it, or cancel it."
            leg.result = MotionResult(Status.REFUSED, busy)
            return
        self._run = _Run(leg, Retimed(leg.path, leg.path.position.times))
        self._readiness = Readiness(self._commander, self._supervisor, self._stepper)
        self._fire(Event.GOAL)

    def arm(self) -> bool:
        """Let a checked plan move a real robot. False if no plan waits for that."""
        return self.state is State.UNARMED and self._fire(Event.ARMED)

    def touch(self) -> bool:
        """Pass on a person's word that the pen touches the paper. False if none was asked for."""
        return self._commander.touch()

    def fail(self, cause: str) -> None:
        """Halt the arm, and end the current leg. Only the first cause is reported."""
        if Event.FAULT in TRANSITIONS[self.state]:
            # Frozen readings first trip the guard, as if something held the arm. Report the real
            # cause.
            self._run.failure = self._run.failure or (
                STATES_FROZEN if self._robot.frozen else cause
            )
            self._fire(Event.FAULT)

    def tick(self) -> None:
        """Check for a fault, a cancel or a pause, and report the progress."""
        if self.state is State.IDLE:
            return
        run, robot = self._run, self._robot
        if cause := self._supervisor.cause or (run.engaged and robot.loss):
            self.fail(cause)
        if (self.stopping or run.leg.cancel_asked) and Event.CANCEL in TRANSITIONS[self.state]:
            run.cancelled = True
            self._fire(Event.CANCEL)
        if robot.scaling < CRAWL:
            self._fire(Event.CRAWLING)
        if robot.status.paused:
            self._fire(Event.PAUSE)
        run.leg.progress = self._progress()

    def _fire(self, event: Event) -> bool:
        """Go to the state that follows on ``event``. False if this state ignores it."""
        following = TRANSITIONS[self.state].get(event)
        if following is None:
            return False
        if self._activity:
            self._activity.cancel()
        if self.state in COMMANDING and following not in COMMANDING:
            self._halt()
        self.state, activity = following, self._activities.get(following)
        self._activity = self._stepper.start(self._carry_out(activity)) if activity else None
        return True

    async def _carry_out(self, activity: Callable[[], Coroutine[Any, Any, Event]]) -> None:
        state = self.state
        try:
            event = await activity()
        except (Refusal, RunFailure) as error:
            return self.fail(str(error))
        if self.state is state:
            self._fire(event)

    async def _wait(self) -> Event:
        leg, robot = self._run.leg, self._robot
        if leg.learns:
            rehearsal.require_learning(robot.parameters)
        await self._readiness.wait(patient=leg.learns or not leg.check_only)
        runs = leg.rehearsal and not leg.check_only
        if runs and not await self._stepper.until(
            lambda: robot.scaling >= rehearsal.FULL_PACE or robot.halted, rehearsal.SPEEDING_UP
        ):
            raise Refusal(rehearsal.SLIDER)
        return Event.FINISHED

    async def _check(self) -> Event:
        run, robot, commander = self._run, self._robot, self._commander
        cell, start, real = robot.cell, np.array(robot.q), robot.parameters.real
        if robot.parameters.untuned:
            cell = dataclasses.replace(cell, tuning=None)

        speed, known = commander.landing_speed, bool(cell.height_map) or robot.parameters.feels
        if (leg := run.leg).learns:
            speed = careful_speed(
                commander.reaction + rehearsal.steady_latency(robot.sensor.latency)
            )

        def plan_and_check() -> JointPlan:
            began = time.thread_time()
            if robot.sensor_topic:
                run.retimed = with_slow_landings(cell, run.leg.path, speed, first_only=known)
            path = rehearsal.raised(run.retimed.path) if leg.rehearsal else run.retimed.path
            plan = commander.checked_plan(cell, path, start, real)
            if leg.correction is not None:
                plan = with_correction(cell, plan, leg.correction)
            commander.planning_time = time.thread_time() - began
            return plan

        earlier, self._just_checked = self._just_checked, None
        if earlier and earlier.checked and not real and earlier.stands_for(leg, start):
            run.retimed, run.checked = earlier.retimed, earlier.checked
        else:
            run.checked = await self._stepper.in_thread(plan_and_check)
        commander.plan = run.checked
        run.description = describe_plan(commander.plan, leg.rehearsal)
        run.rehearsal = Rehearsal(cell, commander.plan) if leg.rehearsal else None
        if run.leg.check_only:
            self._just_checked = run
            return Event.CHECK_ONLY
        return Event.NEEDS_ARMING if real else Event.ARMED

    async def _engage(self) -> Event:
        run, robot, commander = self._run, self._robot, self._commander
        run.engaged = True
        await self._readiness.have_guarded()
        self._require_unmoved()
        await commander.take_control()
        self._require_unmoved()
        if run.moved:
            commander.plan = self._rest_of_plan()
        elif robot.sensor_topic:
            run.guard = ForceGuard(
                robot.cell, robot.sensor, np.array(robot.q), robot.parameters.feels
            )
        return Event.FINISHED

    def _rest_of_plan(self) -> JointPlan:
        """Plan how a paused arm goes on. Fail if it is no longer on its path."""
        run, robot = self._run, self._robot
        assert run.checked is not None
        q = np.array(robot.q)
        return run.checked.restarted(robot.cell, q, run.reached, self._commander.bounds.paused)

    def _require_unmoved(self) -> None:
        run = self._run
        assert run.checked is not None
        if run.moved:
            return
        if np.abs(self._robot.q - run.checked.joints.values[0]).max() > MOVED:
            raise Refusal("The arm moved after its plan was checked. Let go of it, and try again.")

    async def _move(self) -> Event:
        plan = self._commander.plan
        self._commander.clock = float(plan.commands.times[0]) - 1.0
        self._following = self._stepper.start(self._follow(plan))
        return await self._followed()

    async def _follow(self, plan: JointPlan) -> None:
        """Command the arm, through both ``MOVING`` and ``BRAKING``."""
        try:
            await self._commander.follow(plan)
        except (Refusal, RunFailure) as error:
            self.fail(str(error))

    async def _followed(self) -> Event:
        await self._stepper.until(lambda: self._following and self._following.done)
        return Event.FINISHED

    async def _brake(self) -> Event:
        self._commander.brake()
        return await self._followed()

    async def _back_off(self) -> Event:
        robot, commander = self._robot, self._commander
        stopped_at, at_rest = commander.clock, robot.stamp + commander.reaction + STOPPING
        await self._stepper.until(lambda: robot.stamp >= at_rest)
        commander.plan = backing_off(robot.cell, commander.plan, np.array(robot.q), stopped_at)
        return await self._move()

    def _stop_for_pen(self, cause: str) -> None:
        """Stop short, and back off. The force only falls on that way, so it is not judged."""
        if self._robot.frozen or Event.PEN_FAULT not in TRANSITIONS[self.state]:
            return self.fail(cause)
        self._run.failure, self._run.guard = cause, None
        self._commander.stop_short()
        self._halt()
        self._fire(Event.PEN_FAULT)

    def _halt(self) -> None:
        if self._following:
            self._following.cancel()
        self._following = None
        self._commander.halt()
        plan, clock = self._commander.plan, self._commander.clock
        self._log.flush(plan)
        self._run.reached = float(plan.path_time(clock))

    async def _hold(self) -> Event:
        robot, stall = self._robot, Stall()
        await robot.controllers.release()
        if not self._run.moved:
            self._run.engaged, self._run.reached = False, -1.0
            self._supervisor.tell(Activity.IDLE)
            return Event.UNMOVED
        if robot.parameters.feels:
            raise RunFailure(f"{PAUSED} A pen that feels for the paper cannot go on from there.")

        def jogged() -> bool:
            return stall.moved(0.0, robot.stamp, robot.q)

        await self._stepper.until(lambda: jogged() or stall.rests)
        self._rest_of_plan()  # The arm may have been jogged before it was taken to be at rest.
        await self._stepper.until(lambda: jogged() or not robot.status.paused)
        if jogged():
            raise RunFailure(JOGGED)
        return Event.FINISHED

    async def _settle(self) -> Event:
        settled = self._robot.stamp + SETTLING
        await self._stepper.until(lambda: self._robot.stamp >= settled)
        return Event.FINISHED

    async def _release(self) -> Event:
        run, robot = self._run, self._robot
        ended_at, arm_lost = robot.stamp, self._supervisor.has_lost(Role.ARM)
        if (robot.controllers.holding or robot.halted) and not arm_lost:
            try:
                await robot.controllers.release()
                self._blame_late_driver(ended_at)
            except RunFailure as failure:
                run.failure = f"{run.failure} {failure}".strip()
        self._supervisor.tell(Activity.IDLE)
        run.leg.result = self._result()
        return Event.FINISHED

    def _blame_late_driver(self, ended_at: float) -> None:
        """If a stall has ended the robot's program, say so, and let the drawing go on later."""
        run, robot, commander = self._run, self._robot, self._commander
        stopped = run.failure in SYMPTOMS and not robot.status.program_running
        gap = self._lateness.fatal_gap(ended_at, commander.timeout, PLANT_MARK in robot.description)
        if stopped and run.moved and gap:
            run.failure = gap.describe(commander.timeout)
            run.reached = min(run.reached, float(commander.plan.path_time(gap.clock - LONGEST_LAG)))
        if run.failure.startswith(LATE_DRIVER) and robot.parameters.real:
            run.failure += GO_ON

    def _result(self) -> MotionResult:
        run = self._run
        status, message = Status.CANCELLED, ""
        if run.failure:
            status, message = Status.ABORTED if run.moved else Status.REFUSED, run.failure
        elif run.leg.check_only and run.checked:
            status, message = Status.DONE, run.description
        elif run.reached >= run.retimed.path.duration:
            status = Status.DONE
        notices, waited = self._robot.notices, self._readiness.waited
        notices += self._commander.remarks(run.checked) if run.checked else ()
        tips = joints = None
        if run.rehearsal and status is Status.DONE and run.leg.check_only:
            tips, joints = run.rehearsal.planned()
        elif run.rehearsal and status is Status.DONE:
            tips = run.rehearsal.measured()
        reached = run.path_reached
        return MotionResult(status, message, notices, run.moved, reached, waited, tips, joints)

    def _progress(self) -> Progress:
        run = self._run
        phase, message = Phase.PLANNING, ""
        if self.state is State.WAITING:
            message = self._readiness.advice
        elif self.state is State.UNARMED:
            phase, message = Phase.UNARMED, run.description
        elif run.engaged and (run.cancelled or run.failure):
            phase = Phase.STOPPING
        elif self.state is State.HELD:
            phase, message = Phase.STALLED, PAUSED
        elif run.moved or self.state in COMMANDING:
            phase = Phase.DRAWING if run.reached >= 0 else Phase.APPROACHING
        return Progress(phase, message, run.path_reached, self._readiness.waited)

    def _on_stop(self, cause: str) -> None:
        if self.state is not State.WAITING:  # While we wait, the user may still clear the stop.
            self.fail(cause)

    def _tell_references(self, batch: References) -> None:
        if not self._run.leg.rehearsal:
            along = self._run.retimed.asked_time(batch.plan_times)
            self._send_references(batch._replace(plan_times=along))

    def _trace_last_ink(self, elapsed: float) -> None:
        """A robot that plays the plan has drawn on through a stall until its program ended."""
        robot, commander = self._robot, self._commander
        if self._run.moved and self._run.failure in SYMPTOMS:
            compute_time = commander.on_state(elapsed)
            self._log.add(robot.stamp, commander.clock, robot.q, compute_time, lifted=False)
            self._log.flush(commander.plan)

    def _on_state(self, elapsed: float) -> None:
        self._lateness.hear(self._robot.stamp, elapsed, self._robot.q, self._commander.clock)
        if self.state is State.RELEASING and self._commander.trace_step:
            self._trace_last_ink(elapsed)
        if self.state not in COMMANDING or self._following is None:
            return
        run, robot, commander = self._run, self._robot, self._commander
        try:
            if run.guard:
                run.guard.check(robot.stamp, commander.clock, robot.q)
            clock, lifted = commander.clock, commander.lifted
            compute_time = commander.on_state(elapsed)
        except PenFailure as failure:
            return self._stop_for_pen(str(failure))
        except RunFailure as failure:
            return self.fail(str(failure))
        plan = commander.plan
        run.moved = run.moved or bool(clock > plan.commands.times[0])
        if run.rehearsal:
            on_pace = plan.braking_from == math.inf and plan.on_pace_from <= 0
            run.rehearsal.add(commander.clock, robot.scaling * on_pace, robot.q)
        if self._log.add(robot.stamp, commander.clock, robot.q, compute_time, lifted):
            measured = self._log.close_batch(plan)
            run.reached = float(plan.path_time(commander.clock))
            # A pen that backs off may start from beyond the bound on depth.
            bounds = (
                dataclasses.replace(commander.bounds, depth=np.inf)
                if run.failure
                else commander.bounds
            )
            if cause := find_straying(robot.cell, bounds, plan, commander.clock, measured):
                self.fail(cause)
