"""An arm of any geometry, whose inverse kinematics is numerical."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_common.errors import Refusal
from armdraw_model import batch_ik, se3
from armdraw_model.arm import Arm, one_pose
from armdraw_model.arrays import Array
from armdraw_model.catalog import Robot
from armdraw_model.chain import Chain, cross
from armdraw_model.described.bodies import Body, Shapes

MOST_SOLUTIONS = 16
"""Six joints have no more for one pose. Of a redundant arm's endless ones, ``ik`` gives as many."""

_STARTS = 256  # of a search for every solution
_PARALLEL = 2e-5  # rad: files often write a right angle as 1.5708


@dataclass(frozen=True, eq=False, repr=False)
class DescribedArm(Arm):
    """An arm from a file.

    Attributes:
        file: That file.
        description: Its URDF, in which each mesh that exists has its path as ``found``.
        flange: The file's name for ``tool0``.
        root_in_base: The pose of the file's root link, which a cell calls ``base_link``.
        stand_height: How far the link that bears the first joint is above the root, if upright, m.
        held: Where the cell holds joints still, by their names.
        bodies: What stands still, and then what each joint moves.
        shapes: What clearance needs of those.
        assumed: Sentences on what the file did not say.
        lacks: What a cell needs and the file lacks, with the fix. Kinematics does without it.
    """

    file: Path
    description: str
    flange: str
    root_in_base: Array
    stand_height: float
    held: dict[str, float]
    bodies: tuple[Body, ...]
    shapes: Shapes
    assumed: tuple[str, ...] = ()
    lacks: str = ""

    closed_form = False

    @property
    def source(self) -> str:
        return str(self.file)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.assumed

    @property
    def base_link_in_base(self) -> Array:
        return self.root_in_base

    @property
    def robot(self) -> Robot:
        return Robot(self.name, self.name, draws=self.is_planar or self.dof > 2)

    @cached_property
    def is_planar(self) -> bool:
        """Whether all its axes are parallel."""
        return _is_planar(self.chain)

    @property
    def task_rows(self) -> list[int]:
        return list(range(2 if self.is_planar else 3 if self.dof < 5 else 5))

    @property
    def matched_rows(self) -> int:
        return 3 if self.is_planar or self.dof < 5 else min(self.dof, 6)

    def manipulability(self, q: ArrayLike) -> Array:
        return np.prod(_singular_values(self.chain, q), axis=-1)

    def holding_torques(self, q: Array, gravity: Array) -> Array:
        """Return what bears its weight, (n, dof), N m. ``gravity`` (3,) is in ``base``, m/s²."""
        frames, parts = self.chain.link_frames(q), [body.inertia for body in self.bodies[1:]]
        weights = np.array([part.mass * np.append(part.centre, 1) for part in parts])
        # The first moment and the mass of all that each joint carries.
        moments = np.einsum("ja,jain->jin", weights, frames)[::-1].cumsum(axis=0)[::-1]
        masses = weights[::-1, 3].cumsum()[::-1, None, None]
        torques = cross(gravity[:, None], moments - masses * frames[:, 3])
        return np.asarray(np.einsum("jin,jin->nj", frames[:, 2], torques))

    def calibrated(self, origins: Array, source: str) -> "DescribedArm":
        """Return this arm with the joint origins of another description of it, or refuse them.

        A planar arm keeps its own, as any error would take it out of its plane.
        """
        if mismatch := self.mismatch(origins):
            raise Refusal(
                f"{source} does not describe the arm in {self.file}: {mismatch}. Give --robot the "
                "description of the arm that is running."
            )
        same = np.abs(origins - self.origins).max() < 1e-9
        return self if same or self.is_planar else replace(self, origins=origins)

    def solve(self, poses: Array, branch: int | None = None, near: Array | None = None) -> Array:
        """Return one solution within the limits for each pose, (n, 1, dof)."""
        q = np.full((len(poses), self.dof), np.nan)
        for rows in self._tasks:
            if (left := np.isnan(q[:, 0])).any():
                q[left] = self._solver.solve(poses[left], rows, near)
        return q[:, None]

    def ik(self, pose: ArrayLike) -> Array:
        """Return the distinct solutions within the limits that a seeded search finds, (k, dof)."""
        distinct: list[Array] = []
        for rows in self._tasks:
            found = self._solver.search(one_pose(pose), rows, _STARTS)
            while len(found) and len(distinct) < MOST_SOLUTIONS:
                distinct.append(found[0])
                found = found[np.abs(se3.wrap(found - found[0])).max(axis=1) > 1e-3]
            if distinct:
                break
        return np.array(distinct).reshape(-1, self.dof)

    def _solutions_near(self, pose: Array, near: Array) -> Array:
        return np.concatenate([self.solve(pose[None], near=near)[0], self.ik(pose)])

    def branch(self, q: ArrayLike) -> NDArray[np.int64]:
        return np.zeros_like(self.chain.joint_array(q), dtype=np.int64).sum(axis=-1)

    def signed_margins(self, q: Array) -> dict[str, Array]:
        return {"kinematic": _singular_values(self.chain, q, scaled=True)[..., -1]}

    @property
    def _tasks(self) -> list[int]:
        """An arm with joints to spare for its ``matched_rows`` tries for the whole pose first."""
        rigid = self.dof == len(self.task_rows) < 5
        return [self.matched_rows] if rigid or self.matched_rows == 6 else [6, self.matched_rows]

    @cached_property
    def _solver(self) -> batch_ik.Solver:
        return batch_ik.Solver(self.chain, self.lower, self.upper)


def dexterous_pose(chain: Chain, lower: Array, upper: Array) -> Array:
    """Return joints (dof,) far from both the limits and the singularities. They never vary."""
    q = batch_ik.spread(lower, upper, 64, inset=0.32).round(2)
    return np.array(q[_singular_values(chain, q, scaled=True)[:, -1].round(6).argmax()])


def _is_planar(chain: Chain) -> bool:
    return bool(np.abs(chain.origins[1:, :2, 2]).max() < _PARALLEL)


def _singular_values(chain: Chain, q: ArrayLike, scaled: bool = False) -> Array:
    """Return the Jacobian's, in falling order. Up to four joints have only a position to keep."""
    planar = _is_planar(chain)
    jacobians = chain.pose_and_jacobian(q)[1][..., : 3 if planar or chain.dof < 5 else 6, :]
    values = np.linalg.svd(chain.scaled(jacobians) if scaled else jacobians, compute_uv=False)
    return np.asarray(values[..., : 2 if planar else None])
