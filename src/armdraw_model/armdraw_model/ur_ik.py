"""Closed-form inverse kinematics of a UR arm, from its three parallel axes.

The wrist centre, where axes 5 and 6 meet, lies d4 from the plane of the arm: that gives q1, two
ways. The tool's z axis then gives q5 and the sum q234 = q2 + q3 + q4, two ways. What is left is a
two-link arm that must reach axis 4, two ways. q6 is derived from q234, so that rounding in one is
made up by the other near the wrist singularity, where only their combination counts.

Branch = 4 shoulder + 2 wrist + elbow, each 1 where its sign (of ``ahead``, q5, q3) is negative.
In the names below, ``ahead`` and ``up`` span the arm's plane and ``side`` is along its normal.
"""

from math import acos, atan2, copysign, cos, dist, hypot, isfinite, nan, pi, sin, sqrt, tau
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.se3 import wrap

TOLERANCE = 4e-9  # m and rad: how far a pose may lie outside the workspace and count as on its edge
_ROUNDING = 1e-15  # m^2: a squared length this small is zero
_NOT_RIGID = 1e-6  # how far a rotation may be from orthonormal
_SEED_MARGIN = 0.05  # of the elbow's cosine: how far calibration can move the edge of the workspace
_NUDGES = [sign * step * 2e-10 for step in range(1, 250) for sign in (1, -1)]  # m
_FOLDED = pi - 5e-8  # rad: from here on the elbow's two branches are one
_packed = Struct("12d").pack  # NumPy takes bytes far sooner than it takes floats
_joined = bytearray().join
_NO_SOLUTIONS = _packed(*[nan] * 12)


class Lengths(NamedTuple):
    """The Denavit-Hartenberg lengths that are not zero, in metres. a2 and a3 are negative."""

    d1: float
    a2: float
    a3: float
    d4: float
    d5: float
    d6: float


def solve_one(
    lengths: Lengths,
    pose: list[list[float]],
    every_branch: bool = False,
    free_q234: float = 0.0,
    nudge: float = 0.0,
) -> Array:
    """Return one pose's distinct solutions, (k, 6). Plain floats beat NumPy tenfold here.

    With ``every_branch`` there are eight, repeated where branches meet and NaN where they have
    none. At the wrist singularity, q234 is as near to ``free_q234`` as the elbow can reach.
    ``nudge`` (m) is added to ``ahead``, for the retry at the shoulder singularity.
    """
    d1, a2, a3, d4, d5, d6 = lengths
    (xx, yx, zx, px), (xy, yy, zy, py), (xz, yz, zz, pz), _ = pose
    cross = (xy * yz - xz * yy, xz * yx - xx * yz, xx * yy - xy * yx)
    sizes = (hypot(xx, xy, xz), hypot(yx, yy, yz), xx * yx + xy * yy + xz * yz)
    defect = dist(cross + sizes, (zx, zy, zz, 1.0, 1.0, 0.0))
    if not (defect < _NOT_RIGID and isfinite(px + py + pz)):
        raise _not_rigid("The pose")
    wx, wy, up = px - d6 * zx, py - d6 * zy, pz - d6 * zz - d1
    ahead_squared = wx * wx + wy * wy - d4 * d4
    if ahead_squared > _ROUNDING:
        ahead = sqrt(ahead_squared)
        shoulders: tuple[float, ...] = (ahead + nudge, nudge - ahead)
    elif ahead_squared > -2.0 * d4 * TOLERANCE:
        shoulders = (nudge, nudge) if every_branch else (nudge,)
    else:
        return np.full((8 * every_branch, 6), nan)

    squares, product, ratio = a2 * a2 + a3 * a3, 2.0 * a2 * a3, a2 / a3
    pairs = []
    solved = False
    for ahead in shoulders:
        q1 = atan2(ahead * wy + d4 * wx, ahead * wx - d4 * wy)
        c1, s1 = cos(q1), sin(q1)
        x_ahead, y_ahead, z_ahead = c1 * xx + s1 * xy, c1 * yx + s1 * yy, c1 * zx + s1 * zy
        s5 = sqrt(z_ahead * z_ahead + zz * zz)
        q5 = atan2(s5, s1 * zx - c1 * zy)
        if s5 > 1e-11:  # These are of the flipped wrist's q234.
            cosine, sine = z_ahead / s5, zz / s5
        else:
            cosine, sine = -cos(free_q234), -sin(free_q234)
        flipped = atan2(sine, cosine)
        q6 = atan2(cosine * xz - sine * x_ahead, cosine * yz - sine * y_ahead)
        # Both links are negative lengths, so the arm points along (u, v), away from axis 4.
        back, down = d5 * sine, d5 * cosine
        wrists = (
            (-back - ahead, down - up, flipped + pi, q5, q6 - pi if q6 > 0.0 else q6 + pi),
            (back - ahead, -down - up, flipped, -q5, q6),
        )
        for u, v, q234, q5, q6 in wrists:
            c3 = (u * u + v * v - squares) / product
            if c3 * c3 >= 1.0:
                edge = None
                if (abs(c3) - 1.0) * s5 < 1e-7:
                    edge = _onto_edge(lengths, ahead, up, cos(q234), sin(q234), s5, c3)
                if edge is None:
                    if every_branch:
                        pairs.append(_NO_SOLUTIONS)
                    continue
                c234, s234 = edge
                u, v, c3 = d5 * s234 - ahead, -up - d5 * c234, copysign(1.0, c3)
                q234 = atan2(s234, c234)
                q6 = atan2(c234 * xz - s234 * x_ahead, c234 * yz - s234 * y_ahead)
            q3 = acos(c3)
            toward, opening = atan2(v, u), atan2(sin(q3), ratio + c3)
            rest, swing = q234 - toward + pi, opening - q3
            q2, other_q2 = toward - opening, toward + opening
            if other_q2 > pi:
                other_q2 -= tau
            elif q2 < -pi:
                q2 += tau
            q4, other_q4 = (rest + swing) % tau - pi, (rest - swing) % tau - pi
            pair = _packed(q1, q2, q3, q4, q5, q6, q1, other_q2, -q3, other_q4, q5, q6)
            pairs.append(pair if (q3 > 5e-7 and q3 < _FOLDED) or every_branch else pair[:48])
            solved = True
    if ahead_squared < 1e-10 and not (solved or nudge):
        # Rounding blurs `ahead` here, and a second singularity may need the very value it hid.
        for trial in _NUDGES:
            if solve_one(lengths, pose, False, free_q234, trial).size:
                return solve_one(lengths, pose, every_branch, free_q234, trial)
    solutions = _joined(pairs)
    return ndarray((len(solutions) // 48, 6), float, solutions)


def solve_many(
    lengths: Lengths,
    poses: Array,
    branch: int | None = None,
    free_q234: float = 0.0,
    as_seeds: bool = False,
) -> Array:
    """Return (n, 8, 6) for poses (n, 4, 4), or (n, 1, 6) for one branch; NaN where there is none.

    The few poses at a singularity go to ``solve_one``. With ``as_seeds``, the answers are starts
    for a numerical solver: those on or just past the workspace's edge are moved inside it.
    """
    d1, a2, a3, d4, d5, d6 = lengths
    shoulder, wrist, elbow = _signs(branch)
    (xx, yx, zx, px), (xy, yy, zy, py), (xz, yz, zz, pz) = poses[:, :3].transpose(1, 2, 0).copy()
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        defect = _defect(xx, xy, xz, yx, yy, yz, zx, zy, zz) + 0.0 * (px + py + pz)
        if (defect >= _NOT_RIGID**2).any():
            raise _not_rigid("One of the poses")
        wx, wy, up = px - d6 * zx, py - d6 * zy, pz - d6 * zz - d1
        radius_squared = wx * wx + wy * wy + 0.0 * defect
        ahead_squared = radius_squared - d4 * d4
        if as_seeds:
            ahead_squared[np.abs(ahead_squared + 1e-3) < 1.1e-3] = 1e-4
            radius_squared = np.sqrt(radius_squared * (ahead_squared + d4 * d4))
        ahead = shoulder * np.sqrt(ahead_squared)
        c1, s1 = (ahead * wx - d4 * wy) / radius_squared, (ahead * wy + d4 * wx) / radius_squared
        x_ahead, y_ahead, z_ahead = c1 * xx + s1 * xy, c1 * yx + s1 * yy, c1 * zx + s1 * zy
        s5 = np.sqrt(z_ahead * z_ahead + zz * zz)
        scale = -wrist / s5
        c234, s234 = z_ahead * scale, zz * scale
        u, v = ahead - d5 * s234, up + d5 * c234
        c3 = (u * u + v * v - (a2 * a2 + a3 * a3)) / (2 * a2 * a3)
        excess = np.abs(c3) - 1
        singular = ((s5 < 1e-9) | ((excess > 0) & (excess * s5 < 1e-7))).any(axis=(0, 1, 2))
        singular |= np.abs(ahead_squared) < 2 * d4 * TOLERANCE
        if as_seeds:
            c3 = np.where(excess * s5 < _SEED_MARGIN, np.clip(c3, -0.9999, 0.9999), np.nan)
            singular = (s5 < 1e-9).any(axis=(0, 1, 2))

        # Unreachable branches are blanked at the end, because NaN is slow in trigonometry.
        blank = np.where(np.abs(c3) <= 1, 0.0, np.nan)
        c3 = np.clip(c3, -1, 1)
        s3 = np.sqrt((1 - c3) * (1 + c3))
        q3 = elbow * (np.arccos(c3) + blank)
        q2 = np.arctan2(-v, -u) + blank - elbow * np.arctan2(-a3 * s3, -a2 - a3 * c3)
        q = np.empty((*q3.shape[:3], 6, len(poses)))
        q[..., 0, :] = np.arctan2(s1, c1) + blank
        q[..., 1, :] = wrap(q2)
        q[..., 2, :] = q3
        q[..., 3, :] = wrap(np.arctan2(s234, c234) - q2 - q3)
        q[..., 4, :] = wrist * np.arctan2(s5, s1 * zx - c1 * zy) + blank
        q[..., 5, :] = np.arctan2(c234 * xz - s234 * x_ahead, c234 * yz - s234 * y_ahead) + blank

    solutions = q.reshape(-1, 6, len(poses)).transpose(2, 0, 1)
    for row in np.flatnonzero(singular):
        eight = solve_one(lengths, poses[row].tolist(), True, free_q234)
        solutions[row] = eight if branch is None else eight[branch]
    return solutions


def _onto_edge(
    lengths: Lengths, ahead: float, up: float, c234: float, s234: float, s5: float, c3: float
) -> tuple[float, float] | None:
    """Return the (cos, sin) of a q234 at which an overreached elbow just reaches, if there is one.

    Turning q234 tilts the tool by only sin(q5) times as much, so it is free at the singularity.
    """
    _, a2, a3, _, d5, _ = lengths
    reach = abs(a2 + copysign(1.0, c3) * a3)
    if abs(hypot(ahead - d5 * s234, up + d5 * c234) - reach) <= TOLERANCE:
        return c234, s234
    distance = hypot(ahead, up)
    if distance == 0.0 or not abs(reach - d5) - TOLERANCE <= distance <= reach + d5 + TOLERANCE:
        return None
    cosine = (reach * reach - distance * distance - d5 * d5) / (2.0 * d5 * distance)
    farthest, q234 = atan2(-ahead, up), atan2(s234, c234)
    swing = (q234 - farthest + pi) % tau - pi
    needed = copysign(acos(max(-1.0, min(1.0, cosine))), swing)
    if abs(needed - swing) * s5 > TOLERANCE:
        return None
    return cos(farthest + needed), sin(farthest + needed)


def _signs(branch: int | None) -> list[Array]:
    """Return the shoulder's, the wrist's and the elbow's signs, each along an axis of its own."""
    both = np.array([1.0, -1.0])
    return [
        (both if branch is None else both[[branch >> bit & 1]]).reshape(-1, *[1] * (bit + 1))
        for bit in (2, 1, 0)
    ]


def _defect(*axes: Array) -> Array:
    """Return how far the axes x, y and z are from orthonormal and right-handed, squared."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = axes
    a, b, c = xy * yz - xz * yy - zx, xz * yx - xx * yz - zy, xx * yy - xy * yx - zz
    d, e = xx * xx + xy * xy + xz * xz - 1.0, yx * yx + yy * yy + yz * yz - 1.0
    f = xx * yx + xy * yy + xz * yz
    return a * a + b * b + c * c + d * d + e * e + f * f


def _not_rigid(subject: str) -> Refusal:
    return Refusal(
        f"{subject} is not a finite position with a rotation matrix (orthonormal to 1e-6 and "
        "right-handed). Build it with se3.make_pose and se3.from_rpy or se3.so3_exp."
    )
