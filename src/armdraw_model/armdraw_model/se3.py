"""Rotations (3, 3), poses (4, 4) and twists (6,), batched over any leading axes.

A twist is (linear, angular). ``a_in_b`` names the pose of frame a in frame b. SciPy's
``Rotation`` is not used: it is several times slower for one pose, and slow to import.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arrays import Array

_SERIES_BELOW = 1e-2  # rad: below this the closed forms lose digits to cancellation


def hat(vector: ArrayLike) -> Array:
    """Return the matrix that takes the cross product with ``vector``."""
    x, y, z = np.moveaxis(np.asarray(vector, dtype=float), -1, 0)
    matrix = np.zeros((*x.shape, 3, 3))
    matrix[..., 2, 1], matrix[..., 0, 2], matrix[..., 1, 0] = x, y, z
    matrix[..., 1, 2], matrix[..., 2, 0], matrix[..., 0, 1] = -x, -y, -z
    return matrix


def vee(matrix: Array) -> Array:
    """Return the vector of a skew-symmetric matrix: the inverse of ``hat``."""
    return matrix[..., (2, 0, 1), (1, 2, 0)]


def make_pose(position: ArrayLike = (0, 0, 0), rotation: ArrayLike | None = None) -> Array:
    """Return the pose with this position (m) and rotation matrix (none by default)."""
    position = np.asarray(position, dtype=float)
    rotation = np.eye(3) if rotation is None else np.asarray(rotation, dtype=float)
    pose = np.zeros((*np.broadcast_shapes(position.shape[:-1], rotation.shape[:-2]), 4, 4))
    pose[..., :3, :3], pose[..., :3, 3], pose[..., 3, 3] = rotation, position, 1.0
    return pose


def inverse(pose: Array) -> Array:
    """Return b_in_a, given a_in_b."""
    transposed = pose[..., :3, :3].swapaxes(-1, -2)
    return make_pose(-(transposed @ pose[..., :3, 3:])[..., 0], transposed)


def adjoint(a_in_b: Array) -> Array:
    """Return the (6, 6) matrix that turns a twist in frame a into the same twist in frame b."""
    rotation = a_in_b[..., :3, :3]
    matrix = np.zeros((*a_in_b.shape[:-2], 6, 6))
    matrix[..., :3, :3] = matrix[..., 3:, 3:] = rotation
    matrix[..., :3, 3:] = hat(a_in_b[..., :3, 3]) @ rotation
    return matrix


def so3_exp(rotation_vector: ArrayLike) -> Array:
    """Return the rotation about a vector by its length in radians (Rodrigues' formula)."""
    cross, angle = _cross_and_angle(rotation_vector)
    return np.eye(3) + np.sinc(angle / np.pi) * cross + _versine_ratio(angle) * (cross @ cross)


def so3_log(rotation: Array) -> Array:
    """Return a rotation's axis times its angle, which is between 0 and pi."""
    if rotation.ndim == 2:  # Plain floats serve one rotation several times as fast.
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
        x, y, z, trace = zy - yz, xz - zx, yx - xy, xx + yy + zz
        if trace > -0.8:
            length = math.hypot(x, y, z)
            factor = math.atan2(length, trace - 1) / (length or 1.0)
            return np.array([factor * x, factor * y, factor * z])
    sine_axis = vee(rotation - rotation.swapaxes(-1, -2)) / 2
    sine = np.sqrt((sine_axis * sine_axis).sum(axis=-1))
    cosine = (rotation[..., 0, 0] + rotation[..., 1, 1] + rotation[..., 2, 2] - 1) / 2
    angle = np.arctan2(sine, cosine)
    vector = sine_axis * (angle / np.maximum(sine, 1e-300))[..., None]
    wide = cosine < -0.9
    if wide.any():
        # Toward a half turn the skew part vanishes, but the symmetric part holds axis axis^T.
        outer = (rotation[wide] + rotation[wide].swapaxes(-1, -2)) / 2
        outer -= cosine[wide][:, None, None] * np.eye(3)
        axis = outer[np.arange(len(outer)), np.einsum("nii->ni", outer).argmax(axis=1)]
        scale = np.copysign(angle[wide], (axis * sine_axis[wide]).sum(axis=1))
        vector[wide] = axis * (scale / np.linalg.norm(axis, axis=1))[:, None]
    return vector


def so3_left_jacobian(rotation_vector: ArrayLike) -> Array:
    """Return the matrix that turns a rotation vector's rate into angular velocity in fixed axes."""
    cross, angle = _cross_and_angle(rotation_vector)
    safe = np.maximum(angle, _SERIES_BELOW)
    series = 1 / 6 - angle**2 / 120 + angle**4 / 5040
    quadratic = np.where(angle < _SERIES_BELOW, series, (safe - np.sin(safe)) / safe**3)
    return np.eye(3) + _versine_ratio(angle) * cross + quadratic * (cross @ cross)


def exp(twist: ArrayLike) -> Array:
    """Return the pose reached by following a twist for one second."""
    twist = np.asarray(twist, dtype=float)
    position = so3_left_jacobian(twist[..., 3:]) @ twist[..., :3, None]
    return make_pose(position[..., 0], so3_exp(twist[..., 3:]))


def log(pose: Array) -> Array:
    """Return the twist whose ``exp`` is the pose."""
    angular = so3_log(pose[..., :3, :3])
    linear = np.linalg.solve(so3_left_jacobian(angular), pose[..., :3, 3:])
    return np.concatenate([linear[..., 0], angular], axis=-1)


def from_rpy(rpy: ArrayLike) -> Array:
    """Return the rotation by roll, pitch and yaw about fixed x, y and z, as URDF has it."""
    turns = so3_exp(np.asarray(rpy, dtype=float)[..., None] * np.eye(3))
    return turns[..., 2, :, :] @ turns[..., 1, :, :] @ turns[..., 0, :, :]


def to_rpy(rotation: Array) -> Array:
    """Return a rotation's roll, pitch and yaw. They stay consistent at a pitch of 90 degrees."""
    yaw = np.arctan2(rotation[..., 1, 0], rotation[..., 0, 0])
    rest = so3_exp(-yaw[..., None] * np.array([0.0, 0.0, 1.0])) @ rotation
    roll = np.arctan2(-rest[..., 1, 2], rest[..., 1, 1])
    pitch = np.arctan2(-rest[..., 2, 0], rest[..., 0, 0])
    return np.stack([roll, pitch, yaw], axis=-1)


def z_onto(direction: Array) -> Array:
    """Return the least rotation that takes z to a direction (3,): about x, if that is -z."""
    x, y, z = direction / np.linalg.norm(direction)
    if z < 0 and np.hypot(x, y) < 1e-12:
        return np.diag([1.0, -1.0, -1.0])
    cross = hat((-y, x, 0))
    return np.eye(3) + cross + cross @ cross * ((1 - z) / (x * x + y * y) if z < 0 else 1 / (1 + z))


def wrap(angle: Array) -> Array:
    """Return the equivalent angles between -pi and pi."""
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))


def _cross_and_angle(rotation_vector: ArrayLike) -> tuple[Array, Array]:
    vector = np.asarray(rotation_vector, dtype=float)
    return hat(vector), np.sqrt((vector * vector).sum(axis=-1))[..., None, None]


def _versine_ratio(angle: Array) -> Array:
    """Return (1 - cos angle) / angle^2, exact at zero."""
    return np.sinc(angle / (2 * np.pi)) ** 2 / 2
