"""Jacobian-transpose control: Δq = α Jᵀ W e, with no inverse and no linear solve."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from armdraw_controllers.controller import Gain
from armdraw_model.arrays import Array
from armdraw_schemes.laws.cartesian_law import CartesianLaw, pose_error

STEP_RATE = 5000
"""Steps a second, by default: 40 in a UR5's cycle, and 10 in a UR5e's."""


@dataclass(frozen=True)
class JacobianTranspose(CartesianLaw):
    """Descends the weighted pose error from the measured joints towards the next pose.

    Attributes:
        steps: Steps in a cycle. One is the textbook law, and 0 stands for ``STEP_RATE``.
        rotation_length: The error in position, m, that weighs as much as one radian.
    """

    steps: Annotated[int, Field(ge=0, le=1000)] = 0
    rotation_length: Gain = 0.3

    def command(self, q: Array, last: Array, wanted: Array, target: Array, period: float) -> Array:
        pose, jacobian = self.cell.pen_pose_and_jacobian(q)
        rows = self.cell.task_rows
        scales = self.task_scales(self.rotation_length)  # W^½
        jacobian = scales[:, None] * jacobian[rows]
        error = scales * pose_error(pose, target)[rows]
        # A step α Jᵀ e changes the error by -α J Jᵀ e. The Jacobian barely changes in a cycle.
        response = jacobian.dot(jacobian.T)
        pull = np.zeros(len(rows))
        for _ in range(self.steps or round(STEP_RATE / self.cell.arm.rate_hz)):
            change = response.dot(error)
            if (size := change.dot(change)) < 1e-24:
                break
            step = error * (error.dot(change) / size)  # the α that leaves the least error
            pull += step
            error = error - response.dot(step)
        return q + pull.dot(jacobian)
