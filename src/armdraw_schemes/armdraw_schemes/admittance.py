"""Hold the pen on the sheet with a set force: it gives way in proportion to the force's error."""

from collections.abc import Callable

from armdraw_common.errors import RunFailure
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.force_zero import ForceZero, along_normal
from armdraw_model.pen_path import PenPath
from armdraw_schemes.feeling import Feeler, Stage, deepest

LANDING_SPEED = 0.005
"""How fast the pen comes down to find the sheet, m/s."""

FASTEST = 0.025
"""The fastest that the pen rises or sinks to follow the sheet, m/s."""

BANDWIDTH = 18.0
"""How quickly an error of force decays, 1/s. A servo that lags 35 ms then hardly overshoots."""

SMOOTHING = 0.02
"""Touching and leaving are judged from the force averaged over this long, s."""

STIFFNESS = (200.0, 50_000.0)
"""The measured stiffness of the pen is kept within this range, N/m."""

STALE, SILENT = 0.04, 0.25
"""With no reading for ``STALE`` s the pen keeps its height. After ``SILENT`` s the arm stops."""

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
        self._smooth_force = self._smooth_height = 0.0
        # The smoothed force and height when this landing last pressed only lightly.
        self._light: tuple[float, float] | None = None
        # From there to their ends, all landings together gained this force over this depth.
        self._gained_force = self._gained_depth = 0.0

    @property
    def stiffness(self) -> float:
        """Of the pen on the sheet, N/m. Until it is measured, the stiffest is the safest guess."""
        force, depth = self._gained_force, self._gained_depth
        softest, stiffest = STIFFNESS
        return min(max(force / depth, softest), stiffest) if depth > 0 else stiffest

    def sense(self, time: float, q: Array, period: float) -> None:
        reading, age = self._read()
        if age > SILENT:
            raise RunFailure(NO_READINGS)
        pose, self._fresh = self._cell.pen_pose(q), age <= STALE
        normal = float(along_normal(self._cell, pose, reading))
        if time <= 0 or self.stage is Stage.TRAVELLING:
            self._zero.learn(normal, afresh=time <= 0)
        self._force = normal - self._zero.value
        share = min(period / SMOOTHING, 1)
        self._smooth_force += share * (self._force - self._smooth_force)
        self._smooth_height += share * (float(pose[2, 3]) - self._smooth_height)
        if time > 0 and abs(self._force) > (most := self._cell.safety.max_force):
            raise RunFailure(
                f"The pen met {abs(self._force):.1f} N, and the limit is {most:g} N. Check for "
                "something in its way, and that its spring has travel left."
            )

    def _land(self, period: float, stopping: bool) -> bool:
        if self._smooth_force < self._wanted / 3:
            self._light = (self._smooth_force, self._smooth_height)
            self._require_within_search("Check the sheet and the sensor.")
        self._require_paper()
        if self._smooth_force < 0.85 * self._wanted:
            self.offset -= LANDING_SPEED * period * self._fresh
            return False
        if self._light is not None:
            self._gained_force += self._smooth_force - self._light[0]
            self._gained_depth += self._light[1] - self._smooth_height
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
        return self._smooth_force < min(0.3, self._wanted / 3)
