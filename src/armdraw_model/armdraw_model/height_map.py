"""How far a sheet stands out of the ``paper`` frame's plane, as a smooth function of the place."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arrays import Array

OVERHANG = 0.02
"""How far beyond its grid a map is continued, m. From there on it stays level."""

HIGHEST = 0.02
"""The most that a sheet may stand out of its plane, or lie under it, m."""

_NUDGE = 1e-5


@dataclass(frozen=True, eq=False)
class HeightMap:
    """The bicubic spline through heights ``z`` (len(y), len(x)) on a grid, all in m.

    Attributes:
        x, y: The grid's lines in ``paper``, increasing, at least two of each.
    """

    x: Array
    y: Array
    z: Array

    def __post_init__(self) -> None:
        self.at((0.0, 0.0))  # Load SciPy now. In a control loop that would stall the arm.

    @cached_property
    def _reach(self) -> Array:
        """The lowest and highest x and y, (2, 2), to which the spline is continued."""
        return np.array([self.x[[0, -1]], self.y[[0, -1]]]) + np.array([-OVERHANG, OVERHANG])

    @cached_property
    def _spline(self) -> Any:
        from scipy.interpolate import RectBivariateSpline  # It is slow to import.

        degrees = min(3, len(self.x) - 1), min(3, len(self.y) - 1)
        return RectBivariateSpline(self.x, self.y, self.z.T, self._reach.ravel(), *degrees)

    def at(self, points: ArrayLike) -> Array:
        """Return the heights (...) under ``points`` (..., 2 or 3)."""
        points = np.asarray(points)
        return np.asarray(self._spline.ev(points[..., 0], points[..., 1]))

    def slope(self, points: Array) -> Array:
        """Return the gradients (n, 2) under ``points`` (n, 2 or 3)."""
        steps = _NUDGE * np.eye(2)
        places = points[:, None, :2]
        return (self.at(places + steps) - self.at(places - steps)) / (2 * _NUDGE)

    def covers(self, points: Array) -> np.ndarray:
        """Tell which of ``points`` (n, 2 or 3) are on the grid or within its overhang."""
        low, high = self._reach.T
        return ((low <= points[:, :2]) & (points[:, :2] <= high)).all(axis=1)

    def steepest_and_sharpest(self) -> tuple[float, float]:
        """Return the greatest slope, and the greatest curvature in any direction, 1/m."""
        x, y = (np.linspace(low, high, 200) for low, high in self._reach)
        by_x, by_y = np.gradient(self._spline(x, y), x, y, edge_order=2)
        (xx, xy), (_, yy) = np.gradient(by_x, x, y), np.gradient(by_y, x, y)
        curvature = np.abs(xx + yy) / 2 + np.hypot((xx - yy) / 2, xy)
        return float(np.hypot(by_x, by_y).max()), float(curvature.max())
