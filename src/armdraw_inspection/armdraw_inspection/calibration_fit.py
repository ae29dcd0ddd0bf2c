"""The pen's tip and the sheet's place, from ink that was drawn with the pen held in many ways.

The joints give the flange's pose at every moment. With the true tip in it, and the true sheet under
it, that pose must lead to the ink. Points are x + 1j * y on the paper, m.
"""

from dataclasses import dataclass

import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_inspection.outline import Points
from armdraw_inspection.strokes import Move, pairs, tree_of

LEVER = 0.1
"""A turn or a stretch is counted by how far it moves ink at this distance from the centre, m."""

MOST_GAIN = 12
"""An error in the ink may grow so many times in the fit. The whole pattern has about 5."""

OUTLIER = 0.002
"""Ink that lies this far from the fit is not the pattern's, m."""

TOO_FEW = (
    "Too few of the pattern's marks show to tell the pen's error from the sheet's. See that the "
    "pen inks at every tilt, and draw the pattern again."
)


@dataclass(frozen=True)
class Fit:
    """What explains the ink. All lengths are in metres.

    Attributes:
        tip: In ``tool0``, (3,).
        move: Takes a place in the cell's ``paper`` frame to the same place on the true sheet.
        stretch: By what share the ink is wider and taller than that explains, (2,).
        before, after: The ink's distance from where the cell has it, and from the fit, RMS.
        explained: The share of the ink that is no outlier.
    """

    tip: Array
    move: Move
    stretch: Array
    before: float
    after: float
    explained: float


def fit_ink(flanges: Array, tip: Array, middles: Points, across: Points, rough: Move) -> Fit:
    """Fit by iterated closest points, each of which counts only across its line.

    Args:
        flanges: The poses of ``tool0`` in the cell's ``paper`` while the pen drew, (n, 4, 4).
        tip: The cell's, in ``tool0``, (3,).
        middles, across: Points of the ink's middle line, and the unit vector across it at each.
        rough: The move of the ink as a whole.
    """
    levers, origins = (
        (flanges[:, 0, :3] + 1j * flanges[:, 1, :3]),
        flanges[:, :2, 3] @ np.array([1, 1j]),
    )
    believed = origins + levers @ tip

    def misses(values: Array, index: np.ndarray) -> Array:
        return np.real((middles - placed(values)[index]) * across.conj())

    def placed(values: Array) -> Points:
        points = _move(values)(believed + levers @ values[:3])
        return points + (values[6] * points.real + 1j * values[7] * points.imag) / LEVER

    values = np.array(
        [0, 0, 0, rough.shift.real, rough.shift.imag, np.angle(rough.factor) * LEVER, 0, 0]
    )
    for leeway in np.geomspace(0.005, 0.0003, 12):
        distances, index = tree_of(placed(values)).query(pairs(middles))
        weights = 1 / (1 + (distances / max(leeway, 2 * np.median(distances))) ** 2)
        now = misses(values, index)
        slopes = np.column_stack(
            [(now - misses(values + 1e-6 * one, index)) / 1e-6 for one in np.eye(8)]
        )
        system = slopes * weights[:, None]
        if np.linalg.svd(system, compute_uv=False)[-1] < np.linalg.norm(weights) / MOST_GAIN:
            raise Refusal(TOO_FEW)
        values += np.linalg.lstsq(system, now * weights, rcond=None)[0]
    near = distances < OUTLIER
    before = tree_of(believed).query(pairs(middles))[0]
    after = misses(values, index)[near if near.any() else slice(None)]
    return Fit(
        tip + values[:3],
        _move(values),
        values[6:] / LEVER,
        _rms(before[near] if near.any() else before),
        _rms(after),
        float(near.mean()),
    )


def _move(values: Array) -> Move:
    return Move(np.exp(1j * values[5] / LEVER), complex(*values[3:5]))


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))
