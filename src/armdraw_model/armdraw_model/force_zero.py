"""What a force sensor reads when nothing touches the pen."""

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

MEMORY = 100
"""The zero is a running mean over about this many readings."""

TOUCHED = 1.0
"""Once the zero is known, a reading this far from it is a touch, and is not learned, N."""


class ForceZero:
    """Learns a sensor's bias, with the pen's weight and the drift, while the pen is in the air."""

    def __init__(self) -> None:
        self.value, self._count = 0.0, 0

    def learn(self, reading: float, afresh: bool) -> None:
        """Take a reading, N. ``afresh`` says that the pen is certain to touch nothing."""
        if afresh or not self._count or abs(reading - self.value) < TOUCHED:
            self._count = min(self._count + 1, MEMORY)
            self.value += (reading - self.value) / self._count


def along_normal(cell: Cell, pen_poses: Array, forces: Array) -> Array:
    """Return how hard forces (..., 3) in the axes of ``tool0`` push out of the paper, (...), N."""
    normal_in_tool = pen_poses[..., 2, :3] @ cell.pen_in_tool[:3, :3].T
    return np.asarray((normal_in_tool * forces).sum(axis=-1))
