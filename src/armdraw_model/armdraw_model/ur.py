"""A UR arm, with nominal or calibrated geometry."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_common.errors import Refusal
from armdraw_model import se3, ur_ik
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.chain import chunks

_SAME_GEOMETRY = 1e-8  # ur_description's own figures are rounded to about 1e-10


def dh_table(lengths: ur_ik.Lengths) -> Array:
    """Return the standard Denavit-Hartenberg rows (a, alpha, d), shape (6, 3)."""
    d1, a2, a3, d4, d5, d6 = lengths
    right = np.pi / 2
    return np.array(
        [[0, right, d1], [a2, 0, 0], [a3, 0, 0], [0, right, d4], [0, -right, d5], [0, 0, d6]]
    )


def nominal_origins(lengths: ur_ik.Lengths) -> Array:
    """Return the joints' origins (6, 4, 4), as the URDF has them."""
    a, alpha, d = dh_table(lengths).T[..., None]
    x, _, z = np.eye(3)
    across = se3.make_pose(a * x, se3.so3_exp(alpha * x).round())
    return np.concatenate([np.eye(4)[None], across[:-1]]) @ se3.make_pose(d * z)


@dataclass(frozen=True, eq=False, repr=False)
class URArm(Arm):
    """A six-joint UR arm. ``lengths`` stay nominal when ``origins`` are calibrated.

    ``gain_scale`` is the inertia that each joint moves at home, as a multiple of a UR5's.
    """

    lengths: ur_ik.Lengths
    gain_scale: tuple[float, ...] = (1.0,) * 6

    @property
    def task_rows(self) -> list[int]:
        return [0, 1, 2, 3, 4, 5]

    @property
    def base_link_in_base(self) -> Array:
        return np.diag([-1.0, -1.0, 1.0, 1.0])

    @property
    def nominal_origins(self) -> Array:
        return nominal_origins(self.lengths)

    @cached_property
    def nominal(self) -> bool:
        return np.array_equal(self.origins, nominal_origins(self.lengths))

    def calibrated(self, origins: Array, source: str) -> "URArm":
        """Return this arm with measured joint origins, unless they are another model's."""
        nominal = nominal_origins(self.lengths)
        if np.abs(origins - nominal).max() < _SAME_GEOMETRY:
            return replace(self, origins=nominal)
        if mismatch := self.mismatch(origins):
            raise Refusal(
                f"{source} does not describe a {self.name}: {mismatch}. Choose the robot that it "
                "does describe, with --robot or in the cell file."
            )
        return replace(self, origins=origins)

    def fk_dh(self, q: ArrayLike) -> Array:
        """Return the nominal arm's pose as the product of  Rz(q) Tz(d) Tx(a) Rx(alpha)."""
        angles = self.chain.joint_array(q)
        pose = np.eye(4)
        for joint, (a, alpha, d) in enumerate(dh_table(self.lengths)):
            turn = se3.make_pose((0, 0, d), se3.so3_exp(angles[..., joint, None] * [0, 0, 1]))
            pose = pose @ turn @ se3.make_pose((a, 0, 0), se3.so3_exp((alpha, 0, 0)))
        return pose

    def ik(self, pose: ArrayLike) -> Array:
        matrix = np.asarray(pose)
        if matrix.shape != (4, 4) or not self.nominal:
            return Arm.ik(self, matrix)
        return ur_ik.solve_one(self.lengths, matrix.tolist())

    def solve(self, poses: Array, branch: int | None = None, near: Array | None = None) -> Array:
        count = 8 if branch is None else 1
        free_q234 = 0.0 if near is None else float(near[1:4].sum())
        if branch is not None and branch & 2:
            free_q234 += np.pi  # the other wrist branch is half a turn from the first
        solutions = np.empty((len(poses), count, 6))
        for part in chunks(len(poses)):
            q = ur_ik.solve_many(self.lengths, poses[part], branch, free_q234, not self.nominal)
            if not self.nominal:
                targets = np.repeat(poses[part], count, axis=0)
                q = se3.wrap(self.chain.refine(targets, q.reshape(-1, 6))).reshape(q.shape)
            solutions[part] = q
        return solutions

    def branch(self, q: ArrayLike) -> NDArray[np.int64]:
        sines = self.signed_margins(self.chain.joint_array(q))
        return 4 * (sines["shoulder"] < 0) + 2 * (sines["wrist"] < 0) + (sines["elbow"] < 0)

    def signed_margins(self, q: Array) -> dict[str, Array]:
        ahead, up = self.wrist_centre(q)
        return {
            "wrist": np.sin(q[..., 4]),
            "elbow": np.sin(q[..., 2]),
            "shoulder": ahead / np.maximum(np.sqrt(ahead * ahead + up * up), self.lengths.d4),
        }

    def wrist_centre(self, q: Array) -> tuple[Array, Array]:
        """Return how far the wrist centre is ahead of and above axis 2, in the arm's plane (m)."""
        _, a2, a3, _, d5, _ = self.lengths
        q2 = q[..., 1]
        q23 = q2 + q[..., 2]
        q234 = q23 + q[..., 3]
        ahead = a2 * np.cos(q2) + a3 * np.cos(q23) + d5 * np.sin(q234)
        return ahead, a2 * np.sin(q2) + a3 * np.sin(q23) - d5 * np.cos(q234)
