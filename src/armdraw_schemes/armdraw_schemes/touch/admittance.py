"""Hold the pen on the sheet with a set force: it gives way in proportion to the force's error."""

import math

from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.touch.feeling import Feeler, Stage
from armdraw_schemes.touch.force_sensor import DRIFT, ForceSensor, PenFailure

LANDING_SPEED = 0.005
"""The fastest that the pen comes down to find the sheet, m/s."""

FASTEST = 0.025
"""The fastest that the pen rises or sinks to follow the sheet, m/s."""

BANDWIDTH, SERVO_LAG = 18.0, 0.035
"""An error of force decays at this rate, 1/s, at which a servo of this lag, s, hardly overshoots.
A slow sensor lowers the rate."""

SMOOTHING = 0.02
"""A landing is judged from the force averaged over this long, s."""

CONFIRMING = 0.06
"""The pen has landed once it has pressed for this long, s."""

ZEROING = 0.2
"""The sensor's zero is its mean over about this long after each lift, s."""

DRIFT_SHARE = 0.25
"""The pen is lifted for a new zero before the drift can reach this share of the set force."""

STIFFNESS = (200.0, 50_000.0)
"""The measured stiffness of the pen is kept within this range, N/m."""

STALE = 0.04
"""When a new reading is this late, s, the pen keeps its height."""


class Admittance(Feeler):
    """ż = BANDWIDTH (F - ``force``) / k, with the stiffness k that the landings have shown.

    Args:
        force: To press with, N.
        careful_speed: The fastest landing that the arm could stop in time, m/s.
    """

    def __init__(
        self, cell: Cell, path: PenPath, force: float, sensor: ForceSensor, careful_speed: float
    ) -> None:
        super().__init__(cell, path, longest_down=DRIFT_SHARE * force / DRIFT)
        self._wanted, self._sensor = force, sensor
        self._speed = min(LANDING_SPEED, careful_speed)
        self._bandwidth = min(BANDWIDTH, 0.8 / (SERVO_LAG + sensor.latency))
        self._sensor_in_pen = cell.pen_in_tool[:3, :3].T @ sensor.in_tool
        # The sheet can only push, so the first landing shows the sensor's sign. Until then it is 0.
        self._sign = self._zero = self._lifted_for = self._pressed_for = 0.0
        self._force = self._smooth_force = self._smooth_height = 0.0
        self._fresh = False
        # The smoothed force and height when this landing last pressed only lightly.
        self._light: tuple[float, float] | None = None
        # From there to their ends, all landings together gained this force over this depth.
        self._gained_force = self._gained_depth = 0.0
        # The offset at which the pen last pressed on the sheet.
        self._pressed_at = 0.0

    @property
    def stiffness(self) -> float:
        """Of the pen on the sheet, N/m. Until it is measured, the stiffest is the safest guess."""
        force, depth = self._gained_force, self._gained_depth
        softest, stiffest = STIFFNESS
        return min(max(force / depth, softest), stiffest) if depth > 0 else stiffest

    def sense(self, time: float, q: Array, period: float, now: float) -> None:
        sensor, pose = self._sensor, self._cell.pen_pose(q)
        self._fresh = sensor.age(now) <= STALE + sensor.period
        normal = float(pose[2, :3] @ self._sensor_in_pen @ sensor.force)
        self._learn_zero(normal, time, period)
        self._force = normal - self._zero
        share = min(period / SMOOTHING, 1)
        self._smooth_force += share * (self._force - self._smooth_force)
        self._smooth_height += share * (float(pose[2, 3]) - self._smooth_height)

    def _learn_zero(self, normal: float, time: float, period: float) -> None:
        """Average the readings until the approach ends, and for a while after each lift."""
        in_air = self.stage in (Stage.TRAVELLING, Stage.ZEROING)
        self._lifted_for = self._lifted_for + period if in_air else 0.0
        waited = self._lifted_for - SERVO_LAG - self._sensor.latency
        if waited > 0 and (time <= 0 or waited < ZEROING):
            self._zero += (normal - self._zero) * period / max(min(waited, ZEROING), period)
        elif self.stage is not Stage.DRAWING:  # The pen may touch, so follow no faster than drift.
            self._zero += min(max(normal - self._zero, -2 * DRIFT * period), 2 * DRIFT * period)

    def _land(self, period: float) -> bool:
        force = self._sign * self._smooth_force if self._sign else abs(self._smooth_force)
        step = self._speed * period * self._fresh
        self._require_paper()
        if force < self._wanted / 3:
            self._light, self._pressed_for = (force, self._smooth_height), 0.0
            self._require_within_search("Check the sheet and the sensor.")
        if self._light is None:  # The pen came in pressing. It rises, to land from the air.
            self.offset += step
        elif force < (0.6 if self._pressed_for else 0.85) * self._wanted:
            self.offset, self._pressed_for = self.offset - step, 0.0
        else:
            self._pressed_for += period * self._fresh
        if self._light is None or self._pressed_for < CONFIRMING + self._sensor.latency:
            return False
        self._sign = math.copysign(1.0, self._smooth_force)
        self._gained_force += force - self._light[0]
        self._gained_depth += self._light[1] - self._smooth_height
        self._light, self._pressed_for, self._pressed_at = None, 0.0, self.offset
        return True

    def _draw(self, period: float) -> None:
        force = self._sign * self._force
        speed = self._bandwidth * (force - self._wanted) / self.stiffness
        self.offset += min(max(speed, -FASTEST), FASTEST) * period * self._fresh
        self._require_paper()
        if force > self._wanted / 2:
            self._pressed_at = self.offset
        elif self._pressed_at - self.offset > max(self._cell.pen_travel - self._pressed_in, 0.0005):
            raise PenFailure(
                "The pen sank by its spring's travel, and the force did not come back. Check the "
                "sensor, and look for a hole or an edge under the pen."
            )

    @property
    def _pressed_in(self) -> float:
        return self._wanted / self.stiffness

    def _require_paper(self) -> None:
        cell = self._cell
        if not -cell.max_depth(feeling=True) < self._height < 2 * self.roughness:
            raise PenFailure(
                f"The pen is {abs(1000 * self._height):.0f} mm from where the paper should be, and "
                f"does not press with {self._wanted:g} N. Check the sheet, or lower --force for a "
                "soft pen."
            )
