"""Hold the pen on the sheet with a set force: it gives way in proportion to the force's error."""

from collections.abc import Callable

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.errors import RunFailure
from armdraw_model.force_zero import ForceZero, along_normal
from armdraw_model.pen_path import PenPath
from armdraw_schemes.feeling import Feeler, Stage, deepest

LANDING_SPEED = 0.005
FASTEST = 0.025
"""Along the normal, m/s: toward a sheet that is yet to be found, and while following it."""

BANDWIDTH = 18.0
"""How quickly an error of force decays, 1/s. A servo that lags 35 ms then hardly overshoots."""

SMOOTHING = 0.02
"""Touching and leaving are judged from the force averaged over this long, s."""

STIFFNESS = (200.0, 50_000.0)
"""The range of the pen's stiffness, N/m, as a landing measures it."""

STALE, SILENT = 0.04, 0.25
"""After the first of these times with no reading the pen keeps its height. After the second it
stops, s."""

NO_READINGS = "The force sensor is silent. Check its driver, and the topic given to --wrench."


class Admittance(Feeler):
    """ż = BANDWIDTH (F - ``force``) / k, with the stiffness k that the landings have shown.

    Args:
        force: To press with, N.
        read: Gives the sensor's newest force (3,) in the axes of ``tool0``, N, and its age, s.
    """

    def __init__(
        self, cell: Cell, path: PenPath, force: float, read: Callable[[], tuple[Array, float]]
    ) -> None:
        super().__init__(cell, path)
        self._wanted, self._read = force, read
        self._zero = ForceZero()
        self._force, self._fresh = 0.0, False
        self._smooth = np.zeros(2)  # The force, and the measured height.
        self._light: Array | None = None  # The last of those at which the pen hardly pressed.
        self._pressed = np.zeros(
            2
        )  # What all landings added to the force, and took off the height.

    @property
    def stiffness(self) -> float:
        """Of the pen on the sheet, N/m. Until it is measured, the stiffest is the safest guess."""
        force, depth = self._pressed
        return float(np.clip(force / depth, *STIFFNESS)) if depth > 0 else STIFFNESS[1]

    def sense(self, time: float, q: Array, period: float) -> None:
        reading, age = self._read()
        if age > SILENT:
            raise RunFailure(NO_READINGS)
        pose, self._fresh = self._cell.pen_pose(q), age <= STALE
        normal = float(along_normal(self._cell, pose, reading))
        if time <= 0 or self.stage is Stage.TRAVELLING:
            self._zero.learn(normal, afresh=time <= 0)
        self._force = normal - self._zero.value
        self._smooth += min(period / SMOOTHING, 1) * ((self._force, pose[2, 3]) - self._smooth)
        if time > 0 and abs(self._force) > (most := self._cell.safety.max_force):
            raise RunFailure(
                f"The pen met {abs(self._force):.1f} N, and the limit is {most:g} N. Check for "
                "something in its way, and that its spring has travel left."
            )

    def _land(self, period: float, stopping: bool) -> bool:
        if self._smooth[0] < self._wanted / 3:
            self._light = self._smooth.copy()
            self._require_within_search("Check the sheet and the sensor.")
        self._require_paper()
        if self._smooth[0] < 0.85 * self._wanted:
            self.offset -= LANDING_SPEED * period * self._fresh
            return False
        if self._light is not None:
            self._pressed += (self._smooth - self._light) * (1, -1)
        self._light = None
        return True

    def _draw(self, period: float) -> None:
        speed = BANDWIDTH * (self._force - self._wanted) / self.stiffness
        self.offset += min(max(speed, -FASTEST), FASTEST) * period * self._fresh
        self._require_paper()

    def _require_paper(self) -> None:
        if abs(self._height) > (most := deepest(self._cell)):
            raise RunFailure(
                f"The pen is {1000 * most:g} mm from where the paper should be, and does not press "
                f"with {self._wanted:g} N. Check the sheet, or lower --force for a soft pen."
            )

    def _is_free(self) -> bool:
        self._require_paper()
        return bool(self._smooth[0] < min(0.3, self._wanted / 3))
