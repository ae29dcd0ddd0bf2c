"""Inverse kinematics by iteration, for any arm:  q += step J^+ e."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arm import Arm, one_pose
from armdraw_model.arrays import Array
from armdraw_model.chain import pose_error

Method = Literal["dls", "pinv"]

_DAMPING_PER_ERROR = 0.05  # lambda^2 over |e|^2, where no damping is given


@dataclass(frozen=True, eq=False)
class Result:
    """An attempt's history, from the first guess on: joints (k, dof) and errors (k,) in m and rad.

    If it has not ``converged``, q is only where the search stopped.
    """

    converged: bool
    path: Array
    position_errors: Array
    rotation_errors: Array

    @property
    def q(self) -> Array:
        """The last joint angles."""
        return self.path[-1]

    @property
    def errors(self) -> Array:
        """The length of the whole error vector, with a metre counting as a radian."""
        return np.hypot(self.position_errors, self.rotation_errors)

    @property
    def iterations(self) -> int:
        """The number of steps taken."""
        return len(self.path) - 1


def solve(
    arm: Arm,
    pose: ArrayLike,
    q0: ArrayLike,
    *,
    method: Method = "dls",
    step: float = 1.0,
    damping: float | None = None,
    tolerance: float = 1e-9,
    max_iterations: int = 200,
    restarts: int = 0,
) -> Result:
    """Search from q0 for joints that put ``tool0`` at a pose in ``base``.

    The error e is the position error with the axis-angle error, in the tool's axes. Five joints
    leave out the turn about z, and fewer, or a planar arm's, use the position alone.
    ``pinv`` takes the pseudo-inverse of the body Jacobian.
    ``dls`` takes  J^T (J J^T + damping^2 I)^-1,  by default with a damping that shrinks with the
    error. After a failure it tries up to ``restarts`` seeded random starts, and returns the first
    attempt that converges, or else the one that ended nearest. Joint limits are not applied.
    """
    target, start = one_pose(pose), arm.chain.joint_array(q0)
    if start.ndim != 1 or not np.isfinite(start).all():
        raise Refusal(f"The first guess must be {arm.dof} finite joint angles.")
    if method not in ("dls", "pinv"):
        raise Refusal(f"There is no method {method!r}. Choose dls or pinv.")
    if not 0 < step < 2:
        raise Refusal(f"A step size of {step} cannot converge. Choose one above 0 and below 2.")
    if damping is not None and not 0 <= damping < np.inf:
        raise Refusal(f"The damping must be 0 or more, not {damping}.")
    if not tolerance > 0 or min(max_iterations, restarts) < 0:
        raise Refusal("The tolerance must be above 0, and iterations and restarts at least 0.")

    settings = step, 0.0 if method == "pinv" else damping, tolerance, max_iterations
    best = _descend(arm, target, start, *settings)
    if best.converged or not restarts:
        return best
    for guess in np.random.default_rng(0).uniform(-np.pi, np.pi, (restarts, arm.dof)):
        attempt = _descend(arm, target, guess, *settings)
        if attempt.converged:
            return attempt
        best = min(best, attempt, key=lambda result: result.errors[-1])
    return best


def matched_error(pose: Array, target: Array, rows: int) -> Array:
    """Return the first ``rows`` of the pose error. With five, the turn only aligns z."""
    if rows == 5:
        target = se3.make_pose(
            target[:3, 3], pose[:3, :3] @ se3.z_onto(target[:3, 2] @ pose[:3, :3])
        )
    return pose_error(pose, target)[:rows]


def _descend(
    arm: Arm,
    target: Array,
    q: Array,
    step: float,
    damping: float | None,
    tolerance: float,
    max_iterations: int,
) -> Result:
    rows = arm.matched_rows
    identity = np.eye(rows)
    path, errors = [], []
    while True:
        pose, jacobian = arm.chain.pose_and_jacobian(q)
        error, jacobian = matched_error(pose, target, rows), jacobian[:rows]
        path.append(q)
        errors.append(error)
        squared = float(error @ error)
        converged = squared <= tolerance**2
        if converged or len(path) > max_iterations:
            break
        damping_squared = _DAMPING_PER_ERROR * squared if damping is None else damping**2
        if damping_squared > 1e-14:
            damped = jacobian @ jacobian.T + damping_squared * identity
            q = q + step * (np.linalg.solve(damped, error) @ jacobian)
        else:
            q = q + step * np.linalg.lstsq(jacobian, error, rcond=1e-12)[0]
    history = np.array(errors)
    lengths = np.linalg.norm(history[:, :3], axis=1), np.linalg.norm(history[:, 3:], axis=1)
    return Result(converged, np.array(path), *lengths)
