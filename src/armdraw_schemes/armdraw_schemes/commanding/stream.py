"""A plan as a stream of joint positions, one for each joint state."""

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.commanding.trailing import Trailing, within_doubt
from armdraw_schemes.laws.cartesian_law import CartesianLaw, limit_step
from armdraw_schemes.planning.joint_plan import JointPlan
from armdraw_schemes.touch.feeling import Feeler

FURTHEST_FROM_PLAN = 0.2
"""How far a law may take a joint from the motion that was checked, rad."""

_DAMPING = 1e-3  # a motion that moves the pen by less than this share of itself is a spare one


class Stream:
    """Follows the pen path with a Cartesian law, and the approach and any stop in joint space.

    The law takes over only once ``Trailing`` has seen the arm move. A ``feeler`` sets the
    pen's height over the sheet, and the pace of the plan's clock.

    Attributes:
        plan: May be replaced by one that stops early.
        time: Where on the plan's clock the last command puts the arm, s.
    """

    def __init__(
        self, cell: Cell, law: CartesianLaw, plan: JointPlan, feeler: Feeler | None = None
    ) -> None:
        self.plan, self._cell, self._law, self._feeler = plan, cell, law, feeler
        self._trailing = Trailing(cell.arm.dof)
        self.time = float(plan.commands.times[0])
        self._last = self._sent = plan.joints.values[0]
        self._offset = self._step = np.zeros(cell.arm.dof)
        self._upright = cell.upright_poses(np.zeros(3))
        self._target: Array | None = None

    def command(self, q: Array, elapsed: float, scaling: float, now: float = 0.0) -> Array:
        """Return the next joint positions, rad.

        Args:
            q: The measured joint angles.
            elapsed: The time since the last joint state, s. No more than two cycles of it
                count, so a node that was held up delays the drawing and makes no jump.
            scaling: The robot's speed scaling, 0 to 1.
            now: The robot's time, s.
        """
        cycle = 1 / self._cell.arm.rate_hz
        elapsed = min(max(elapsed, cycle / 2), 2 * cycle)
        if scaling <= 0:
            return self._sent
        plan, period = self.plan, elapsed * scaling
        if self._feeler:
            self._feeler.sense(self.time, q, elapsed, now)
        closed = self._trailing.learned and self.time >= max(0.0, plan.on_pace_from)
        if closed:
            pending = self._trailing.pending(self._step, state_missed=elapsed > 1.5 * cycle)
            if not self._feeler:  # Under force control the arm leaves the plan on purpose.
                pending = within_doubt(pending, self._last - self._offset - q)
            q = q + pending
        else:
            self._trailing.learn(self._last, q)
        before, self.time = self.time, self.time + period
        if self._feeler:
            self.time = self._feeler.advance(before, period)
            if not closed and before >= 0:  # Its offset needs the law, if only without feedback.
                closed, q = True, self._last
        planned = plan.joints.value_at(self.time)
        if closed and self.time <= min(plan.braking_from, plan.path.duration):
            wanted = self._pose_at(before) if self._target is None else self._target
            self._target = self._pose_at(self.time)
            goal = self._law.command(q, self._last, wanted, self._target, period)
            self._offset = self._moving_the_pen(goal - planned, planned)
        if not np.abs(self._offset).max() < FURTHEST_FROM_PLAN:
            raise RunFailure(
                "The error grew until the joints left the checked plan. Check that nothing holds "
                "the arm, move the paper away from singularities, or use --scheme ik."
            )
        longest = self._cell.arm.max_velocity * elapsed
        self._step = limit_step(planned + self._offset - self._last, longest)
        self._last = self._last + self._step
        led = self._last
        if plan.tuning:  # At a lower speed scaling the arm trails less, so lead it by less.
            pace = scaling * (self._feeler.pace if self._feeler else 1.0)
            led = led + pace * (plan.commands.value_at(self.time) - planned)
        self._sent = self._sent + limit_step(led - self._sent, longest)
        return self._sent

    def _moving_the_pen(self, offset: Array, planned: Array) -> Array:
        """Return the part of an offset from the plan that the pen's task needs.

        The rest would let a redundant arm drift from the motion that was checked.
        """
        if self._cell.arm.closed_form:
            return offset
        rows = self._cell.task_rows
        jacobian = self._cell.arm.chain.scaled(self._cell.pen_jacobian(planned))[rows]
        squared = jacobian.dot(jacobian.T) + _DAMPING**2 * np.eye(len(rows))
        return np.asarray(np.linalg.solve(squared, jacobian.dot(offset)).dot(jacobian))

    def _pose_at(self, time: float) -> Array:
        """Return the path's pose of ``pen_tip`` in ``paper``, with the plan's own spin and tilt."""
        path = self.plan.path
        position = path.position.value_at(time)
        if self._feeler:
            position[2] += self._feeler.offset
        if not self._cell.arm.closed_form:
            pose = self._cell.pen_pose(self.plan.joints.value_at(time))
        elif path.rotation:
            return self._cell.upright_poses(position, path.rotation.value_at(time))
        else:
            pose = self._upright.copy()
        pose[:3, 3] = position
        return pose
