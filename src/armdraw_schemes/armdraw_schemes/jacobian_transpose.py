"""Jacobian-transpose control: Δq = α Jᵀ W e, with no inverse and no linear solve."""

from dataclasses import dataclass

import numpy as np

from armdraw_model.arrays import Array
from armdraw_schemes.cartesian_law import CartesianLaw, pose_error


@dataclass(frozen=True)
class JacobianTranspose(CartesianLaw):
    """Descends the weighted pose error from the measured joints towards the next pose.

    Attributes:
        steps: Steps in a cycle. One is the textbook law.
        rotation_length: The error in position, m, that weighs as much as one radian.
    """

    steps: int = 40
    rotation_length: float = 0.3

    def command(self, q: Array, last: Array, wanted: Array, target: Array, period: float) -> Array:
        pose, jacobian = self.cell.pen_pose_and_jacobian(q)
        rows = self.cell.task_rows
        scales = np.repeat([1.0, self.rotation_length], 3)[rows]  # the root of W
        jacobian = scales[:, None] * jacobian[rows]
        error = scales * pose_error(pose, target)[rows]
        # A step α Jᵀ e changes the error by -α J Jᵀ e. The Jacobian barely changes in a cycle.
        response = jacobian @ jacobian.T
        pull = np.zeros_like(error)
        for _ in range(self.steps):
            change = response.dot(error)
            if (size := change.dot(change)) < 1e-24:
                break
            step = error * (error.dot(change) / size)  # the α that leaves the least error
            pull += step
            error = error - response.dot(step)
        return q + jacobian.T @ pull
