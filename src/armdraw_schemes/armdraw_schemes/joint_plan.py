"""The whole motion of the joints, from the measured pose to the last lift, checked."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_model import progress, se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell, Tuning
from armdraw_model.errors import Refusal
from armdraw_model.pen_path import PenPath
from armdraw_model.spline import Spline
from armdraw_schemes import check, moves, reach
from armdraw_schemes.approach import nearest_turns, plan_approach
from armdraw_schemes.lead import lead

KNOT_SPACING = 0.04
"""The longest time between two points of a joint trajectory, s."""


@dataclass(frozen=True)
class JointPlan:
    """A checked motion. Its clock is the pen path's, so the approach takes negative times.

    Attributes:
        path: What the pen is to do.
        joints: How the joints are to move, rad.
        commands: What to command for that: ``joints``, led by ``tuning`` if there is any.
        tuning: The lag and delay that the commands make up for.
        braking_from: When the motion leaves the plan's pace to stop early, s.
    """

    path: PenPath
    joints: Spline
    commands: Spline
    tuning: Tuning | None = None
    braking_from: float = math.inf

    def path_time(self, times: ArrayLike) -> Array:
        """Return how far along the pen path the motion is at ``times``, s."""
        braked, _ = moves.braking_clock(np.asarray(times) - self.braking_from)
        return np.minimum(np.minimum(times, self.braking_from) + braked, self.path.duration)

    def pen_down(self, times: ArrayLike) -> NDArray[np.bool_]:
        """Tell whether the pen is meant to be drawing at ``times``, s."""
        moving = np.asarray(times) <= self.braking_from + moves.BRAKING_TIME
        return self.path.pen_down(self.path_time(times)) & moving

    def stopped(self, cell: Cell, at: float) -> "JointPlan":
        """Return the plan that keeps to this one until ``at``, s, then slows down and lifts."""
        joints = moves.brake(self.joints, at - 2.0, at)
        try:
            if at > 0 and (lift := moves.rise(cell, joints.values[-1])):
                check.check_joints(cell, lift)
                joints = joints.then(lift)
        except check.Fault:
            pass  # With no room to lift, the pen stays where it stopped.
        return JointPlan(self.path, joints, lead(joints, self.tuning), self.tuning, at)

    def at_pace(self, scaling: float) -> "JointPlan":
        """Return the plan for a robot that is slowed to ``scaling``, and so trails by less."""
        if self.tuning is None or not 0 < scaling < 1:
            return self
        tuning = Tuning(scaling * self.tuning.lag, scaling * self.tuning.delay)
        return dataclasses.replace(self, commands=lead(self.joints, tuning), tuning=tuning)


def pen_poses(cell: Cell, path: PenPath, times: Array) -> Array:
    """Return the poses (n, 4, 4) of ``pen_tip`` in ``paper`` at ``times`` (n,) along a path."""
    rotations = path.rotation.sample(times)[0] if path.rotation else None
    return cell.upright_poses(path.position.sample(times)[0], rotations)


def make_plan(cell: Cell, path: PenPath, start: Array, real: bool = False) -> JointPlan:
    """Plan and check the way from the joint angles ``start`` to a pen path and along it.

    The IK branch nearest to ``start`` that passes every check is taken.

    Raises:
        Refusal: No branch does. It says where, why and what to change.
    """
    refusals: list[Refusal] = []
    try:
        check.check_pen_path(cell, path)
        for seed in _seeds(cell, path, start):
            try:
                return _plan_on_branch(cell, path, start, seed, real)
            except Refusal as refusal:
                # The home branch is the one that the user expects to hear about.
                at_home = cell.arm.branch(seed) == cell.arm.branch(cell.arm.home)
                refusals.insert(0 if at_home else len(refusals), refusal)
        raise refusals[0]
    except check.Fault as fault:
        if fault.fix == check.MOVE_PAPER:
            fault.fix = reach.advice_on_reach(cell, path)
        raise fault.on(path) from None


def _seeds(cell: Cell, path: PenPath, start: Array) -> list[Array]:
    """List the solutions for the path's first pose, the nearest to ``start`` first."""
    pen = pen_poses(cell, path, np.zeros(1))[0]
    solutions = cell.arm.ik(cell.paper_in_base @ pen @ se3.inverse(cell.pen_in_tool))
    seeds = [q + nearest_turns(cell, q[None], start) for q in solutions] or [cell.arm.home]
    return sorted(seeds, key=lambda seed: float(np.abs(seed - start).sum()))


def _plan_on_branch(cell: Cell, path: PenPath, start: Array, seed: Array, real: bool) -> JointPlan:
    drawing = _solve(cell, path, seed)
    drawing.values[:] += nearest_turns(cell, drawing.values, start)
    check.check_joints(cell, drawing, path)
    approach = plan_approach(cell, start, drawing.values[0], real)
    joints = dataclasses.replace(approach, times=approach.times - approach.duration).then(drawing)
    commands = lead(joints, cell.tuning)
    if cell.tuning:
        check.check_commands(cell, commands)
    return JointPlan(path, joints, commands, cell.tuning)


def _solve(cell: Cell, path: PenPath, seed: Array) -> Spline:
    """Solve for joint angles and rates at the path's knots, and between distant ones."""
    knots = path.position.times
    pieces = np.ceil(np.diff(knots) / KNOT_SPACING - 1e-9).astype(int).clip(min=1)
    indices = np.append(0, np.cumsum(pieces))
    times = np.interp(np.arange(indices[-1] + 1), indices, knots)
    q, rates = np.empty((2, len(times), cell.arm.dof))
    for first in progress.tracked(range(0, len(times), check.CHUNK), "Solving for the joints"):
        part = slice(first, first + check.CHUNK)
        q[part] = cell.joints_for(pen_poses(cell, path, times[part]), seed)
        check.require(
            np.isfinite(q[part]).all(axis=1),
            times[part],
            lambda _: "the pen is out of the arm's reach",
            check.MOVE_PAPER,
        )
        velocities = path.position.sample(times[part])[1]
        rates[part] = cell.joint_rates(q[part], velocities, _angular_velocities(path, times[part]))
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
