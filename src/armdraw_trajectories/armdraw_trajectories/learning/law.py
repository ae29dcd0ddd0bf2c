"""The learning law. It knows the arm only by the commands and the motions of earlier trials.

Signals are (n, d): samples at one steady rate, which begin and end at rest. With the command
u = target + c and the error e, the next correction is c + F (z − e). F is the filter that best
turns the measured motions back into their commands. z is the error that is left on purpose:
undoing a servo's lag and ringing wholly would take a command that no arm should be given.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from armdraw_model.arrays import Array

AHEAD, BEHIND = 24, 8
"""How many samples F reads to each side. A servo may trail by as many as it reads ahead."""

TAPS = BEHIND + 1 + AHEAD

SMOOTHNESS = 1e-3
"""What the square of the correction's second difference costs at least, beside the error's."""

FADE = 36
"""A correction fades in and out over so many samples."""

RIDGE = 1e-10
MOST_ROUNDS = 30

Usage = Callable[[Array], Array]


class Inverse:
    """Fits the filter F, by least squares over every axis of every trial so far."""

    def __init__(self) -> None:
        self._normal, self._cross = np.zeros((TAPS, TAPS)), np.zeros(TAPS)

    def add(self, command: Array, motion: Array) -> None:
        """Take a trial. Differences are fitted, so that an offset does not count."""
        for asked, moved in zip(np.diff(command, axis=0).T, np.diff(motion, axis=0).T, strict=True):
            windows = sliding_window_view(np.pad(moved, (BEHIND, AHEAD)), TAPS).copy()
            self._normal += windows.T @ windows
            self._cross += asked @ windows

    @property
    def taps(self) -> Array:
        """F's weights, from ``BEHIND`` samples before to ``AHEAD`` after, (TAPS,).

        F is small at frequencies where the motion is mostly noise, so little is learnt from those.
        """
        ridge = RIDGE * self._normal[0, 0] + 1e-30
        return np.linalg.solve(self._normal + ridge * np.eye(TAPS), self._cross)


def next_correction(
    correction: Array, error: Array, taps: Array, weights: Array, usage: Usage
) -> Array:
    """Return the correction with the least weighted error that keeps the command within limits.

    Args:
        error: The motion under ``correction``, less the target.
        weights: How much each sample's error matters, (n,), up to 1.
        usage: Gives the share of its limits that a correction takes at each sample, (n,).
    """
    whole = correction - _filtered(taps, _fade(len(error)) * error)
    return _within_limits(whole, correction, taps, weights, usage)


def unrehearsed_correction(target: Array, taps: Array, weights: Array, usage: Usage) -> Array:
    """Return a correction for a target that has had no trial, from F alone."""
    padded = np.pad(target, ((BEHIND, AHEAD), (0, 0)), mode="edge")
    whole = _filtered(taps, padded)[BEHIND:-AHEAD] - taps.sum() * target
    return _within_limits(whole, np.zeros_like(target), taps, weights, usage)


def _within_limits(whole: Array, known: Array, taps: Array, weights: Array, usage: Usage) -> Array:
    """Soften the correction that would leave no error. ``known`` is one that is allowed."""
    from scipy.ndimage import maximum_filter1d, uniform_filter1d

    fade, costs = _fade(len(whole)), np.full(len(whole), SMOOTHNESS)
    for _ in range(MOST_ROUNDS):
        tried = fade * (whole + _filtered(taps, _error_to_leave(whole, taps, weights, costs)))
        if (used := usage(tried)).max() <= 1:
            return tried
        # Make bending dearer, but only around the places where the command asks too much.
        over = np.where(used > 0.98, np.minimum(1.2 * used**2, 10), 1)
        costs = np.minimum(costs * uniform_filter1d(maximum_filter1d(over, 3), 3), 1e4)
    steps = (known + share * (tried - known) for share in 0.8 ** np.arange(1, 15))
    return next((step for step in steps if usage(step).max() <= 1), known)


def _filtered(taps: Array, signal: Array, behind: int = BEHIND) -> Array:
    """Apply weights that begin ``behind`` samples back. The signal is zero outside itself."""
    padded = np.pad(signal, ((behind, len(taps) - 1 - behind), (0, 0)))
    return np.column_stack([np.correlate(axis, taps) for axis in padded.T])


def _error_to_leave(whole: Array, taps: Array, weights: Array, costs: Array) -> Array:
    """Minimise Σ weights z² + Σ costs (Δ²(whole + F z))², whose normal equations are banded."""
    from scipy.linalg import solveh_banded

    second = np.array([1.0, -2.0, 1.0])
    bend, behind = np.convolve(taps, second), BEHIND + 1
    width = len(bend)
    # Row m of `around` has the costs of the samples whose bending reads z[m], by tap.
    around = sliding_window_view(np.pad(costs, (width - 1 - behind, behind)), width)[:, ::-1]
    products = bend[:, None] * sliding_window_view(np.pad(bend, (0, width - 1)), width)
    bands = (around.copy() @ products).T
    bands[0] += weights
    pull = _filtered(bend[::-1], costs[:, None] * _filtered(second, whole, 1), width - 1 - behind)
    return -solveh_banded(bands, pull, overwrite_ab=True, lower=True, check_finite=False)


def _fade(count: int) -> Array:
    x = np.minimum(np.minimum(np.arange(count), np.arange(count)[::-1]) / FADE, 1)[:, None]
    return x**3 * (10 - 15 * x + 6 * x**2)
