"""The cell: an arm, the pen that it holds, the paper and the limits that keep them safe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model import description, identity, se3, singularity
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.chain import Chain, chunks, solve_rates
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.placing import chain_in
from armdraw_model.described.writing import cell_urdf
from armdraw_model.height_map import HeightMap
from armdraw_model.mounting import STANDARD_GRAVITY, mounted
from armdraw_model.posture import Posture
from armdraw_model.ur import URArm

UPRIGHT = np.diag([-1.0, 1.0, -1.0])
"""The rotation of ``pen_tip`` in ``paper`` when the pen points straight into the sheet."""

SMALL_TILT, WRISTLESS_TILT = np.radians([15, 45])
"""How far the pen may lean, unless the cell says: with five joints or more, and with fewer."""

Triple = tuple[float, float, float]

_SAME_MARK = 1e-5  # m

TEACH_ON_ROBOT = "armdraw teach --target robot --cell cell.yaml"


@dataclass(frozen=True, eq=False)
class Box:
    """A keep-out box along the axes of ``base``, between two corners (m)."""

    name: str
    lower: Array
    upper: Array


@dataclass(frozen=True)
class Safety:
    """The tip's top speed (m/s), and how far it may stray from its path or into the paper (m).

    Where a sensor feels the pen, the whole force on it may reach ``max_force`` (N). A pen that
    feels for the paper may look for it down to ``max_search`` under its place (m).
    """

    speed_cap: float | None = None
    keep_out: tuple[Box, ...] = ()
    max_path_error: float = 0.005
    max_dig: float = 0.002
    max_search: float = 0.005
    max_force: float = 10.0


@dataclass(frozen=True, eq=False)
class Tuning:
    """Each joint's first-order lag and pure delay behind its commands, (dof,) in seconds."""

    lag: Array
    delay: Array


@dataclass(frozen=True, eq=False)
class Cell:
    """Lengths are in metres. The ``paper`` frame is at the sheet's centre, with z out of it.

    ``taught`` says that the pen and the paper were both measured, and ``taught_where`` says
    where, if the cell file does. ``calibration_file`` is where the arm's geometry comes from, if
    from a file. ``height_map`` is the sheet as it was probed. ``residuals`` holds how far the
    measurements of the ``pen``, the ``paper`` and the ``map`` missed their fits, where known.
    ``pen_travel`` is how far the pen's spring gives before it meets its hard end. ``taught_mark``
    is the ``geometry_mark`` of the arm through which the paper was measured, where known.
    ``poses`` are place-and-draw's: the tip in ``paper``, and roll, pitch and yaw from upright.
    ``mounting`` is the rotation (3, 3) of ``base_link`` in the level ``world``. On an arm from
    a file, a pen that ``pen_leans`` tilts to spare the joints, by up to ``tilt_limit`` (rad).
    """

    arm: Arm
    pen_in_tool: Array
    paper_in_base: Array
    paper_size: tuple[float, float]
    press_depth: float = 0.0
    table_height: float = 0.0
    safety: Safety = field(default_factory=Safety)
    tuning: Tuning | None = None
    taught: bool = False
    calibration_file: Path | None = None
    taught_where: Literal["in simulation", "on a robot"] | None = None
    height_map: HeightMap | None = None
    residuals: Mapping[str, float] = field(default_factory=dict)
    pen_travel: float = 0.005
    poses: Mapping[Literal["start", "target"], tuple[Triple, Triple]] = field(default_factory=dict)
    taught_mark: tuple[float, float, float] | None = None
    mounting: Array = field(default_factory=lambda: np.eye(3))
    pen_leans: bool = False
    tilt_limit: float | None = None

    def max_depth(self, feeling: bool = False) -> float:
        """Return how far the tip may go under the plane or the map, m.

        A pen that is ``feeling`` for the paper may find it low, and then press on it.
        """
        if feeling:
            return self.safety.max_search + self.pen_travel
        return min(self.press_depth + self.safety.max_dig, self.pen_travel)

    @property
    def can_lift(self) -> bool:
        """Whether the pen can leave the paper's plane."""
        return 2 in self.task_rows

    @property
    def nominal(self) -> bool:
        """Whether the geometry is the maker's nominal one."""
        return self.arm.nominal

    @property
    def task_rows(self) -> list[int]:
        """The rows of the pen's body twist that the arm controls."""
        return list(self.arm.task_rows)

    @property
    def pen_length(self) -> float:
        """The length of the pen's barrel, taken to start level with the flange."""
        return max(float(self.pen_in_tool[:3, 3] @ self.pen_in_tool[:3, 2]), 0.04)

    @property
    def max_tilt(self) -> float:
        """How far the pen may lean from the direction that it is asked to have, rad."""
        return self.tilt_limit or float(SMALL_TILT if self.arm.dof >= 5 else WRISTLESS_TILT)

    @property
    def default_table_height(self) -> float:
        """The level of ``base_link``, or of the paper's lowest corner if that is lower, m."""
        paper = self.paper_in_base
        lowest_corner = paper[2, 3] - np.abs(paper[2, :2]) @ self.paper_size / 2
        return float(min(self.arm.base_link_in_base[2, 3], lowest_corner))

    @property
    def gravity(self) -> Array:
        """The acceleration of gravity in ``base``, (3,), m/s²."""
        return -STANDARD_GRAVITY * self.arm.base_link_in_base[:3, :3] @ self.mounting[2]

    @cached_property
    def posture(self) -> Posture:
        """How an arm with no closed form chooses its joints, for poses in ``paper``."""
        arm = self.arm
        return Posture(self._pen_chain, arm.lower, arm.upper, self.pen_leans, not self.can_lift)

    @cached_property
    def _pen_chain(self) -> Chain:
        origins = self.arm.origins.copy()
        origins[0] = se3.inverse(self.paper_in_base) @ origins[0]
        return Chain(origins, self.arm.tool_in_link @ self.pen_in_tool)

    def height_of(self, tips: Array) -> Array:
        """Return how far tips (..., 3) in ``paper`` are above the sheet, as far as it is known."""
        return tips[..., 2] - self.height_map.at(tips) if self.height_map else tips[..., 2]

    def upright_poses(self, positions: ArrayLike, rotations: ArrayLike | None = None) -> Array:
        """Return poses of ``pen_tip`` in ``paper``, (n, 4, 4), for positions (n, 3).

        Rotation vectors (n, 3), in the paper's axes, turn the pen from upright.
        """
        if rotations is None or not np.any(rotations):
            return se3.make_pose(positions, UPRIGHT)
        return se3.make_pose(positions, se3.so3_exp(rotations) * UPRIGHT.diagonal())

    def pen_pose(self, q: ArrayLike) -> Array:
        """Return the pose of ``pen_tip`` in ``paper``, (..., 4, 4)."""
        return self._pen_chain.pose(q)

    def pen_jacobian(self, q: ArrayLike) -> Array:
        """Return the body Jacobian at ``pen_tip``, (..., 6, dof)."""
        return self._pen_chain.pose_and_jacobian(q)[1]

    def pen_pose_and_jacobian(self, q: ArrayLike) -> tuple[Array, Array]:
        """Return ``pen_pose`` and ``pen_jacobian`` for the price of one."""
        return self._pen_chain.pose_and_jacobian(q)

    def joints_for(self, poses: Array, seed: ArrayLike) -> Array:
        """Return joints (n, dof) for poses (n, 4, 4) of the pen in ``paper``; NaN out of reach.

        They are on the seed's branch and continuous, starting as near to the seed as whole turns
        allow. Joint limits are not applied. An arm from a file ignores the poses' spin, and stays
        as near to the seed and as far from its limits as it can.
        """
        previous = self.arm.chain.joint_array(seed)
        if not self.arm.closed_form:
            return self.posture.follow(poses, previous)[0]
        branch = int(self.arm.branch(previous))
        tool_in_pen = se3.inverse(self.pen_in_tool)
        q = np.empty((len(poses), self.arm.dof))
        for part in chunks(len(poses)):
            tools_in_paper = (poses[part].reshape(-1, 4) @ tool_in_pen).reshape(-1, 4, 4)
            tools = self.paper_in_base @ tools_in_paper
            solutions = self.arm.solve(tools, branch, near=previous)[:, 0]
            solved = ~np.isnan(solutions[:, 0])
            if solved.any():
                steps = np.diff(solutions[solved], axis=0, prepend=previous[None])
                solutions[solved] -= 2 * np.pi * np.rint(steps / (2 * np.pi)).cumsum(axis=0)
                previous = solutions[solved][-1]
            q[part] = solutions
        return q

    def joint_motion(
        self, poses: Array, seed: Array, velocities: Array, angular_velocities: Array | None = None
    ) -> tuple[Array, Array]:
        """Return ``joints_for`` and its rates (n, dof), for velocities (n, 3) in paper axes.

        With ``angular_velocities``, an arm from a file follows the poses' spin too, if it can.
        """
        if self.arm.closed_form:
            q = self.joints_for(poses, seed)
            return q, self.joint_rates(q, velocities, angular_velocities)
        if angular_velocities is None:
            return self.posture.follow(poses, seed, np.pad(velocities, ((0, 0), (0, 3))))
        twists = np.hstack([velocities, angular_velocities])
        return self.posture.for_whole_poses.follow(poses, seed, twists)

    def margins(self, q: Array) -> dict[str, Array]:
        """Return how far joints (n, dof) are from each singularity of drawing, about rad."""
        if self.arm.closed_form:
            return singularity.margins(self.arm, q)
        return {"kinematic": self.posture.margin(q)}

    def joint_rates(
        self, q: Array, velocities: Array, angular_velocities: Array | None = None
    ) -> Array:
        """Return the least joint rates (n, dof) for the tip's velocities (n, 3) in paper axes."""
        rates = np.empty(q.shape)
        for part in chunks(len(q)):
            poses, jacobians = self._pen_chain.pose_and_jacobian(q[part])
            rotations = poses[:, :3, :3]
            twists = np.zeros((len(poses), 6))
            twists[:, :3] = np.einsum("nij,ni->nj", rotations, velocities[part])
            if angular_velocities is not None:
                twists[:, 3:] = np.einsum("nij,ni->nj", rotations, angular_velocities[part])
            rates[part] = solve_rates(jacobians[:, self.task_rows], twists[:, self.task_rows])
        return rates

    def urdf(self, meshes: bool = False) -> str:
        """Return the cell's URDF, of primitive shapes.

        With ``meshes`` it shows those of the arm's file, or ur_description's if that is installed.
        """
        if isinstance(self.arm, DescribedArm):
            pen, paper = (self.pen_in_tool, self.pen_length), (self.paper_in_base, self.paper_size)
            return mounted(cell_urdf(self.arm, pen, paper, meshes), self.mounting)
        arguments: dict[str, float | Array] = {
            "paper_xyz": self.paper_in_base[:3, 3],
            "paper_rpy": se3.to_rpy(self.paper_in_base[:3, :3]),
            "paper_width": self.paper_size[0],
            "paper_height": self.paper_size[1],
        }
        if isinstance(self.arm, URArm):
            arguments |= {
                "pen_xyz": self.pen_in_tool[:3, 3],
                "pen_rpy": se3.to_rpy(self.pen_in_tool[:3, :3]),
                "pen_length": self.pen_length,
                "meshes": meshes and description.meshes_installed(),
            }
        urdf = mounted(description.make_urdf(self.arm.name, **arguments), self.mounting)
        if self.nominal:
            return urdf
        return description.with_joint_origins(urdf, self.arm.joint_names, self.arm.origins)

    def with_description(self, urdf_xml: str) -> "Cell":
        """Return the cell with the joint origins of a /robot_description.

        A calibration file takes precedence. A description of another robot is refused either way,
        and so is a physical robot's unless the cell was taught on it, with the same geometry.
        """
        source, arm = "/robot_description", self.arm
        if isinstance(arm, DescribedArm):
            arm = arm.calibrated(chain_in(urdf_xml, arm), source)
        else:
            origins = description.joint_origins(urdf_xml, arm.joint_names)
            if not isinstance(arm, URArm):
                return self
            identity.require_named(arm, urdf_xml, source)
            identity.require_geometry(arm, origins, source)
            arm = arm.calibrated(origins, source)
        cell = self if self.calibration_file else replace(self, arm=arm)
        if identity.is_real(urdf_xml):
            cell.require_taught_on_robot()
            cell._require_taught_geometry()
        return cell

    def _require_taught_geometry(self) -> None:
        if not (self.taught and self.taught_mark):
            return
        if (shift := np.linalg.norm(self.arm.geometry_mark - self.taught_mark)) > _SAME_MARK:
            raise Refusal(
                "The arm's calibration is not the one that the paper was taught with: it moves the "
                f"flange by {1000 * shift:.2f} mm, so the pen could dig in. Use that calibration "
                f"and that robot, or teach again: {TEACH_ON_ROBOT}"
            )

    def require_taught_on_robot(self) -> None:
        """Refuse, for a physical robot, a pen or a paper that may be a simulation's."""
        if self.taught_where == "in simulation":
            raise Refusal(
                "The cell file says that its pen or paper was taught in simulation, so it does not "
                f"tell where this robot's are. Teach both on the robot: {TEACH_ON_ROBOT}"
            )
        if self.taught and self.taught_where is None:
            raise Refusal(
                "The cell file does not say where it was taught, and one from a simulation would "
                "send the pen to the wrong place. If it was measured on this robot, add "
                f"'taught: on a robot' under both pen and paper. If not: {TEACH_ON_ROBOT}"
            )

    @property
    def warnings(self) -> list[str]:
        """What to tell whoever is about to draw with this cell on a robot."""
        nominal = (
            "The robot's model is the nominal one, so the pen may be off by millimetres. "
            "Run `armdraw teach --target robot`, which fetches its calibration."
        )
        rehearsed = self.calibration_file and self.taught_where == "in simulation"
        return [nominal] if isinstance(self.arm, URArm) and self.nominal and not rehearsed else []
