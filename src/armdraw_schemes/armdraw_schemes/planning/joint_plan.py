"""The whole motion of the joints, from the measured pose to the last lift, checked."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_common import progress
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell, Tuning
from armdraw_schemes.planning import check, moves, reach
from armdraw_schemes.planning.approach import nearest_turns, plan_approach
from armdraw_schemes.planning.lead import Correction, lead
from armdraw_schemes.planning.pace import PaceLimits, ink_acceleration

KNOT_SPACING = 0.04
"""The longest time between two points of a joint trajectory, s."""

BEHIND = np.arange(-0.6, 0.1, 0.001)
"""Where on the plan to look for a paused arm, s from the last command, as the servo lags."""

SAME_POSTURE = 0.3
"""Two ways to hold the pen in one pose count as the same if no joint differs by more, rad."""

JOGGED = "The arm was moved while the robot was paused. Resume the drawing anew."


@dataclass(frozen=True)
class JointPlan:
    """A checked motion. Its clock is the pen path's, so the approach takes negative times.

    Attributes:
        path: What the pen is to do.
        joints: How the joints are to move, rad.
        commands: What to command for that: ``joints``, with any ``correction`` and ``tuning``.
        tuning: The lag and delay that the commands make up for.
        correction: What has been learnt to add to the joints.
        braking_from: When the motion leaves the plan's pace to stop early, s.
        braking_time: How long that stop takes, s.
        on_pace_from: When a motion that starts in mid-plan has reached the plan's pace, s.
        starting_time: How long that start takes, s.
        ink_acceleration: The path's greatest acceleration on the paper, m/s², if it is known.
    """

    path: PenPath
    joints: Spline
    commands: Spline
    tuning: Tuning | None = None
    braking_from: float = math.inf
    braking_time: float = moves.BRAKING_TIME
    on_pace_from: float = -math.inf
    starting_time: float = moves.BRAKING_TIME
    ink_acceleration: float | None = None
    correction: Correction | None = None

    def path_time(self, times: ArrayLike) -> Array:
        """Return how far along the pen path the motion is at ``times``, s."""
        times = np.asarray(times)
        if self.braking_from == math.inf and self.on_pace_from == -math.inf:
            return np.minimum(times, self.path.duration)
        braked, _ = moves.braking_clock(times - self.braking_from, self.braking_time)
        to_go, _ = moves.braking_clock(self.on_pace_from - times, self.starting_time)
        on_pace = np.clip(times, self.on_pace_from, self.braking_from)
        return np.minimum(on_pace + braked - to_go, self.path.duration)

    def pen_down(self, times: ArrayLike) -> NDArray[np.bool_]:
        """Tell whether the pen is meant to be drawing at ``times``, s."""
        moving = np.asarray(times) <= self.braking_from + self.braking_time
        return self.path.pen_down(self.path_time(times)) & moving

    def stop_for(self, cell: Cell) -> Callable[[float], tuple[float, float]]:
        """Return what gives a gentle stop's start and duration, s, from its earliest start."""
        return lambda earliest: self.limits(cell).stop(max(earliest, self.on_pace_from))

    def stopped(self, cell: Cell, at: float) -> "JointPlan":
        """Return the plan that keeps to this one until ``at``, s, then slows down and lifts.

        It brakes a little later, or for longer, where the limits of the joints or the ink ask it.
        """
        start, duration = self.stop_for(cell)(at)
        joints = moves.brake(self.joints, at - 2.0, start, duration)
        try:
            if start + duration / 2 > 0 and (lift := moves.rise(cell, joints.values[-1])):
                check.check_joints(cell, lift)
                joints = joints.then(lift)
        except check.Fault:
            pass  # With no room to lift, the pen stays where it stopped.
        return self._with(joints, braking_from=start, braking_time=duration)

    def restarted(self, cell: Cell, q: Array, reached: float, off_plan: float) -> "JointPlan":
        """Return the rest of the plan for an arm that rests at ``q``, near time ``reached``, s.

        Raises:
            RunFailure: A joint is more than ``off_plan``, rad, from the plan.
        """
        times = np.maximum(reached + BEHIND, self.joints.times[0])
        misses = np.abs(self.joints.sample(times)[0] - q).max(axis=1)
        if misses.min() > off_plan:
            raise RunFailure(JOGGED)
        at = float(times[misses <= misses.min() + 1e-6].max())
        duration = self.limits(cell).restart(at)
        joints = moves.speed_up(self.joints, at, duration, q)
        return self._with(joints, on_pace_from=at + duration / 2, starting_time=duration)

    def _with(self, joints: Spline, **changes: Any) -> "JointPlan":
        plan = dataclasses.replace(self, joints=joints, **changes)
        return dataclasses.replace(plan, commands=lead(plan.corrected_joints(), plan.tuning))

    def corrected_by(self, correction: Correction) -> "JointPlan":
        """Return the plan whose commands have a correction. They are not checked here."""
        return self._with(self.joints, correction=correction)

    def corrected_joints(self) -> Spline:
        """Return ``joints`` plus any correction."""
        return (
            self.correction.added_to(self.joints, self._clock) if self.correction else self.joints
        )

    def _clock(self, times: Array) -> tuple[Array, Array]:
        """Return ``path_time`` and its rate."""
        _, braking = moves.braking_clock(times - self.braking_from, self.braking_time)
        _, starting = moves.braking_clock(self.on_pace_from - times, self.starting_time)
        return self.path_time(times), braking * starting

    def limits(self, cell: Cell) -> PaceLimits:
        """Return what a change of this plan's pace must keep to."""
        on_paper = self.ink_acceleration or ink_acceleration(self.path)
        return PaceLimits(self.path, self.joints, cell.arm.max_acceleration, on_paper)

    def at_pace(self, scaling: float) -> "JointPlan":
        """Return the plan for a robot that is slowed to ``scaling``, and so trails by less."""
        if not (self.leads and 0 < scaling < 1):
            return self
        tuning, correction = self.tuning, self.correction
        tuning = tuning and Tuning(scaling * tuning.lag, scaling * tuning.delay)
        correction = correction and dataclasses.replace(correction, scaling=scaling)
        return self._with(self.joints, tuning=tuning, correction=correction)

    @property
    def leads(self) -> bool:
        """Whether the commands differ from the joints, to make up for the servo."""
        return bool(self.tuning or self.correction)


def make_plan(cell: Cell, path: PenPath, start: Array, real: bool = False) -> JointPlan:
    """Plan and check the way from the joint angles ``start`` to a pen path and along it.

    The IK branch nearest to ``start`` that passes every check is taken.

    Raises:
        Refusal: No branch does. It says where, why and what to change.
    """
    refusals: list[Refusal] = []
    closed_form = cell.arm.closed_form
    try:
        check.check_pen_path(cell, path)
        for seed in _seeds(cell, path, start) if closed_form else _postures(cell, start, real):
            try:
                return _plan_on_branch(cell, path, start, seed, real)
            except Refusal as refusal:
                # If every branch fails, report the home branch's refusal, as users expect.
                at_home = cell.arm.branch(seed) == cell.arm.branch(cell.arm.home)
                at_home &= closed_form or seed is cell.arm.home
                refusals.insert(0 if at_home else len(refusals), refusal)
        raise refusals[0]
    except check.Fault as fault:
        if fault.fix == check.MOVE_PAPER:
            fault.fix = reach.advice_on_reach(cell, path)
        raise fault.on(path) from None


def describe_plan(plan: JointPlan, rehearsal: bool = False) -> str:
    """Say what a user should know of a plan before arming it."""
    approach = plan.joints.values[plan.joints.times <= 0]
    turn = np.degrees(np.ptp(approach, axis=0).max())
    does = "rehearses in the air" if rehearsal else "draws"
    how = " with a corrected command" * bool(plan.correction)
    return (
        f"The arm takes {-plan.joints.times[0]:.1f} s to reach the paper, turning no joint more "
        f"than {turn:.0f}°, and then {does}{how} for {plan.path.duration:.1f} s."
    )


def _seeds(cell: Cell, path: PenPath, start: Array) -> list[Array]:
    """List the solutions for the path's first pose, the nearest to ``start`` first."""
    pen = check.pen_poses(cell, path, np.zeros(1))[0]
    solutions = cell.arm.ik(cell.paper_in_base @ pen @ se3.inverse(cell.pen_in_tool))
    seeds = [q + nearest_turns(cell, q[None], start) for q in solutions] or [cell.arm.home]
    return sorted(seeds, key=lambda seed: float(np.abs(seed - start).sum()))


def _postures(cell: Cell, start: Array, real: bool) -> list[Array]:
    """List what an arm from a file may keep near: home, as the path was timed, or ``start``.

    A real arm that was jogged into another posture keeps that if it can, and so moves the least.
    """
    home = cell.arm.home
    if np.array_equal(start, home):
        return [home]
    if np.abs(cell.joints_for(cell.pen_pose(start[None]), home) - start).max() < SAME_POSTURE:
        return [home]
    return [start, home] if real else [home, start]


def _plan_on_branch(cell: Cell, path: PenPath, start: Array, seed: Array, real: bool) -> JointPlan:
    drawing = _solve(cell, path, seed)
    drawing.values[:] += nearest_turns(cell, drawing.values, start)
    check.check_joints(cell, drawing, path)
    approach = plan_approach(cell, start, drawing.values[0], real)
    joints = dataclasses.replace(approach, times=approach.times - approach.duration).then(drawing)
    commands = lead(joints, cell.tuning)
    if cell.tuning:
        check.check_commands(cell, commands)
    return JointPlan(path, joints, commands, cell.tuning, ink_acceleration=ink_acceleration(path))


def _solve(cell: Cell, path: PenPath, seed: Array) -> Spline:
    """Solve for joint angles and rates at the path's knots, and between distant ones."""
    knots = path.position.times
    pieces = np.ceil(np.diff(knots) / KNOT_SPACING - 1e-9).astype(int).clip(min=1)
    indices = np.append(0, np.cumsum(pieces))
    times = np.interp(np.arange(indices[-1] + 1), indices, knots)
    q, rates = np.empty((2, len(times), cell.arm.dof))
    turned = path.rotation is not None
    for first in progress.tracked(range(0, len(times), check.CHUNK), "Solving for the joints"):
        part = slice(first, first + check.CHUNK)
        velocities = path.position.sample(times[part])[1], _angular_velocities(path, times[part])
        q[part], rates[part] = cell.joint_motion(
            check.pen_poses(cell, path, times[part]), seed, *velocities
        )
        check.require(
            np.isfinite(q[part]).all(axis=1),
            times[part],
            check.saying("the pen is out of the arm's reach" + " when turned so" * turned),
            check.MOVE_PAPER,
        )
        if cell.arm.closed_form:  # It counts whole turns from its seed. A posture keeps to one.
            seed = q[part][-1]
    rates[[0, -1]] = 0
    return Spline(times, q, rates)


def _angular_velocities(path: PenPath, times: Array) -> Array | None:
    """Differentiate the pen's rotation: (n, 3) in the paper's axes, rad/s."""
    if path.rotation is None:
        return None
    rotations, rates, _ = path.rotation.sample(times)
    step = 1e-5
    after, before = se3.so3_exp(rotations + step * rates), se3.so3_exp(rotations - step * rates)
    return se3.so3_log(after @ before.swapaxes(-1, -2)) / (2 * step)
