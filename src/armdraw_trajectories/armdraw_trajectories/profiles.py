"""Cubic and quintic segments: the polynomials that meet given conditions at both ends."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array


@dataclass(frozen=True)
class Segment:
    """A polynomial motion of a number or a vector, from time 0 to ``duration``.

    Attributes:
        coefficients: (degree + 1, ...), of the powers of time / duration, the lowest first.
        duration: In seconds.
    """

    coefficients: Array
    duration: float

    def __post_init__(self) -> None:
        if not 0 < self.duration < np.inf:
            raise Refusal(f"A segment cannot last {self.duration} s. Give a positive duration.")

    def sample(self, times: ArrayLike) -> tuple[Array, Array, Array]:
        """Return positions, velocities and accelerations at ``times``, s.

        Each has the shape of ``times`` followed by the shape of the end conditions. A time outside
        the segment counts as its nearer end.
        """
        phase = np.clip(np.asarray(times, dtype=float) / self.duration, 0, 1)
        phase = np.reshape(phase, phase.shape + (1,) * (self.coefficients.ndim - 1))

        def derivative(order: int) -> Array:
            coefficients = polynomial.polyder(self.coefficients, order, 1 / self.duration)
            return np.asarray(polynomial.polyval(phase, coefficients, tensor=False))

        return derivative(0), derivative(1), derivative(2)


def cubic(
    start: ArrayLike,
    end: ArrayLike,
    duration: float,
    start_velocity: ArrayLike = 0.0,
    end_velocity: ArrayLike = 0.0,
) -> Segment:
    """Return the cubic with these positions and velocities at its ends. By default it rests."""
    p0, p1, v0, v1 = _in_phase(duration, (start, end), (start_velocity, end_velocity))
    rise = p1 - p0
    return Segment(np.array([p0, v0, 3 * rise - 2 * v0 - v1, v0 + v1 - 2 * rise]), duration)


def quintic(
    start: ArrayLike,
    end: ArrayLike,
    duration: float,
    start_velocity: ArrayLike = 0.0,
    end_velocity: ArrayLike = 0.0,
    start_acceleration: ArrayLike = 0.0,
    end_acceleration: ArrayLike = 0.0,
) -> Segment:
    """Return the quintic with these positions, velocities and accelerations at its ends."""
    p0, p1, v0, v1, a0, a1 = _in_phase(
        duration,
        (start, end),
        (start_velocity, end_velocity),
        (start_acceleration, end_acceleration),
    )
    rise = p1 - p0
    cube = 10 * rise - 6 * v0 - 4 * v1 - (3 * a0 - a1) / 2
    fourth = -15 * rise + 8 * v0 + 7 * v1 + (3 * a0 - 2 * a1) / 2
    fifth = 6 * rise - 3 * (v0 + v1) - (a0 - a1) / 2
    return Segment(np.array([p0, v0, a0 / 2, cube, fourth, fifth]), duration)


def _in_phase(duration: float, *derivatives: tuple[ArrayLike, ArrayLike]) -> list[Array]:
    """Turn each pair of time derivatives into derivatives by phase, all of one shape."""
    scaled = [
        np.asarray(value, dtype=float) * duration**order
        for order, pair in enumerate(derivatives)
        for value in pair
    ]
    return list(np.broadcast_arrays(*scaled))
