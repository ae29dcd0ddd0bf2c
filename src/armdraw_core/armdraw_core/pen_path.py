"""The timed path of the pen: what the planner makes and every scheme follows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array

INK_HEIGHT = 0.0005
"""A tip that is nearer to the paper than this leaves ink, m."""


@dataclass(frozen=True)
class PenPath:
    """The pen's motion in the ``paper`` frame. It starts at time 0, and starts and ends at rest.

    Attributes:
        position: The tip's x, y and z, m.
        stroke_times: When each stroke starts and ends, (strokes, 2), s.
        rotation: The pen's turn away from upright, as a rotation vector in the paper's axes, rad,
            on the knots of ``position``. None if the pen stays upright.
    """

    position: Spline
    stroke_times: Array
    rotation: Spline | None = None

    @property
    def duration(self) -> float:
        """From the first lowering of the pen to the end of its last lift, s."""
        return self.position.duration

    def strokes_begun(self, times: ArrayLike) -> NDArray[np.intp]:
        """Count the strokes that have started by each of ``times``."""
        return self.stroke_times[:, 0].searchsorted(np.asarray(times), "right")

    def pen_down(self, times: ArrayLike) -> NDArray[np.bool_]:
        """Tell whether a stroke is being drawn at each of ``times``."""
        ends = np.append(-np.inf, self.stroke_times[:, 1])
        return np.asarray(times) <= ends[self.strokes_begun(times)]
