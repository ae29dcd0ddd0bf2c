"""Stop any motion in which the pen meets too great a force, or its sensor fails."""

import math
from collections import deque

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.planning.landings import SLOW_BELOW
from armdraw_schemes.touch.force_sensor import DRIFT, MEDIAN_OF, ForceSensor, PenFailure

LIFTED = 0.001
"""A tip that is this high over the expected sheet should touch nothing, m."""

LIFTED_SHARE = 0.3
"""There the limit is this share of the cell's, which stops the arm within the spring's travel."""

FREE_RISE, FREE_CHANGE = 0.0015, 0.7
"""A pen is off the paper if it rises by this much, m, while the force changes by less, N."""

FOLLOWING = 1.5 * DRIFT
"""The zero follows the readings this fast, N/s, so that no drift adds up to a false stop."""


class ForceGuard:
    """Judges the whole force's magnitude, so the sensor's axes and its sign do not matter.

    The zero is taken at the start, again at the end of the approach, and at every lift.

    Args:
        start: The joint angles from which the arm starts, rad.
        feeling: The pen finds the sheet's height itself, so it may touch above the expected one.
    """

    def __init__(self, cell: Cell, sensor: ForceSensor, start: Array, feeling: bool) -> None:
        self._cell, self._sensor, self._feeling = cell, sensor, feeling
        self._start = cell.pen_pose(start)[:3, 3]
        self._zero, self._count, self._judged_at = sensor.force, sensor.count, math.inf
        self._limit = cell.safety.max_force
        self._approaching = self._clear = True
        # The height and the force at which a rising pen passed LIFTED.
        self._rising: tuple[float, Array] | None = None
        self._heights: deque[float] = deque(maxlen=MEDIAN_OF)

    def check(self, now: float, time: float, q: list[float]) -> None:
        """Judge the newest reading at the robot's time ``now`` and the plan's ``time``, s.

        Raises:
            PenFailure: The arm must stop.
        """
        sensor = self._sensor
        if fault := sensor.fault(now):
            raise PenFailure(fault)
        if sensor.count == self._count:
            return
        step = FOLLOWING * max(now - self._judged_at, 0.0)
        self._count, self._judged_at = sensor.count, now
        self._zero = self._zero + np.minimum(np.maximum(sensor.force - self._zero, -step), step)
        tip = self._cell.pen_pose(q)[:3, 3]
        self._heights.append(float(self._cell.height_of(tip)))
        height = sorted(self._heights)[len(self._heights) // 2]  # As late as the force is.
        if not self._approaching:
            self._zero_after_lift(height)
        elif height < SLOW_BELOW and self._is_above_start(tip):
            self._zero = sensor.force  # An earlier stop may have left the pen pressing.
        force = math.dist(sensor.force, self._zero)
        if force > self._limit:
            raise PenFailure(
                f"The pen met {force:.1f} N, and the limit is {self._limit:g} N. Check for "
                "something in its way, and teach the paper again if it lies higher than it did."
            )
        lifted = self._clear and height < SLOW_BELOW and not (self._approaching or self._feeling)
        if lifted and force > LIFTED_SHARE * self._limit:
            raise PenFailure(
                f"The pen met {force:.1f} N while it was {1000 * height:.1f} mm above where the "
                "paper should be. Teach the paper again, or probe it."
            )
        if self._approaching and time >= 0:  # The tool has turned, and its weight with it.
            self._approaching, self._zero = False, sensor.force
            sensor.look_for_noise()

    def _is_above_start(self, tip: Array) -> bool:
        return math.dist(tip[:2], self._start[:2]) < 0.002 and tip[2] > self._start[2] - 0.0002

    def _zero_after_lift(self, height: float) -> None:
        force = self._sensor.force
        if height < LIFTED:
            self._clear, self._rising = False, None
        elif self._rising is None:
            self._rising = (height, force)
        elif not self._clear and height > self._rising[0] + FREE_RISE:
            self._clear = True
            if math.dist(force, self._rising[1]) < FREE_CHANGE:
                self._zero = force
