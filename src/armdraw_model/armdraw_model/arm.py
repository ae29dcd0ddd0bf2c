"""What every arm offers: limits, forward kinematics, Jacobians and inverse kinematics."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.catalog import CATALOG, Robot
from armdraw_model.chain import Chain

_TURN = 2 * np.pi


@dataclass(frozen=True)
class Capsule:
    """Part of the arm, for clearance: all within ``radius`` of a segment fixed in a link (m)."""

    name: str
    link: int
    start: tuple[float, ...]
    end: tuple[float, ...]
    radius: float


@dataclass(frozen=True, eq=False, repr=False)
class Arm(ABC):
    """A serial arm. Poses are of ``tool0`` in ``base``; q is (dof,) or (n, dof), in radians.

    ``origins`` (dof, 4, 4) places each joint in the link before it, and ``tool_in_link`` places
    ``tool0`` in the last link. Limits are in rad, rad/s, rad/s^2 and N m; rotor inertia in kg m^2.
    """

    name: str
    joint_names: tuple[str, ...]
    origins: Array
    tool_in_link: Array
    lower: Array
    upper: Array
    max_velocity: Array
    max_acceleration: Array
    max_torque: Array
    rotor_inertia: Array
    home: Array
    rate_hz: int
    capsules: tuple[Capsule, ...]

    task_rows: ClassVar[list[int]]
    """The rows of the body twist that the arm controls."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __repr__(self) -> str:
        return f"<Arm {self.name}>"

    @property
    def robot(self) -> Robot:
        """What the arm can do: its entry in the catalog, or a plain one for an arm of your own."""
        return CATALOG.get(self.name) or Robot(self.name, self.name, draws=len(self.task_rows) > 1)

    @property
    def dof(self) -> int:
        """The number of joints."""
        return len(self.joint_names)

    @property
    def nominal(self) -> bool:
        """Whether the geometry is the maker's nominal one."""
        return True

    @cached_property
    def chain(self) -> Chain:
        """The chain from ``base`` to ``tool0``."""
        return Chain(self.origins, self.tool_in_link)

    @cached_property
    def screw_axes(self) -> Array:
        """Each joint's unit twist in ``base`` at q = 0, shape (dof, 6)."""
        frames = self.chain.link_frames(np.zeros((1, self.dof)))[..., 0]
        return np.hstack([np.cross(frames[:, 3], frames[:, 2]), frames[:, 2]])

    @property
    def geometry_mark(self) -> Array:
        """Where ``tool0`` is, m, with every joint at 1 rad. Another calibration moves it."""
        return self.fk(np.ones(self.dof))[:3, 3]

    def fk(self, q: ArrayLike) -> Array:
        """Return the pose, (..., 4, 4)."""
        return self.chain.pose(q)

    def fk_poe(self, q: ArrayLike) -> Array:
        """Return the pose as the product of exponentials  exp(S1 q1) ... exp(Sn qn) M."""
        motions = se3.exp(self.chain.joint_array(q)[..., None] * self.screw_axes)
        pose = self.fk(np.zeros(self.dof))
        for joint in reversed(range(self.dof)):
            pose = motions[..., joint, :, :] @ pose
        return pose

    def body_jacobian(self, q: ArrayLike) -> Array:
        """Return the matrix (..., 6, dof) from joint rates to the twist in ``tool0``."""
        return self.chain.pose_and_jacobian(q)[1]

    def space_jacobian(self, q: ArrayLike) -> Array:
        """Return the matrix (..., 6, dof) from joint rates to the spatial twist in ``base``."""
        pose, jacobian = self.chain.pose_and_jacobian(q)
        return se3.adjoint(pose) @ jacobian

    def manipulability(self, q: ArrayLike) -> Array:
        """Return Yoshikawa's sqrt(det(J J^T)) over the task rows: 0 at a singularity."""
        return np.abs(np.linalg.det(self.body_jacobian(q)[..., self.task_rows, :]))

    def ik(self, pose: ArrayLike) -> Array:
        """Return every distinct solution, (k, dof), within ±pi. k is 0 for a pose out of reach."""
        distinct: list[Array] = []
        for q in self.ik_batch(one_pose(pose)[None])[0]:
            if np.isfinite(q).all() and all(np.abs(se3.wrap(q - p)).max() > 1e-6 for p in distinct):
                distinct.append(q)
        return np.array(distinct).reshape(-1, self.dof)

    def ik_batch(self, poses: ArrayLike) -> Array:
        """Return (n, branches, dof) for poses (n, 4, 4), NaN where a branch has no solution."""
        poses = np.asarray(poses, dtype=float)
        if poses.shape[1:] != (4, 4):
            raise Refusal(f"ik_batch takes poses of shape (n, 4, 4), not {poses.shape}.")
        return self.solve(poses)

    def nearest_ik(self, pose: ArrayLike, q: ArrayLike) -> Array:
        """Return the solution nearest to q within the joint limits, counting whole turns."""
        near = self.chain.joint_array(q)
        solutions = self.solve(one_pose(pose)[None], near=near)[0]
        fewest = np.ceil((self.lower - solutions) / _TURN - 1e-12)
        most = np.floor((self.upper - solutions) / _TURN + 1e-12)
        solutions = solutions + _TURN * np.clip(np.rint((near - solutions) / _TURN), fewest, most)
        distances = np.linalg.norm(solutions - near, axis=1)
        if np.isnan(distances).all():
            raise Refusal(f"The {self.name} cannot reach this pose. Move it nearer to the base.")
        return np.clip(solutions[np.nanargmin(distances)], self.lower, self.upper)

    @abstractmethod
    def solve(self, poses: Array, branch: int | None = None, near: Array | None = None) -> Array:
        """Return (n, branches, dof), or (n, 1, dof) for one branch, NaN where there is none.

        Where a singular pose has a continuum of solutions, the joints ``near`` choose among them.
        """

    @abstractmethod
    def branch(self, q: ArrayLike) -> NDArray[np.int64]:
        """Return the index of q's solution in ``ik_batch``."""

    @abstractmethod
    def signed_margins(self, q: Array) -> dict[str, Array]:
        """Return the sine of the angle to each singularity. Its sign tells the branches apart."""


def one_pose(pose: ArrayLike) -> Array:
    """Return a finite (4, 4) array, or refuse it."""
    matrix = np.asarray(pose, dtype=float)
    if matrix.shape != (4, 4):
        raise Refusal(f"A pose is a 4x4 matrix, not one of shape {matrix.shape}.")
    if not np.isfinite(matrix).all():
        raise Refusal("The pose holds NaN or infinity. Give finite numbers.")
    return matrix
