"""The joints for a pen's pose on any arm, where the pen's spin is free and its tilt may give.

Of all joints that put the tip in its place, these are the ones that minimise

    ½ |q - rest|²  +  a wall near each joint limit  +  ½ tilt² / give.

That depends on the pose alone, not on the way there. So joints never drift, a closed line closes
in joint space too, and all poses of a path are solved at once. Newton's method solves the
conditions for that minimum, and their derivative gives the joints' exact rates.

A chain with six freedoms can hold the spin too. Its last joint then turns as far as that needs.

Inside, samples run along the last axis. Targets are (4, 3, n): the x, y and z axes and the origin.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.batch_ik import spread
from armdraw_model.chain import Chain, chunks, cross

# The give: the pen's tilt, rad, for a pull of 1 rad on the joints.
_UPRIGHT, _WRISTLESS, _LEANING = 1e-7, 1e-3, 0.05
_STIFF = 0.1  # a singular value that no pose exceeds is a freedom that the chain lacks
_WALL = 0.25  # rad from a limit, or half of a short range: where the wall begins
_STIFFNESS = 200.0  # of the wall, beside that of 1 toward the rest
_ROUNDED = 0.2  # of its distance: over how much the wall sets in
_CONVERGED = 1e-8  # rad
_LONGEST_STEP = 0.3  # rad
_STEPS = 12
_STRIDE = 0.08  # of the reach: how far a target moves at once on its way from the rest's pose
_GRAIN = 0.025  # of the reach: targets this near each other share that way
_SPIN_STRIDE = 0.25  # rad
_Z = (0.0, 0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Posture:
    """How a chain whose tip is a pen's chooses among its solutions.

    Attributes:
        lower: The joints' limits, (dof,), rad.
        upper: The same.
        leans: The pen tilts to spare the joints. Otherwise it tilts only as far as it must.
        planar: The chain has only the x and y of its targets to reach.
        holds_spin: The pen takes its targets' whole orientation.
    """

    chain: Chain
    lower: Array
    upper: Array
    leans: bool
    planar: bool
    holds_spin: bool = False

    @property
    def rows(self) -> int:
        """The number of conditions: the tip's place, the pen's two tilts, and its spin."""
        return 2 if self.planar else 5 + self.holds_spin

    @cached_property
    def for_whole_poses(self) -> "Posture":
        """The posture that holds the pen's spin and tilt exactly, if the chain can. Else this."""
        whole = replace(self, leans=False, holds_spin=True)
        return whole if whole.freedoms == 6 else self

    def follow(self, poses: Array, rest: Array, twists: Array | None = None) -> tuple[Array, Array]:
        """Return joints and their rates, each (n, dof), for poses (n, 4, 4); NaN out of reach.

        ``twists`` (n, 6) are the targets' linear and angular velocities, in the chain's own axes.
        The pose that ``rest`` (dof,) gives has exactly those joints.
        """
        twists = np.zeros((len(poses), 6)) if twists is None else twists
        q, rates = np.full((2, len(poses), self.chain.dof), np.nan)
        ways = (poses[:, :3, 3] - self.chain.origins[0, :3, 3])[:, : min(self.rows, 3)]
        near = np.flatnonzero(np.linalg.norm(ways, axis=1) < self.chain.reach)
        if not near.size:
            return q, rates
        if self.holds_spin:
            starts, nearest = self._spun(poses[near], rest), np.arange(len(near))
        else:
            grains = np.hstack([poses[near, :3, 3] / self.chain.reach, poses[near, :3, 2] / 4])
            keys = np.rint(grains / _GRAIN) @ np.sqrt([2, 3, 5, 7, 11, 13])  # One number a row.
            _, first, nearest = np.unique(keys, return_index=True, return_inverse=True)
            starts = self._approach(poses[near[first]], rest)
        for part in chunks(len(near)):
            state, some = starts[nearest[part]], near[part]
            q[some], rates[some] = self.settle(state, poses[some], rest, twists[some])
        return q, rates

    def start(self, q: Array) -> Array:
        """Return the state of a search from joints (n, dof): those, and then the multipliers."""
        return np.pad(q, ((0, 0), (0, self.rows)))

    def settle(
        self, state: Array, poses: Array, rest: Array, twists: Array | None = None
    ) -> tuple[Array, Array]:
        """Take a search's state to poses nearby, in place, and return the joints and their rates.

        ``rest`` is (dof,) or (n, dof).
        """
        dof = self.chain.dof
        q, rates = np.full((2, len(state), dof), np.nan)
        rest = np.broadcast_to(rest, q.shape)
        wall = self._wall(rest)[0]
        active = np.flatnonzero(np.isfinite(state.sum(axis=1) + poses.sum(axis=(1, 2))))
        for steps in range(_STEPS):
            moving = None if twists is None else twists[active]
            now = state[active]
            step, rate, facing = self._newton(
                now, poses[active], rest[active], wall[active], moving
            )
            state[active] = now = now + _shortened(step, dof)
            size = np.abs(step[:, :dof]).max(axis=1)
            there = size < _CONVERGED
            done = there & facing
            q[active[done]], rates[active[done]] = now[done, :dof], rate[done]
            active = active[~there & (size < (_LONGEST_STEP if steps > _STEPS / 2 else np.inf))]
            if not active.size:
                break
        return q, rates

    def relax(self, q: Array, poses: Array, middle: Array) -> Array:
        """Take joints (n, dof) to distant poses, tending to ``middle``; NaN where that fails."""
        dof = self.chain.dof
        for damping in np.geomspace(3e-2, 1e-6, 16):
            rest = q + 0.25 * (middle - q)
            step = self._newton(self.start(q), poses, rest, np.zeros(q.shape), None, damping)[0]
            q = q + _shortened(step, dof, 2 * _LONGEST_STEP)[:, :dof]
        return self.settle(self.start(q), poses, q)[0]

    def margin(self, q: Array) -> Array:
        """Return how far joints (..., dof) are from a singularity of the pen's task, about rad.

        That is the least singular value of what the chain can move. A pen that leans has little to
        fear from a singular tilt.
        """
        squared = self._squared_jacobians(q) + np.diag(self._gives(0.0))
        values = np.linalg.eigvalsh(squared)[..., -self.freedoms]
        if self.freedoms < self.rows:
            values = np.minimum(values, np.linalg.eigvalsh(squared[..., :3, :3])[..., 0])
        return np.sqrt(np.abs(values))

    @cached_property
    def freedoms(self) -> int:
        """How many of the conditions the joints can meet. Five with a rolling hand meet four."""
        squared = self._squared_jacobians(spread(self.lower, self.upper, 16))
        count = (np.linalg.eigvalsh(squared).max(axis=0) > _STIFF**2).sum()
        return max(int(count), min(self.rows, 3))

    def _squared_jacobians(self, q: Array) -> Array:
        jacobians = self.chain.scaled(self.chain.pose_and_jacobian(q)[1])[..., : self.rows, :]
        return jacobians @ jacobians.swapaxes(-1, -2)

    def _approach(self, poses: Array, rest: Array) -> Array:
        """Return the states near poses (n, 4, 4), by the straight way from the rest's own pose."""
        origin, dof = self.chain.pose(rest), self.chain.dof
        ways = poses[:, :3, 3] - origin[:3, 3]
        turn = np.linalg.norm(poses[:, :3, 2] - origin[:3, 2], axis=1).max()
        far = max(np.linalg.norm(ways, axis=1).max() / self.chain.reach, turn / 4)
        strides = int(np.clip(np.ceil(far / _STRIDE), 1, 16))
        state, between = self.start(np.tile(rest, (len(poses), 1))), poses.copy()
        wall = self._wall(rest)[0]
        for share in np.repeat(np.arange(1, strides + 1) / strides, 2):
            between[:, :3, 3] = origin[:3, 3] + share * ways
            state += _shortened(self._newton(state, between, rest, wall, None, 1e-6)[0], dof)
        return state

    def _spun(self, poses: Array, rest: Array) -> Array:
        """Return the states near whole poses (n, 4, 4), by spinning the pen from where it is free.

        The poses are taken as a path, so the spin goes on past half a turn and does not jump.
        """
        dof = self.chain.dof
        state = self.start(replace(self, holds_spin=False).follow(poses, rest)[0])
        known = np.flatnonzero(np.isfinite(state[:, 0]))
        if not known.size:
            return state
        q, targets = state[known, :dof], poses[known]
        x_axes = np.einsum("ni,nij->nj", self.chain.pose(q)[:, :3, 0], targets[:, :3, :3])
        spins = np.unwrap(np.arctan2(x_axes[:, 1], x_axes[:, 0]))
        middle = (spins.min() + spins.max()) / 2
        spins += se3.wrap(middle) - middle
        strides = int(np.abs(spins).max() / _SPIN_STRIDE) + 1
        wall = self._wall(rest)[0]
        for share in np.linspace(1, 0, strides + 1)[1:]:
            between = targets @ se3.make_pose(rotation=se3.so3_exp(np.outer(share * spins, _Z)))
            step = self._newton(state[known], between, rest, wall, None, 1e-6)[0]
            state[known] += _shortened(step, dof, 2 * _SPIN_STRIDE)
        return state

    def _newton(
        self,
        state: Array,
        poses: Array,
        rest: Array,
        wall_at_rest: Array,
        twists: Array | None,
        damping: float = 1e-13,
    ) -> tuple[Array, Array, Array]:
        """Return the step of a state, the joints' rates, and whether the pen faces its target."""
        dof, rows, places = self.chain.dof, self.rows, min(self.rows, 3)
        q, multipliers = state[:, :dof], np.ascontiguousarray(state[:, dof:].T)
        targets = np.ascontiguousarray(poses[:, :3].T)
        frames = self.chain.link_frames(q)
        tip, axes = self.chain.tip_frame(frames), frames[:, 2]
        moves = cross(axes, tip[3] - frames[:, 3])  # of the tip, for each joint
        along = targets[:places]

        # The system is  [[H, Jᵀ], [J, -give]] [step, multipliers] = -[pull, error].
        system = np.zeros((dof + rows, dof + rows, len(q)))
        sides = np.zeros((dof + rows, 1 if twists is None else 2, len(q)))
        system[dof : dof + places, :dof] = np.einsum("ain,jin->ajn", along, moves)
        sides[dof : dof + places, 0] = np.einsum("ain,in->an", along, targets[3] - tip[3])
        bends = cross(moves, np.einsum("ain,an->in", along, multipliers[:places]))
        if twists is not None:
            sides[dof : dof + places, 1] = np.einsum("ain,ni->an", along, twists[:, :3])
        # The pen's z axis is square to the target's x and y, and for the spin its x to that y.
        for row, own, across in ((3, tip[2], targets[:2]), (5, tip[0], targets[1:2])):
            if row >= rows:
                break
            block = slice(dof + row, dof + row + len(across))
            swings = cross(axes, own)  # of that axis, for each joint
            leaning = np.einsum("ain,an->in", across, multipliers[row : row + len(across)])
            system[block, :dof] = np.einsum("ain,jin->ajn", across, swings)
            sides[block, 0] = -np.einsum("ain,in->an", across, own)
            bends += cross(swings, leaning)
            if twists is not None and twists[:, 3:].any():
                turning = twists[:, 3:].T
                sides[:dof, 1] -= np.einsum("jin,in->jn", swings, cross(turning, leaning))
                sides[block, 1] = -np.einsum("ain,in->an", cross(turning, across), own)
        system[:dof, dof:] = system[dof:, :dof].swapaxes(0, 1)
        for joint in range(dof):  # A joint turns the columns of all that come after it.
            curvature = np.einsum("in,jin->jn", axes[joint], bends[joint:])
            system[joint, joint:dof] = system[joint:dof, joint] = curvature
        push, stiffness = self._wall(q)
        diagonal = np.einsum("iin->ni", system)
        weights = np.append(np.ones(dof - 1), 0 if self.holds_spin else 1)
        diagonal[:, :dof] += weights + stiffness
        diagonal[:, dof:] -= self._gives(damping * self.chain.reach**2, damping)
        sides[:dof, 0] = (weights * (rest - q) + wall_at_rest - push).T

        solved = np.asarray(
            np.linalg.solve(*(np.moveaxis(m, 2, 0) for m in (system, sides))), float
        )
        solved[:, dof:, 0] -= state[:, dof:]
        facing = (tip[:3] * targets[:3]).sum(axis=1)[0 if self.holds_spin else 2 :] > 0
        return solved[..., 0], solved[:, :dof, -1], facing.all(axis=0)

    def _gives(self, of_place: float, least: float = 0.0) -> Array:
        give = _LEANING if self.leans else _UPRIGHT if self.freedoms >= 5 else _WRISTLESS
        return np.array([of_place] * 3 + [max(give, least)] * 3)[: self.rows]

    def _wall(self, q: Array) -> tuple[Array, Array]:
        """Return the walls' push on joints (..., dof), and its derivative."""
        distance = np.minimum(_WALL, (self.upper - self.lower) / 2)
        width = _ROUNDED * distance
        depths = np.array([q - self.upper, self.lower - q]) + distance
        fading = np.exp(-np.minimum(np.abs(depths) / width, 50))
        down, up = np.maximum(depths, 0) + width * np.log1p(fading)  # a softplus at each end
        slopes = np.where(depths > 0, 1, fading) / (1 + fading)
        return _STIFFNESS * (down - up), _STIFFNESS * slopes.sum(axis=0)


def _shortened(step: Array, dof: int, longest: float = _LONGEST_STEP) -> Array:
    size = np.abs(step[:, :dof]).max(axis=1, keepdims=True)
    return np.asarray(step * (longest / np.maximum(size, longest)))
