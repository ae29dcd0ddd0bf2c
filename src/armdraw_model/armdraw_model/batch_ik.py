"""Numerical inverse kinematics of many poses at once, within the joint limits.

Levenberg-Marquardt starts from the nearest entries of a table of poses, so it needs few steps.
Samples run along the last axis, where NumPy is fastest.
"""

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.chain import Chain, chunks, cross

TOLERANCE = 1e-10
"""Of the whole error, in which half the arm's reach counts as a radian."""

_TABLE = 4096  # poses
_ROUNDS = ((1, 7), (4, 12), (12, 25), (48, 40), (192, 60))  # starts for each pose, and steps
_FREE = 160  # searches that take little longer than one, so few poses get more starts each
_FEW = 64  # systems, which LAPACK solves sooner than NumPy can eliminate
_DAMPING = 0.02  # λ² over the squared error
_PATIENCE = 4  # steps in which a search must shrink its error to a share of:
_PROGRESS = 0.8
_AXIS_WEIGHTS = {3: (0.0, 0.0, 0.0), 5: (0.0, 0.0, 0.5), 6: (0.35, 0.35, 0.35)}  # in a distance
_TURN = 2 * np.pi


def one_turn(lower: Array, upper: Array) -> tuple[Array, Array]:
    """Return the ends of at most one turn within the limits, as near to ±π as they allow."""
    low = np.maximum(lower, np.minimum(-np.pi, upper - _TURN))
    return low, np.minimum(upper, low + _TURN)


def spread(lower: Array, upper: Array, count: int, inset: float = 0.0) -> Array:
    """Return seeded joints (count, dof), which keep a share ``inset`` of a range from its ends."""
    low, high = one_turn(lower, upper)
    shares = np.random.default_rng(0).uniform(inset, 1 - inset, (count, len(low)))
    return low + shares * (high - low)


class Solver:
    """Solves for a chain's tip. ``rows`` is 6 for its pose, 5 without its spin, 3 for its place."""

    def __init__(self, chain: Chain, lower: Array, upper: Array) -> None:
        self._chain, self._scale = chain, 2 / chain.reach
        self._low, self._high = (end[:, None] for end in one_turn(lower, upper))
        self._middle = (self._low + self._high) / 2
        self._ends = self._high - self._low < _TURN - 1e-9
        self._table = spread(lower, upper, _TABLE)
        self._known: dict[int, np.ndarray] = {}

    def solve(self, poses: Array, rows: int = 6, near: Array | None = None) -> Array:
        """Return joints (n, dof) for poses (n, 4, 4), NaN where none are found.

        With ``near``, the search starts from those joints.
        """
        _require_rigid(poses)
        q = np.full((len(poses), self._chain.dof), np.nan)
        beyond = np.linalg.norm(poses[:, :3, 3] - self._chain.origins[0, :3, 3], axis=1)
        left = np.flatnonzero(beyond + 0 * poses.sum(axis=(1, 2)) <= self._chain.reach + 1e-9)
        if near is not None:
            q[left] = self._descend(poses[left], np.tile(near, (len(left), 1)), rows, 40)
        tried = 0
        for count, steps in _ROUNDS:
            if not (left := left[np.isnan(q[left, 0])]).size:
                break
            count = max(count, min(_FREE // len(left), 8 * count, _ROUNDS[-1][0]))
            for part in chunks(len(left), 4096 // count):
                some = left[part]
                starts = self.starts(poses[some], rows, tried + count)[:, tried:]
                found = self._descend(poses[some], starts, rows, steps)
                q[some] = found[np.arange(len(some)), np.isnan(found[..., 0]).argmin(axis=1)]
            tried += count
        return q

    def search(self, pose: Array, rows: int, count: int) -> Array:
        """Return the solutions (k, dof) that ``count`` starts lead to. Many are the same."""
        _require_rigid(pose[None])
        starts = np.concatenate([self.starts(pose[None], rows, count // 2)[0], self._table])
        q = self._descend(np.broadcast_to(pose, (count, 4, 4)), starts[:count], rows, 100)
        return q[~np.isnan(q[:, 0])]

    def starts(self, poses: Array, rows: int, count: int) -> Array:
        """Return the table's joints (n, count, dof) whose poses are nearest, the nearest first."""
        if rows not in self._known:
            known = self._features(self._chain.pose(self._table), rows)
            self._known[rows] = np.column_stack([-2 * known, (known * known).sum(axis=1)]).T.copy()
        features = np.ones((len(poses), 13), dtype=np.float32)
        features[:, :12] = self._features(poses, rows)
        distances = features @ self._known[rows]  # Squared, and less a constant for each pose.
        if count <= 12:  # That many passes take less time than a partition.
            each, nearest = np.arange(len(poses)), np.empty((len(poses), count), dtype=np.intp)
            for column in nearest.T:
                column[:] = distances.argmin(axis=1)
                distances[each, column] = np.inf
            return self._table[nearest]
        nearest = np.argpartition(distances, count, axis=1)[:, :count]
        order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1)
        return self._table[np.take_along_axis(nearest, order, axis=1)]

    def _features(self, poses: Array, rows: int) -> np.ndarray:
        weights = np.append(_AXIS_WEIGHTS[rows], self._scale)
        return (poses[:, :3] * weights).reshape(-1, 12).astype(np.float32)

    def _descend(self, poses: Array, starts: Array, rows: int, steps: int) -> Array:
        """Take starts (n, dof) or (n, k, dof) to poses (n, 4, 4); NaN where they do not get there.

        Once one of a pose's k starts is there, the others stop.
        """
        q = np.ascontiguousarray(starts.reshape(-1, self._chain.dof).T)
        active = np.arange(q.shape[1])
        owners = active // (starts.shape[1] if starts.ndim == 3 else 1)
        targets = np.ascontiguousarray(poses[:, :3].T)[..., owners]
        found, is_solved = np.full(q.T.shape, np.nan), np.zeros(len(poses), dtype=bool)
        q, stuck = self._within_limits(q)
        before = np.full(len(active), np.inf)
        for step in range(steps + 1):
            frames = self._chain.link_frames(q.T)
            tip = self._chain.tip_frame(frames)
            error = self._error(tip, targets, rows)
            squared = np.einsum("an,an->n", error, error)
            there = squared < TOLERANCE**2
            found[active[there]], is_solved[owners[active[there]]] = q[:, there].T, True
            going = ~is_solved[owners[active]]
            if step % _PATIENCE == 0:
                going &= squared < _PROGRESS**2 * before
                before = squared
            if step == steps or not going.any():
                break
            q, stuck = self._within_limits(q + self._step(frames, tip, error, squared, stuck, rows))
            if not going.all():
                active, before, targets = active[going], before[going], targets[..., going]
                q, stuck = q[:, going], stuck[:, going]
        return found.reshape(starts.shape)

    def _error(self, tip: Array, targets: Array, rows: int) -> Array:
        """Return the move (3, n) or the twist (6, n) to the targets, in the chain's own axes."""
        offset = self._scale * (targets[3] - tip[3])
        if rows == 3:
            return offset
        if rows == 5:
            turn, cosine = cross(tip[2], targets[2]), np.einsum("in,in->n", tip[2], targets[2])
        else:
            turn = cross(tip[:3], targets[:3]).sum(axis=0) / 2
            cosine = (np.einsum("ain,ain->n", tip[:3], targets[:3]) - 1) / 2
        turn[0] += 1e-9 * (cosine < 0)  # Half a turn has no direction, and is no solution.
        sine = np.sqrt(np.einsum("in,in->n", turn, turn)) + 1e-300
        return np.concatenate([offset, turn * (np.arctan2(sine, cosine) / sine)])

    def _step(
        self, frames: Array, tip: Array, error: Array, squared: Array, stuck: Array, rows: int
    ) -> Array:
        """Return Jᵀ (J Jᵀ + λ² I)⁻¹ e, (dof, n), with little use of joints that are ``stuck``."""
        axes = frames[:, 2]
        columns = cross(axes, self._scale * (tip[3] - frames[:, 3]))
        if rows == 5:
            axes = axes - tip[2] * np.einsum("jin,in->jn", axes, tip[2])[:, None]
        if rows > 3:
            columns = np.concatenate([columns, axes], axis=1)
        pushing = stuck * np.einsum("jan,an->jn", columns, error) > 0
        columns *= 1.0 - 0.99 * pushing[:, None]
        size = len(error)
        system = np.empty((size, size + 1, len(squared)))
        np.einsum("jan,jbn->abn", columns, columns, out=system[:, :size])
        np.einsum("aan->an", system[:, :size])[:] += _DAMPING * squared + 1e-13
        system[:, size] = error
        return np.asarray(np.einsum("jan,an->jn", columns, _eliminate(system)))

    def _within_limits(self, q: Array) -> tuple[Array, Array]:
        """Return q (dof, n) within the limits, and -1 or 1 for each joint that met one."""
        q = q - _TURN * np.rint((q - self._middle) / _TURN)
        clipped = np.minimum(np.maximum(q, self._low), self._high)
        return clipped, np.sign(q - clipped) * self._ends


def _eliminate(system: Array) -> Array:
    """Return x (k, n) for positive definite systems [A b], (k, k + 1, n), which it overwrites."""
    size = len(system)
    if system.shape[-1] < _FEW:
        return np.asarray(np.linalg.solve(system[:, :size].T, system[:, size].T[..., None]).T[0])
    for row in range(1, size):
        pivot = system[row - 1]
        system[row:, row:] -= (pivot[row:size] / pivot[row - 1])[:, None] * pivot[row:]
    x = system[:, size]
    for row in reversed(range(size)):
        x[row] /= system[row, row]
        x[:row] -= system[:row, row] * x[row]
    return x


def _require_rigid(poses: Array) -> None:
    rotations = poses[:, :3, :3].T
    x, y, z = rotations
    defects = [cross(x, y) - z, cross(y, z) - x, (x * x).sum(axis=0, keepdims=True) - 1]
    if (np.abs(np.concatenate(defects)) > 1e-6).any():
        raise Refusal(
            "A pose's rotation is not orthonormal to 1e-6 and right-handed. Build it with "
            "se3.make_pose and se3.from_rpy or se3.so3_exp."
        )
