"""Forward kinematics and Jacobians of a serial chain whose joints turn about their own z axes."""

import functools
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arrays import Array

_CHUNK = 2048  # samples: temporaries of this length stay in the processor's cache
_CONVERGED = 1e-11  # m and rad
_LONGEST_STEP = 0.3  # rad
_FEW = 40  # Up to so many poses, fewer NumPy calls save more time than a better layout.
_SMALL = 4000  # The same, in an array's numbers.
_NEWTON_STEPS = 40
_NEXT = np.array([1, 2, 0])
_SIGNS = np.array([1.0, -1.0])[:, None, None]


def chunks(count: int, size: int = _CHUNK) -> Iterator[slice]:
    """Split a batch, so that working memory does not grow with it."""
    return (slice(start, start + size) for start in range(0, count, size))


def cross(a: Array, b: Array) -> Array:
    """Return the cross products of vectors (..., 3, n), whose samples run along the last axis."""
    if max(a.size, b.size) < _SMALL:
        ahead = a * b.take(_NEXT, -2) - a.take(_NEXT, -2) * b
        return ahead.take(_NEXT, -2)
    product = np.empty(np.broadcast(a, b).shape)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.multiply(a[..., j, :], b[..., k, :], out=product[..., i, :])
        product[..., i, :] -= a[..., k, :] * b[..., j, :]
    return product


def solve_rates(jacobians: Array, twists: Array) -> Array:
    """Solve J x = twist for J (n, k, dof); least squares where one is singular or not square."""
    try:
        return np.asarray(np.linalg.solve(jacobians, twists[..., None]), dtype=float)[..., 0]
    except np.linalg.LinAlgError:
        known = np.isfinite(jacobians).all(axis=(1, 2))
        rates = np.full((len(twists), jacobians.shape[2]), np.nan)
        rates[known] = (np.linalg.pinv(jacobians[known]) @ twists[known, :, None])[..., 0]
        return rates


def pose_error(poses: Array, targets: Array) -> Array:
    """Return the position error (m) and the axis-angle error (rad), in the poses' own axes."""
    relative = poses[..., :3, :3].swapaxes(-1, -2)
    offset = relative @ (targets[..., :3, 3:] - poses[..., :3, 3:])
    turn = se3.so3_log(relative @ targets[..., :3, :3])
    return np.concatenate([offset[..., 0], turn], axis=-1)


class Chain:
    """The pose  origins[0] Rz(q[0]) origins[1] Rz(q[1]) ... tip,  and its body Jacobian."""

    def __init__(self, origins: Array, tip: Array) -> None:
        self.origins, self.tip, self.dof = origins, tip, len(origins)
        # origin Rz(q) = cos(q) by_cosine + sin(q) by_sine + constant
        quarter_turn = np.zeros((4, 4))
        quarter_turn[1, 0], quarter_turn[0, 1] = 1.0, -1.0
        self._by_cosine = origins @ np.diag([1.0, 1.0, 0.0, 0.0])
        self._by_sine = origins @ quarter_turn
        self._constant = origins - self._by_cosine

    @cached_property
    def reach(self) -> float:
        """The lengths from the first joint to the tip, added up, m. The tip gets no farther."""
        return float(np.linalg.norm([*self.origins[1:, :3, 3], self.tip[:3, 3]], axis=1).sum())

    def scaled(self, jacobians: Array) -> Array:
        """Return Jacobians (..., rows, dof) in which half the reach counts as a radian."""
        return jacobians * np.repeat([2 / self.reach, 1], 3)[: jacobians.shape[-2], None]

    def joint_array(self, q: ArrayLike) -> Array:
        """Return q as floats, shape (..., dof), or refuse it."""
        angles = np.asarray(q, dtype=float)
        if angles.shape[-1:] != (self.dof,):
            raise Refusal(f"This arm takes {self.dof} joint angles, not shape {angles.shape}.")
        return angles

    def link_frames(self, q: Array) -> Array:
        """Return each link's x, y and z axes and origin, shape (dof, 4, 3, n), for q (n, dof).

        Samples run along the last axis, where NumPy is fastest.
        """
        angles = np.ascontiguousarray(q.T)
        cosines, sines = np.cos(angles), np.sin(angles)[:, None, None] * _SIGNS
        frames = np.empty((self.dof, 4, 3, len(q)))
        frames[0] = self.origins[0, :3].T[..., None]
        flat = frames.reshape(self.dof, 4, 3 * len(q))
        for joint, turned in enumerate(frames[:, :2]):
            if joint:
                np.dot(self.origins[joint].T, flat[joint - 1], out=flat[joint])
            swapped = turned[::-1] * sines[joint]
            turned *= cosines[joint]
            turned += swapped
        return frames

    def link_poses(self, q: Array) -> Array:
        """Return each link's pose, (dof, 4, 4), for q (dof,)."""
        frames = self.link_frames(q[None])[..., 0]
        return se3.make_pose(frames[:, 3], frames[:, :3].swapaxes(1, 2))

    def pose(self, q: ArrayLike) -> Array:
        """Return the tip's pose, (..., 4, 4), for q (..., dof)."""
        angles = self.joint_array(q)
        if angles.ndim == 1:
            return self._one(angles)[0]
        rows = angles.reshape(-1, self.dof)
        if len(rows) <= _FEW:
            return functools.reduce(np.matmul, np.moveaxis(self._steps(angles), -3, 0)) @ self.tip
        poses = np.empty((len(rows), 4, 4))
        poses[:, 3] = 0.0, 0.0, 0.0, 1.0
        for part in chunks(len(rows)):
            poses[part, :3] = self.tip_frame(self.link_frames(rows[part])).T
        return poses.reshape(*angles.shape[:-1], 4, 4)

    def pose_and_jacobian(self, q: ArrayLike) -> tuple[Array, Array]:
        """Return the tip's pose (..., 4, 4) and its body Jacobian (..., 6, dof)."""
        angles = self.joint_array(q)
        if angles.ndim == 1:
            return self._one(angles)
        rows = angles.reshape(-1, self.dof)
        poses, jacobians = np.empty((len(rows), 4, 4)), np.empty((len(rows), 6, self.dof))
        poses[:, 3] = 0.0, 0.0, 0.0, 1.0
        for part in chunks(len(rows)):
            frames = self.link_frames(rows[part])
            tip = self.tip_frame(frames)
            axes = frames[:, 2]
            linear = cross(axes, tip[3] - frames[:, 3])
            poses[part, :3] = tip.T
            jacobians[part, :3] = np.einsum("ain,jin->jan", tip[:3], linear).T
            jacobians[part, 3:] = np.einsum("ain,jin->jan", tip[:3], axes).T
        batch = angles.shape[:-1]
        return poses.reshape(*batch, 4, 4), jacobians.reshape(*batch, 6, self.dof)

    def refine(self, targets: Array, guesses: Array) -> Array:
        """Take guesses (n, 6) to targets (n, 4, 4) by Newton's method; NaN where it fails."""
        q = guesses.copy()
        active = np.flatnonzero(np.isfinite(q).all(axis=1))
        for _ in range(_NEWTON_STEPS):
            poses, jacobians = self.pose_and_jacobian(q[active])
            errors = pose_error(poses, targets[active])
            unsolved = ~(np.abs(errors).max(axis=1) < _CONVERGED)
            active = active[unsolved]
            if not active.size:
                break
            steps = solve_rates(jacobians[unsolved], errors[unsolved])
            longest = np.abs(steps).max(axis=1, keepdims=True)
            q[active] += steps * (_LONGEST_STEP / np.maximum(longest, _LONGEST_STEP))
        q[active] = np.nan
        return q

    def tip_frame(self, frames: Array) -> Array:
        """Return the tip's axes and origin, (4, 3, n), given the ``link_frames``."""
        return (self.tip.T @ frames[-1].reshape(4, -1)).reshape(4, 3, -1)

    def _steps(self, q: Array) -> Array:
        """Return each link's pose in its parent's, (..., dof, 4, 4), for q (..., dof)."""
        angles = q[..., None, None]
        return np.cos(angles) * self._by_cosine + np.sin(angles) * self._by_sine + self._constant

    def _one(self, q: Array) -> tuple[Array, Array]:
        """Serve a control loop's single sample with few NumPy calls, from the tip inward."""
        pose, columns = self.tip, []
        for step in self._steps(q)[::-1]:
            # `pose` is the tip in this joint's frame, so its rows are that frame's axes at the tip.
            (xx, xy, xz, px), (yx, yy, yz, py), (zx, zy, zz, _), _ = pose.tolist()
            columns.append((px * yx - py * xx, px * yy - py * xy, px * yz - py * xz, zx, zy, zz))
            pose = step.dot(pose)
        return pose, np.array(columns[::-1]).T
