"""The textbook arms, which move in the vertical x-z plane of ``base``.

Their inverse kinematics uses a pose's x and z alone.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_model import se3
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array

_TOLERANCE = 1e-9  # m


class TwoLinkArm(Arm):
    """Branch 0 has a positive elbow angle (elbow down), and branch 1 a negative one."""

    @property
    def task_rows(self) -> list[int]:
        return [0, 1]

    def solve(self, poses: Array, branch: int | None = None, near: Array | None = None) -> Array:
        first, second = self.origins[1, 0, 3], self.tool_in_link[0, 3]
        x, z = poses[:, 0, 3, None], poses[:, 2, 3, None]
        cosine = (x * x + z * z - first**2 - second**2) / (2 * first * second)
        cosine = np.where(np.abs(cosine) <= 1 + _TOLERANCE, np.clip(cosine, -1, 1), np.nan)
        signs = np.array([1.0, -1.0] if branch is None else [1.0 - 2 * branch])
        elbow = signs * np.arccos(cosine)
        shoulder = np.arctan2(z, x) - np.arctan2(second * np.sin(elbow), first + second * cosine)
        return np.stack([se3.wrap(shoulder), elbow], axis=-1)

    def branch(self, q: ArrayLike) -> NDArray[np.int64]:
        return (self.signed_margins(self.chain.joint_array(q))["elbow"] < 0).astype(np.int64)

    def signed_margins(self, q: Array) -> dict[str, Array]:
        return {"elbow": np.sin(q[..., 1])}


class Pendulum(Arm):
    """One link: it reaches a circle, in one way, and has no singularity."""

    @property
    def task_rows(self) -> list[int]:
        return [1]

    def solve(self, poses: Array, branch: int | None = None, near: Array | None = None) -> Array:
        x, z = poses[:, 0, 3], poses[:, 2, 3]
        reached = np.abs(np.hypot(x, z) - self.tool_in_link[0, 3]) <= _TOLERANCE
        return np.where(reached, np.arctan2(z, x), np.nan)[:, None, None]

    def branch(self, q: ArrayLike) -> NDArray[np.int64]:
        return np.zeros_like(self.chain.joint_array(q), dtype=np.int64).sum(axis=-1)

    def signed_margins(self, q: Array) -> dict[str, Array]:
        return {}
