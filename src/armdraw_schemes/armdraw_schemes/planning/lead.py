"""Commands that lead a lagging servo, so that the arm moves as planned."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Tuning

CLOSEST_KNOTS = 0.002
"""A correction's knot that is nearer than this to one of the motion's is left out, s."""


@dataclass(frozen=True)
class Correction:
    """What has been learnt to add to a path's joints.

    At a lower pace, as in a stop, the part that makes up for the servo's delay shrinks with the
    speed, and the rest with its square, as accelerations do.

    Attributes:
        turns: The correction at full pace, on the path's clock, rad.
        delay: That first part is the joints' rates times this, s.
        scaling: The robot's speed scaling, 0 to 1.
    """

    turns: Spline
    delay: float
    scaling: float = 1.0

    def added_to(self, motion: Spline, clock: Callable[[Array], tuple[Array, Array]]) -> Spline:
        """Correct a motion whose ``clock`` gives, for its times, the path's times and pace."""
        knots, own = motion.times, self.turns.times
        own = own[(own > knots[0]) & (own < knots[-1])]
        after = knots.searchsorted(own)
        apart = np.minimum(knots[after] - own, own - knots[after - 1]) > CLOSEST_KNOTS
        finer = motion.on(np.union1d(knots, own[apart]))

        def added(times: Array) -> Array:
            path_times, pace = clock(times)
            pace, ahead = self.scaling * pace[:, None], self.delay * motion.sample(times)[1]
            return pace**2 * self.turns.sample(path_times)[0] + self.scaling * (1 - pace) * ahead

        rates = (added(finer.times + 1e-6) - added(finer.times - 1e-6)) / 2e-6
        rates[[0, -1]] = 0
        return Spline(finer.times, finer.values + added(finer.times), finer.rates + rates)


def lead(motion: Spline, tuning: Tuning | None) -> Spline:
    """Invert each joint's first-order lag τ and delay d: u(t) = q(t + d) + τ q̇(t + d).

    The result starts and ends at rest where ``motion`` does, a little earlier and later.
    """
    if tuning is None:
        return motion
    lag, delay = tuning.lag, tuning.delay
    times = motion.times - delay.mean()
    spread = np.abs(delay - delay.mean()).max() + 0.008
    times = np.concatenate([[times[0] - spread], times, [times[-1] + spread]])
    values, rates = np.empty((2, len(times), len(lag)))
    for joint in range(len(lag)):
        alone = Spline(motion.times, motion.values[:, [joint]], motion.rates[:, [joint]])
        q, rate, _ = alone.sample(times + delay[joint])
        # The acceleration may jump at a knot. Take the mean of both sides.
        before, after = (alone.sample(times + delay[joint] + side)[2] for side in (-1e-6, 1e-6))
        values[:, joint] = (q + lag[joint] * rate)[:, 0]
        rates[:, joint] = (rate + lag[joint] * (before + after) / 2)[:, 0]
    rates[[0, -1]] = 0
    return Spline(times, values, rates)


def blend(old: Spline, new: Spline, start: float, end: float) -> Spline:
    """Keep to ``old`` until ``start``, s, and go over smoothly to ``new`` by ``end``."""
    x = np.linspace(0, 1, 2 + int((end - start) / 0.008))[:, None]
    times = start + (end - start) * x[:, 0]
    (q, rate, _), (new_q, new_rate, _) = old.sample(times), new.sample(times)
    share, share_rate = x * x * (3 - 2 * x), 6 * x * (1 - x) / (end - start)
    rates = rate + share * (new_rate - rate) + share_rate * (new_q - q)
    between = Spline(times, q + share * (new_q - q), rates)
    before = old.between(max(float(old.times[0]), start - 2.0), start)
    return before.then(between).then(new.between(end, new.duration))
