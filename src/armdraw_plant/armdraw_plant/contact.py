"""A sprung pen on the true sheet. Controllers know of it only through the force sensor."""

import math
from pathlib import Path

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.surface import read_surface

HARD_END = 50_000.0
"""The stiffness that is added once the spring has no travel left, N/m."""

SLIDING = 0.005
"""Below this speed, m/s, the drag fades in proportion. Otherwise it would flip at every step."""

BOARD = 0.03
"""The sheet lies on a board that is this thick, and this much wider all round, m."""


def pressing_force(depth: float, settings: PlantSettings) -> float:
    """Return the force of a pen whose unloaded tip is ``depth`` under the surface, N."""
    return settings.pen_stiffness * depth + HARD_END * max(depth - settings.pen_travel_m, 0.0)


class SprungPen:
    """A pen on a spring. ``pen_tip`` is the unloaded tip, so its depth compresses the spring.

    Attributes:
        depth: How far the tip is under the surface, m. It is 0 in the air.
        force: What the sheet does to the pen, (3,) in the axes of ``paper``, N.
    """

    def __init__(self, cell: Cell, settings: PlantSettings) -> None:
        self._settings = settings
        self._surface = read_surface(Path(settings.surface)) if settings.surface else None
        self._half_width, self._half_height = (side / 2 + BOARD for side in cell.paper_size)
        self.depth, self.force = 0.0, np.zeros(3)
        self._last = (0.0, 0.0)

    @property
    def crush(self) -> float:
        """How far the pen is pressed beyond its spring's travel, m."""
        return max(self.depth - self._settings.pen_travel_m, 0.0)

    def press(self, tip: Array, elapsed: float) -> None:
        """Put the tip at (3,) in ``paper``, m, ``elapsed`` s after its last place."""
        x, y, z = tip.tolist()
        vx, vy = (x - self._last[0]) / elapsed, (y - self._last[1]) / elapsed
        self._last, self.depth = (x, y), 0.0
        if abs(x) < self._half_width and abs(y) < self._half_height and abs(z) < BOARD:
            self.depth = max((float(self._surface.at(tip)) if self._surface else 0.0) - z, 0.0)
        normal = pressing_force(self.depth, self._settings)
        drag = self._settings.pen_drag * normal / max(math.hypot(vx, vy), SLIDING)
        self.force = np.array([-drag * vx, -drag * vy, normal])
