"""A motion of the joints for a law to follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array


@dataclass(frozen=True, init=False, eq=False)
class Reference:
    """Joint angles, speeds and accelerations, each (n, dof), at rising ``times`` (n,), s.

    The times may have any spacing. Speeds and accelerations that are left out are those of the
    cubic spline through the rest.
    """

    times: Array
    q: Array
    v: Array
    a: Array

    def __init__(
        self, times: ArrayLike, q: ArrayLike, v: ArrayLike | None = None, a: ArrayLike | None = None
    ) -> None:
        when = _finite("times", times)
        if when.ndim != 1 or len(when) < 2 or not (np.diff(when) > 0).all():
            raise Refusal("A reference needs two or more times, each later than the one before.")
        angles = _finite("q", q)
        if angles.ndim != 2 or len(angles) != len(when):
            raise Refusal(
                f"The reference's q has the shape {angles.shape}. Give a row of joint angles for "
                f"each of its {len(when)} times."
            )
        speeds = _rates("v", v, when, angles)
        vars(self).update(times=when, q=angles, v=speeds, a=_rates("a", a, when, speeds))

    @classmethod
    def fixed(cls, times: Array, target: ArrayLike) -> "Reference":
        """Return the reference that stays at ``target``, (dof,)."""
        q = np.tile(np.asarray(target, dtype=float), (len(times), 1))
        return cls(times, q, np.zeros_like(q), np.zeros_like(q))

    @classmethod
    def sines(
        cls, times: Array, amplitudes: ArrayLike, frequencies: ArrayLike, phases: ArrayLike = 0.0
    ) -> "Reference":
        """Return amplitude sin(frequency t + phase) for each joint, in rad, rad/s and rad."""
        amplitude, frequency = np.asarray(amplitudes), np.asarray(frequencies)
        angle = times[:, None] * frequency + np.asarray(phases)
        q = amplitude * np.sin(angle)
        return cls(times, q, amplitude * frequency * np.cos(angle), -(frequency**2) * q)

    @property
    def duration(self) -> float:
        """From the first time to the last, s."""
        return float(self.times[-1] - self.times[0])

    def resampled(self, step: float) -> "Reference":
        """Return the same motion every ``step``, s, from time 0, by cubics between the samples."""
        from scipy.interpolate import CubicHermiteSpline

        known = self.times - self.times[0]
        times = np.round(step * np.arange(int(self.duration / step + 1e-6) + 1), 12)
        if times.shape == known.shape and np.allclose(times, known, rtol=0, atol=1e-9):
            return Reference(times, self.q, self.v, self.a)
        speeds = CubicHermiteSpline(known, self.v, self.a)
        angles = CubicHermiteSpline(known, self.q, self.v)
        return Reference(times, angles(times), speeds(times), speeds(times, 1))


def _finite(name: str, values: ArrayLike) -> Array:
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if not np.isfinite(numbers).all():
        raise Refusal(f"The reference's {name} must be an array of finite numbers.")
    return numbers


def _rates(name: str, given: ArrayLike | None, times: Array, values: Array) -> Array:
    if given is None:
        from scipy.interpolate import CubicSpline

        return CubicSpline(times, values)(times, 1)
    if (rates := _finite(name, given)).shape != values.shape:
        raise Refusal(f"The reference's {name} has the shape {rates.shape}, and q {values.shape}.")
    return rates
