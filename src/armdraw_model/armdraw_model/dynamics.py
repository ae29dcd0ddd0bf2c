"""The arm's nominal rigid-body dynamics, M(q) q̈ + C(q, q̇) q̇ + g(q) = τ, by Pinocchio."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pinocchio

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.mounting import STANDARD_GRAVITY

LINK_PARAMETERS = ("mass", "mx", "my", "mz", "ixx", "ixy", "iyy", "ixz", "iyz", "izz")
"""What the torque is linear in, for each link: its mass, kg, its first moments, kg m, and its
inertia, kg m², all about the origin of its joint's frame and in that frame's axes."""


class PenState(NamedTuple):
    """The pen's tip in the ``paper`` frame. A twist is (linear, angular), in that frame's axes.

    Attributes:
        pose: (4, 4), m.
        twist: (6,), m/s and rad/s.
        jacobian: (6, dof). The twist is J q̇, and a force and torque F on the tip give Jᵀ F.
        drift: J̇ q̇, (6,). The twist changes at J q̈ + J̇ q̇.
        height: Of the tip over the sheet, as far as the cell knows that, m.
    """

    pose: Array
    twist: Array
    jacobian: Array
    drift: Array
    height: float


class Dynamics:
    """The model that controllers use: the cell's URDF and rotor inertia, no friction or payload.

    Joint vectors are (dof,), in rad, rad/s, rad/s² and N m. ``urdf`` replaces the cell's.

    Attributes:
        arm: The arm, with its kinematics and limits.
        dof: The number of joints.
        joint_names: Their names, from the base outward.
        rotor_inertia: What each motor adds to the diagonal of M, (dof,), kg m².
        link_parameters: ``LINK_PARAMETERS`` of all that each joint carries rigidly, (dof, 10).
    """

    def __init__(
        self, cell: Cell, gravity: bool = True, urdf: str | None = None, g: float = STANDARD_GRAVITY
    ) -> None:
        self.arm, self.dof = cell.arm, cell.arm.dof
        self.joint_names = tuple(cell.arm.joint_names)
        self.rotor_inertia = np.array(cell.arm.rotor_inertia, dtype=float)
        self._model = pinocchio.buildModelFromXML(urdf or cell.urdf())
        self._model.armature = self.rotor_inertia
        self._model.gravity = pinocchio.Motion(np.array([0.0, 0.0, -g * gravity]), np.zeros(3))
        self._weightless = self._model.copy()
        self._weightless.gravity = pinocchio.Motion.Zero()
        self._data = self._model.createData()
        self._rest = np.zeros(self.dof)
        self._height_of = cell.height_of
        links = list(self._model.inertias)[1:]
        self.link_parameters = np.array([link.toDynamicParameters() for link in links])

    def mass_matrix(self, q: Array) -> Array:
        """Return M(q), (dof, dof), kg m²."""
        return np.atleast_2d(pinocchio.crba(self._model, self._data, q))

    def coriolis_matrix(self, q: Array, v: Array) -> Array:
        """Return the C(q, q̇), (dof, dof), that makes Ṁ − 2 C skew-symmetric."""
        return np.atleast_2d(pinocchio.computeCoriolisMatrix(self._model, self._data, q, v))

    def gravity(self, q: Array) -> Array:
        """Return g(q), the torque that holds the arm still."""
        return pinocchio.computeGeneralizedGravity(self._model, self._data, q)

    def inverse_dynamics(self, q: Array, v: Array, a: Array) -> Array:
        """Return M(q) a + C(q, v) v + g(q)."""
        return pinocchio.rnea(self._model, self._data, q, v, a)

    def pen(self, q: Array, v: Array) -> PenState:
        """Return the pen's state with the joints at ``q``, turning at ``v``."""
        model, data, (tip, paper), axes = self._model, self._data, self._frames, self._paper_axes
        fixed = pinocchio.LOCAL_WORLD_ALIGNED
        jacobian = axes @ pinocchio.computeFrameJacobian(model, data, q, tip, fixed).reshape(6, -1)
        pinocchio.forwardKinematics(model, data, q, v, self._rest)
        drift = pinocchio.getFrameClassicalAcceleration(model, data, tip, fixed).vector
        pose = paper.actInv(pinocchio.updateFramePlacement(model, data, tip)).homogeneous
        height = float(self._height_of(pose[:3, 3]))
        return PenState(pose, jacobian @ v, jacobian, axes @ drift, height)

    @cached_property
    def _frames(self) -> tuple[int, pinocchio.SE3]:
        """The tip's frame, and the paper's pose in the root."""
        paper = self._model.frames[self._model.getFrameId("paper")].placement
        return self._model.getFrameId("pen_tip"), paper

    @cached_property
    def _paper_axes(self) -> Array:
        return np.kron(np.eye(2), self._frames[1].rotation.T)

    def regressor(self, q: Array, v: Array, v_r: Array, a_r: Array) -> Array:
        """Return Slotine and Li's Y, (dof, 10 dof), for the links without the rotors.

        ``Y @ link_parameters.ravel() + rotor_inertia * a_r`` is M(q) a_r + C(q, v) v_r + g(q).
        Pinocchio's regressor takes one velocity, in which it is quadratic. The polarisation
        identity recovers the term that is bilinear in ``v`` and ``v_r``.
        """
        plain = pinocchio.computeJointTorqueRegressor
        mean = (v + v_r) * 0.5
        by_sum = plain(self._model, self._data, q, mean, a_r)
        by_difference = plain(self._weightless, self._data, q, v - mean, self._rest)
        return (by_sum - by_difference).reshape(self.dof, -1)
