"""How the planner spends the options' limits, and how much one plan may hold."""

from dataclasses import dataclass

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

SHORTEST_STROKE = 0.02
"""Even a dot lasts this long, s, so that joint states show it."""

MOST_TICKS = 4_000_000
LONGEST_TRACK = 2000.0
"""What one plan may hold: samples of the motion, and metres of strokes and moves."""

SPEED_SHARE, ACCEL_SHARE, TOLERANCE_SHARE = 0.999, 0.99, 0.98
"""The controller interpolates joints, not the tip. These shares leave room for the difference."""

_SHORTEST_TICK, _LONGEST_TICK = 0.002, 0.016
_MOST_SMOOTHING = 25e-6


@dataclass(frozen=True)
class Budget:
    """The options' limits as the planner spends them, in m and s.

    Attributes:
        speed: Of the inking tip.
        accel: Of the inking tip.
        tick: The time between samples of the motion.
        leeway: The part of the tolerance that smoothing leaves for blends.
    """

    speed: float
    accel: float
    tick: float
    leeway: float

    @classmethod
    def of(cls, options: DrawingOptions) -> "Budget":
        """Choose the longest tick at which smoothing costs at most a quarter of the tolerance."""
        tolerance = TOLERANCE_SHARE * options.tolerance / 1000
        accel = ACCEL_SHARE * options.accel / 1000
        smoothing = min(tolerance / 4, _MOST_SMOOTHING)
        tick = min(np.sqrt(6 * smoothing / accel), _LONGEST_TICK)
        if options.timing == "cubic":  # Its acceleration jumps at a stop, which a long tick blurs.
            tick /= 2
        tick = max(tick, _SHORTEST_TICK)
        accel = min(accel, 6 * smoothing / tick**2)
        speed = SPEED_SHARE * options.speed / 1000
        return cls(speed, accel, float(tick), tolerance - accel * tick**2 / 6)

    @property
    def longest(self) -> float:
        """The most time that one plan holds, s."""
        return MOST_TICKS * self.tick

    @property
    def shortest_stroke(self) -> float:
        """The least time on the paper, s. With fewer than three samples a dot would not touch."""
        return max(SHORTEST_STROKE, 3 * self.tick)

    def check_duration(self, duration: float) -> None:
        """Refuse a drawing that takes at least ``duration``, s, if one plan cannot hold that."""
        if duration > self.longest:
            raise Refusal(
                f"The drawing would take at least {duration / 3600:.1f} hours, and at these limits "
                f"one plan holds {self.longest / 3600:.1f}. Raise --speed or --tolerance, lower "
                "--lift, or split the drawing."
            )
