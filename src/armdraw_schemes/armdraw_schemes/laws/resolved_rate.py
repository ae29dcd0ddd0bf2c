"""Resolved-rate control: q̇ = J⁺ (V + K e), with the body Jacobian at the pen's tip."""

from dataclasses import dataclass

import numpy as np

from armdraw_controllers.controller import Gain
from armdraw_model.arrays import Array
from armdraw_schemes.laws.cartesian_law import CartesianLaw, pose_error


@dataclass(frozen=True)
class ResolvedRate(CartesianLaw):
    """Feeds the path's twist V forward and the measured pose error e back.

    Attributes:
        gain: K, 1/s.
        damping_below: The singular value under which the inverse is damped.
    """

    gain: Gain = 8.0
    damping_below: Gain = 0.02

    def command(self, q: Array, last: Array, wanted: Array, target: Array, period: float) -> Array:
        pose, jacobian = self.cell.pen_pose_and_jacobian(q)
        error = pose_error(pose, wanted)
        path_step = pose_error(pose, target) - error  # V times the period, in the pen's axes
        rows, scales = self.cell.task_rows, self.task_scales()
        twist = scales * (path_step + self.gain * period * error)[rows]
        return last + self.invert(scales[:, None] * jacobian[rows], twist)

    def invert(self, jacobian: Array, twist: Array) -> Array:
        """Solve J q̇ = twist: exactly, except along singular values below ``damping_below``.

        Those get σ / (σ² + λ²) in place of 1 / σ, with λ² rising from 0 as σ falls.
        """
        left, values, right = np.linalg.svd(jacobian, full_matrices=False)
        gains = values / np.maximum(values, self.damping_below) ** 2
        return (gains * twist.dot(left)).dot(right)
