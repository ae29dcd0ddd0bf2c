"""Zero-lag filters and central differences, along the first axis of evenly spaced samples."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array

Smoother = Callable[[Array], Array]


@dataclass(frozen=True)
class Butterworth:
    """A second-order low-pass, run forward and backward. The cut-off is that of one pass."""

    cutoff_hz: float = 6.0

    def __call__(self, values: Array, step: float) -> Array:
        """Smooth samples that are ``step`` seconds apart."""
        if not 0.1 <= self.cutoff_hz < 0.4999 / step:
            raise Refusal(
                f"A cut-off of {self.cutoff_hz:g} Hz does not suit markers at {1 / step:.4g} Hz. "
                f"Give a --cutoff from 0.1 to below {0.5 / step:.4g}."
            )
        sections = signal.butter(2, self.cutoff_hz, fs=1 / step, output="sos")
        settling = min(len(values) - 1, round(3 / (self.cutoff_hz * step)))
        return signal.sosfiltfilt(sections, values, axis=0, padlen=settling)

    def __str__(self) -> str:
        return f"a zero-lag Butterworth filter at {self.cutoff_hz:g} Hz"


@dataclass(frozen=True)
class MovingAverage:
    """The mean of an odd number of samples, centred."""

    window: int = 5

    def __call__(self, values: Array, step: float) -> Array:
        """Smooth samples; the window counts samples, whatever ``step`` is."""
        if self.window % 2 == 0 or not 0 < self.window <= len(values):
            raise Refusal(
                f"A window of {self.window} frames cannot be centred on a frame of this trial. "
                f"Give an odd --window from 1 to {len(values)}."
            )
        half = self.window // 2
        # Turning the ends about their last sample keeps a steady motion steady.
        widths = [(half, half)] + [(0, 0)] * (values.ndim - 1)
        padded = np.pad(values, widths, mode="reflect", reflect_type="odd")
        return ndimage.uniform_filter1d(padded, self.window, axis=0)[half : half + len(values)]

    def __str__(self) -> str:
        return f"a centred moving average of {self.window} frames"


def derivatives(values: Array, step: float, smooth: Smoother | None = None) -> tuple[Array, Array]:
    """Return the first and second derivative by central differences, each smoothed if asked."""

    def differentiate(samples: Array) -> Array:
        rate = np.gradient(samples, step, axis=0, edge_order=2)
        return smooth(rate) if smooth else rate

    velocity = differentiate(values)
    return velocity, differentiate(velocity)
