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
_LARGEST_SHIFT = 0.015  # m; real calibrations move a joint by a millimetre or two
_LARGEST_TILT = 0.05  # rad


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

    closed_form: ClassVar[bool] = True
    """Whether ``ik_batch`` has a column for each branch. Otherwise it finds one solution."""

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
    def source(self) -> str:
        """What ``--robot`` and a cell file call it: its name, or its file's absolute path."""
        return self.name

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was assumed, because its file does not say."""
        return ()

    @property
    @abstractmethod
    def task_rows(self) -> list[int]:
        """The rows of the pen's body twist that the arm controls."""

    @property
    def spin_is_free(self) -> bool:
        """Whether the pen may turn about its own axis as it draws."""
        return 5 not in self.task_rows

    @property
    def matched_rows(self) -> int:
        """How much of a pose ``ik`` matches: 6 rows, 5 without the spin, or a place's 3 or 2."""
        return max(len(self.task_rows), 2)

    @property
    def base_link_in_base(self) -> Array:
        """The pose of ``base_link``, the frame in which the arm is mounted."""
        return np.eye(4)

    @property
    def reach(self) -> float:
        """Its lengths from the first joint to ``tool0``, added up, m."""
        return self.chain.reach

    @property
    def dof(self) -> int:
        """The number of joints."""
        return len(self.joint_names)

    @property
    def nominal(self) -> bool:
        """Whether the geometry is the maker's nominal one."""
        return True

    @property
    def nominal_origins(self) -> Array:
        """The ``origins`` before any calibration."""
        return self.origins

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

    def mismatch(self, origins: Array) -> str:
        """Say which joint is farther from nominal than a calibration moves it, or "" if none is."""
        change = se3.inverse(self.nominal_origins) @ origins
        shifts = np.linalg.norm(change[:, :3, 3], axis=1)
        tilts = np.linalg.norm(se3.so3_log(change[:, :3, :3]), axis=1)
        for name, shift, tilt in zip(self.joint_names, shifts, tilts, strict=True):
            if not (shift <= _LARGEST_SHIFT and tilt <= _LARGEST_TILT):
                return (
                    f"its {name} is {shift * 1e3:.1f} mm and {np.degrees(tilt):.1f} degrees from "
                    "the maker's figures"
                )
        return ""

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
        solutions = self._solutions_near(one_pose(pose), near)
        fewest = np.ceil((self.lower - solutions) / _TURN - 1e-12)
        most = np.floor((self.upper - solutions) / _TURN + 1e-12)
        solutions = solutions + _TURN * np.clip(np.rint((near - solutions) / _TURN), fewest, most)
        distances = np.linalg.norm(solutions - near, axis=1)
        if np.isnan(distances).all():
            raise Refusal(f"The {self.name} cannot reach this pose. Move it nearer to the base.")
        return np.clip(solutions[np.nanargmin(distances)], self.lower, self.upper)

    def _solutions_near(self, pose: Array, near: Array) -> Array:
        return self.solve(pose[None], near=near)[0]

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
