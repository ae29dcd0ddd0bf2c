"""How hard the pen presses, by a sensor whose zero drifts, and whose axes may be any."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from armdraw_metrics.measuring.lines import Flags
from armdraw_model.arrays import Array

WINDOW = 15
"""The force is the median of so many rows, which keeps out noise and spikes."""

AIRBORNE = 0.012
"""A tip this high over the cell's sheet touches nothing, m."""

LEAST_LIFT, HIGH_LIFT = 0.0005, 0.005
"""A lower lift gives no zero. One that goes higher over ``AIRBORNE`` has its top there, m."""

TOP = 0.0005
"""The zero is taken within this of a lift's top, m."""

ZERO_ROWS, MOST_LIFTED_ROWS = 100, 5000


class FeltForce:
    """Takes a new zero at the top of every lift, and measures what is left.

    Args:
        way: The unit vector (3,) along which the paper is taken to push, until it is felt to.
    """

    def __init__(self, way: Array) -> None:
        self._rows = 0
        self._way = 0.1 * way
        self._recent = np.empty((0, 3))
        self._medians: list[Array] = []
        self._lift = np.empty((0, 5))  # The row's number, the reading and the height.
        self._zeros: list[Array] = []  # A row's number and the reading.

    def add(self, readings: Array, heights: Array, planned: Flags) -> tuple[Array, Array]:
        """Return each row's force along the way that it has mostly acted, and its steady size, N.

        Args:
            readings: (n, 3), N.
            heights: Of the tip over the cell's sheet, m.
            planned: Whether the plan has the pen down.
        """
        rows = np.column_stack([self._rows + np.arange(len(heights)), readings, heights])
        self._rows += len(rows)
        earlier = self._recent if len(self._recent) else readings[:1].repeat(WINDOW - 1, axis=0)
        joined = np.vstack([earlier, readings])
        self._recent = joined[1 - WINDOW :]
        medians = np.median(sliding_window_view(joined, WINDOW, axis=0), axis=2)
        self._medians.append(np.column_stack([medians, heights < AIRBORNE]).astype(np.float32))
        zeros = medians.copy()  # Until there is a zero, nothing is felt.
        for part in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(planned)) + 1):
            if planned[part[0]] or len(self._lift) > MOST_LIFTED_ROWS:
                self._zeros += _zeros_of(self._lift)
                self._lift = self._lift[:0]
            if not planned[part[0]]:
                self._lift = np.vstack([self._lift, rows[part]])
            if known := _zeros_of(self._lift) or self._zeros:
                zeros[part] = known[-1][1:]
        steady = np.linalg.norm(medians - zeros, axis=1) * (heights < AIRBORNE)
        self._way += steady**4 @ (medians - zeros)
        return (readings - zeros) @ self._way / np.linalg.norm(self._way), steady

    def in_hindsight(self) -> Array:
        """Return the running median of every row so far, without its delay or the zero's drift."""
        zeros = np.array([*self._zeros, *_zeros_of(self._lift)])
        if not len(zeros):
            return np.zeros(self._rows)
        rows, (*axes, low) = np.arange(self._rows), np.concatenate(self._medians).T
        later = np.minimum(rows + WINDOW // 2, self._rows - 1)
        squares = sum(
            (axis[later] - np.interp(rows, zeros[:, 0], zero)) ** 2
            for axis, zero in zip(axes, zeros.T[1:], strict=True)
        )
        return np.sqrt(squares) * low


def _zeros_of(lift: Array) -> list[Array]:
    """Return the zero as the top of a lift begins and as it ends, or nothing for too low a lift."""
    if not len(lift):
        return []
    heights = lift[:, 4]
    floor = min(max(heights[0], heights[-1]), AIRBORNE)
    peak = min(heights.max(), AIRBORNE + HIGH_LIFT)
    rise = peak - floor
    top = lift[heights > peak - min(0.3 * rise, TOP), :4]
    if rise < LEAST_LIFT or len(top) < WINDOW // 2:
        return []
    return [np.median(top[:ZERO_ROWS], axis=0), np.median(top[-ZERO_ROWS:], axis=0)]
