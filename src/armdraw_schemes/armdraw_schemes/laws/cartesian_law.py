"""What the streaming schemes share: their interface, the pose error and the rate limit."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from armdraw_model import chain
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell


def pose_error(pose: Array, target: Array) -> Array:
    """Return the move from ``pose`` to ``target`` in the axes of ``pose``: m, then rad."""
    # In plain floats, the small errors of a control loop take a fifth of the model's time.
    change = pose[:3, :3].T.dot(target[:3] - pose[:3])
    (xx, xy, xz, x), (yx, yy, yz, y), (zx, zy, zz, z) = change.tolist()
    if (cosine := 1 + (xx + yy + zz) / 2) < 0:
        return chain.pose_error(pose, target)
    u, v, w = (zy - yz) / 2, (xz - zx) / 2, (yx - xy) / 2
    sine = math.hypot(u, v, w)
    scale = math.atan2(sine, cosine) / sine if sine else 1.0
    return np.array([x, y, z, scale * u, scale * v, scale * w])


def limit_step(step: Array, longest: Array) -> Array:
    """Shorten a joint step as a whole until no joint moves more than ``longest``, rad."""
    excess = max(map(abs, (step / longest).tolist()))
    return step / excess if excess > 1 else step


@dataclass(frozen=True)
class CartesianLaw(ABC):
    """Turns pen poses into joint positions, one cycle at a time.

    A subclass is a scheme, and its annotated attributes with a default are its gains. A package
    names one in the entry point group ``armdraw.schemes``. Each motion gets a new instance.
    Where an arm has more joints than ``cell.task_rows``, the spare ones keep to the checked plan,
    whatever the law commands.
    """

    cell: Cell

    def task_scales(self, rotation_length: float = 1.0) -> Array:
        """Return a factor for each of the cell's ``task_rows``, so that gains suit any size of arm.

        The lengths of an arm from a file count in units of its reach.
        """
        arm = self.cell.arm
        per_metre = 1.0 if arm.closed_form else 1 / arm.reach
        return np.array([per_metre if row < 3 else rotation_length for row in arm.task_rows])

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
