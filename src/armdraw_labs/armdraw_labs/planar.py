"""The 2-link arm seen in its own plane: x along the horizontal from the shoulder, y up, in m."""

from typing import Any
from xml.etree import ElementTree

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_model.arrays import Array

PLANE = [0, 2]
"""The axes of ``base`` that the arm moves along."""
LINKS = ("upper_arm_link", "forearm_link")
IN_THE_PLANE: dict[str, Any] = {"aspect": "equal", "xlabel": "x, m", "ylabel": "y, m"}
"""The settings of a plot of that plane."""


def unit_vectors(angles: ArrayLike) -> Array:
    """Return the directions, (..., 2), at ``angles`` from the horizontal, rad."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def poses_at(points: ArrayLike) -> Array:
    """Return the poses in ``base``, (n, 4, 4), of one point or of n."""
    poses = np.tile(np.eye(4), (len(np.atleast_2d(points)), 1, 1))
    poses[:, PLANE, 3] = points
    return poses


class Planar:
    """``planar2``'s kinematics in two dimensions. Angles are (2,) or (n, 2), rad."""

    def __init__(self) -> None:
        self.cell = load_cell(robot="planar2")
        self._arm = self.cell.arm
        self.reach = float(self.tip([0.0, 0.0])[0])

    def tip(self, q: ArrayLike) -> Array:
        """Return where the tip is, (..., 2)."""
        return self._arm.fk(q)[..., PLANE, 3]

    def jacobian(self, q: Array) -> Array:
        """Return the tip's velocity for each joint's, (..., 2, 2), m/rad."""
        return self._arm.fk(q)[..., PLANE, :3] @ self._arm.body_jacobian(q)[..., :3, :]

    def ik(self, points: ArrayLike, elbow: str) -> Array:
        """Return continuous angles, (n, 2), for points (n, 2), with the elbow "up" or "down".

        Up is the branch with a negative second angle.
        """
        poses = poses_at(points)
        q = self._arm.ik_batch(poses)[:, ("down", "up").index(elbow)]
        for x, y in poses[np.isnan(q[:, 0])][:, PLANE, 3]:
            raise Refusal(
                f"The point ({x:.4g}, {y:.4g}) is out of reach. "
                f"Keep within {self.reach:g} m of the shoulder."
            )
        return np.unwrap(q, axis=0)

    def joint_motion(self, q: Array, velocity: Array, acceleration: Array) -> tuple[Array, Array]:
        """Return the joints' speeds and accelerations at ``q`` for the tip's, all (n, 2)."""
        jacobian = self.jacobian(q)
        if np.abs(np.linalg.det(jacobian)).min() < 1e-3:
            raise Refusal(
                "The path meets a singularity, where joint speeds have no bound. "
                f"Keep it off the shoulder and inside the reach of {self.reach:g} m."
            )
        v = np.linalg.solve(jacobian, velocity[..., None]).astype(np.float64)
        # Each column of J is a lever turned by a right angle, so J̇ q̇ = −(q̇1² link1 + q̇12² link2).
        elbow = self._elbow(q)
        centripetal = v[:, 0] ** 2 * elbow + v.sum(axis=1) ** 2 * (self.tip(q) - elbow)
        return v[..., 0], np.linalg.solve(jacobian, (acceleration + centripetal)[..., None])[..., 0]

    def draw(self, axes: Axes, q: Array, colour: str, label: str = "", alpha: float = 1.0) -> None:
        """Draw the arm's two links at ``q``, (2,)."""
        points = np.array([np.zeros(2), self._elbow(q), self.tip(q)])
        axes.plot(*points.T, "o-", color=colour, label=label, alpha=alpha, lw=2.5, ms=4)
        axes.set(**IN_THE_PLANE)

    def _elbow(self, q: Array) -> Array:
        return (self.tip(q) + self.tip(q + np.array([0.0, np.pi]))) / 2

    def urdf(
        self, masses: list[float], length: float, centres: list[float], inertias: list[float]
    ) -> str:
        """Return the arm's URDF with other links, in kg, m and kg m².

        ``length`` is the first link's. The second's has no part in the dynamics.
        """
        robot = ElementTree.fromstring(self.cell.urdf())
        changes = {f"joint[@name='{self._arm.joint_names[1]}']/origin": {"xyz": f"{length} 0 0"}}
        for link, mass, centre, inertia in zip(LINKS, masses, centres, inertias, strict=True):
            inertial = f"link[@name='{link}']/inertial"
            changes[f"{inertial}/mass"] = {"value": str(mass)}
            changes[f"{inertial}/origin"] = {"xyz": f"{centre} 0 0"}
            changes[f"{inertial}/inertia"] = dict.fromkeys(("ixx", "iyy", "izz"), str(inertia))
        for path, attributes in changes.items():
            robot.findall(path)[0].attrib.update(attributes)
        return ElementTree.tostring(robot, encoding="unicode")
