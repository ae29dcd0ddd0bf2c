"""A six-axis force sensor at ``tool0``, with a real one's errors and faults, all seeded."""

import math
from collections.abc import Callable

import numpy as np

from armdraw_model.arrays import Array
from armdraw_plant.plant_settings import PlantSettings

LEVER = 0.05
"""The sensor's errors in torque are those in force times this, m."""

OFFSET_LOAD = 10.0
"""A contact of this force or more leaves the whole of ``force_offset_n`` behind, N."""

OFFSET_FADING = 30.0
"""The time constant with which that offset fades, s."""

SPIKE_PERIOD, SPIKE_READINGS = 0.7, 2
"""A spike comes this often on average, s, and lasts for so many readings."""


class ForceSensor:
    """Turns the true force and torque into readings, in the same axes.

    Attributes:
        silent: While it is set, no reading comes.
        frozen: While it is set, the last reading comes again and again.
    """

    def __init__(self, settings: PlantSettings) -> None:
        self._settings = settings
        self.silent = self.frozen = False
        self._random = np.random.default_rng([settings.seed, 1])
        scale = np.repeat([1.0, LEVER], 3)
        signs = self._random.choice([-1.0, 1.0], (2, 6))
        self._bias = settings.force_bias_n * scale * signs[0]
        self._drift = settings.force_drift_n_s * scale * signs[1]
        self._sigma = settings.force_noise_n * scale
        self._period = 1 / (settings.force_rate_hz or math.inf)
        self._reading, self._read_at = self._bias, -math.inf
        self._offset = np.zeros(6)
        self._spike, self._spike_left, self._spike_at = np.zeros(6), 0, 0.0

    def read(self, wrench: Array, time: float) -> Array | None:
        """Return the reading for a true force and torque, (6,), at ``time``, s, if one is due."""
        if self.silent or time - self._read_at < self._period - 1e-9:
            return None
        elapsed, self._read_at = time - self._read_at, time
        if not self.frozen:
            self._keep_offset(wrench, elapsed)
            noise = self._sigma * self._random.standard_normal(6)
            self._reading = self.steady(wrench, time) + noise + self._next_spike(time)
        return self._reading

    def zero(self, wrench: Array, time: float) -> None:
        """Set the bias so that the true ``wrench`` reads as zero at ``time``, s."""
        self._bias = self._bias - self.steady(wrench, time)

    def newest(self, wrench: Callable[[], Array], time: float, cycle: float) -> Array:
        """Return the last reading, after taking one if none was taken for a ``cycle``, s."""
        if time - self._read_at > cycle - 1e-9:
            self.read(wrench(), time)
        return self._reading

    def steady(self, wrench: Array, time: float) -> Array:
        """Return what a true ``wrench`` reads as on average at ``time``, s."""
        return self._settings.force_gain * wrench + self._bias + self._offset + self._drift * time

    def _keep_offset(self, wrench: Array, elapsed: float) -> None:
        """A load leaves an offset in its own direction, which fades."""
        left = self._settings.force_offset_n * wrench / max(math.hypot(*wrench[:3]), OFFSET_LOAD)
        faded = self._offset * math.exp(-elapsed / OFFSET_FADING)
        self._offset = left if left.dot(left) > faded.dot(faded) else faded

    def _next_spike(self, time: float) -> Array:
        if self._settings.force_spike_n and time >= self._spike_at:
            self._spike_at = time + SPIKE_PERIOD * self._random.uniform(0.5, 1.5)
            self._spike_left = SPIKE_READINGS
            self._spike[2] = self._settings.force_spike_n * self._random.choice([-1.0, 1.0])
        self._spike_left -= 1
        return self._spike * (self._spike_left >= 0)
