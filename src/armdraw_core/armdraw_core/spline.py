"""Cubic Hermite splines: what the trajectory controller makes of positions and velocities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arrays import Array


@dataclass(frozen=True)
class Spline:
    """A curve through ``values`` (n, d) with ``rates`` (n, d) at increasing ``times`` (n,), s."""

    times: Array
    values: Array
    rates: Array

    @property
    def duration(self) -> float:
        """The time of the last knot, s."""
        return float(self.times[-1])

    def between(self, start: float, end: float) -> "Spline":
        """Return the same curve from ``start`` to ``end``, s."""
        inside = np.searchsorted(self.times, [start + 1e-4, end - 1e-4])
        return self.on(np.concatenate([[start], self.times[inside[0] : inside[1]], [end]]))

    def on(self, times: Array) -> "Spline":
        """Return the spline with this one's values and rates at other knots."""
        return Spline(times, *self.sample(times)[:2])

    def then(self, other: "Spline") -> "Spline":
        """Append a spline that starts with this one's last value and rate."""
        return Spline(
            np.concatenate([self.times, other.times[1:] - other.times[0] + self.times[-1]]),
            np.concatenate([self.values, other.values[1:]]),
            np.concatenate([self.rates, other.rates[1:]]),
        )

    def value_at(self, time: float) -> Array:
        """Return one value (d,), as ``sample`` does, but fast enough for a control loop."""
        first = min(max(int(self.times.searchsorted(time)), 1), len(self.times) - 1) - 1
        knots = slice(first, first + 2)
        start, end = self.times[knots].tolist()
        span = end - start
        gone = min(max((time - start) / span, 0.0), 1.0)
        left, blend = 1 - gone, gone * gone * (3 - 2 * gone)
        by_rates = (span * gone * left * left, -span * gone * gone * left)
        return np.dot((1 - blend, blend), self.values[knots]) + np.dot(by_rates, self.rates[knots])

    def sample(self, times: ArrayLike) -> tuple[Array, Array, Array]:
        """Return values, rates and accelerations, each (..., d), at ``times`` (...).

        Outside the knots the curve stays at its nearer end.
        """
        clipped = np.minimum(np.maximum(times, self.times[0]), self.times[-1])
        first = np.minimum(self.times.searchsorted(clipped, "right"), len(self.times) - 1) - 1
        span = (self.times[first + 1] - self.times[first])[..., None]
        elapsed = (clipped - self.times[first])[..., None]
        value, rate, next_rate = self.values[first], self.rates[first], self.rates[first + 1]
        slope = (self.values[first + 1] - value) / span
        square = (3 * slope - 2 * rate - next_rate) / span
        cube = (rate + next_rate - 2 * slope) / span**2
        return (
            value + elapsed * (rate + elapsed * (square + elapsed * cube)),
            rate + elapsed * (2 * square + 3 * elapsed * cube),
            2 * square + 6 * elapsed * cube,
        )
