"""What the two streaming schemes share: their interface, the pose error and the rate limit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell


def pose_error(pose: Array, target: Array) -> Array:
    """Return the move from ``pose`` to ``target`` in the axes of ``pose``: m, then rad."""
    to_body = pose[:3, :3].T
    turn = se3.so3_log(to_body @ target[:3, :3])
    return np.concatenate([to_body @ (target[:3, 3] - pose[:3, 3]), turn])


def limit_step(step: Array, longest: Array) -> Array:
    """Shorten a joint step as a whole until no joint moves more than ``longest``, rad."""
    return step / max(1.0, float((np.abs(step) / longest).max()))


@dataclass(frozen=True)
class CartesianLaw(ABC):
    """Turns pen poses into joint positions, one cycle at a time."""

    cell: Cell

    @abstractmethod
    def command(self, q: Array, last: Array, wanted: Array, target: Array, period: float) -> Array:
        """Return the joint positions to command next, rad.

        Args:
            q: The measured joint angles.
            last: The joint positions that were commanded last.
            wanted: The pose of ``pen_tip`` in ``paper`` that the path asks for now.
            target: The pose that it asks for one cycle on.
            period: How much of the path's time that cycle covers, s.
        """
