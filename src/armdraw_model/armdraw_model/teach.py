"""The pen's tip and the paper's pose, from joint angles recorded while touching things."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.paper import SHORTEST_SIDE

CORNERS = ("bottom left", "bottom right", "top right", "top left")
"""The order in which the sheet's corners are touched, as its reader sees them."""

FEWEST_PIVOT_POSES = 4
LARGEST_PIVOT_RESIDUAL = 0.002  # m
LARGEST_CORNER_RESIDUAL = 0.003  # m
_LEAST_SPREAD = np.radians(8)

_CORNER_SIGNS = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])


@dataclass(frozen=True, eq=False)
class PenFit:
    """The tip in ``tool0``, and the touches' RMS miss, in metres."""

    tip: Array
    residual: float

    def section(self) -> dict[str, object]:
        """Return the ``pen`` section for ``update_cell_file``."""
        return {"tip_m": self.tip.round(7), "residual_m": round(self.residual, 7)}


@dataclass(frozen=True, eq=False)
class PaperFit:
    """The sheet's pose and size, and the corners' RMS miss from that rectangle, in metres.

    ``geometry_mark`` is that of the arm through which they were measured.
    """

    paper_in_base: Array
    size: tuple[float, float]
    residual: float
    geometry_mark: Array

    def section(self) -> dict[str, object]:
        """Return the ``paper`` section for ``update_cell_file``. It drops the old sheet's map."""
        return {
            "height_map": None,
            "frame": "base",
            "position_m": self.paper_in_base[:3, 3].round(7),
            "rpy_rad": se3.to_rpy(self.paper_in_base[:3, :3]).round(7),
            "size_m": np.round(self.size, 5),
            "geometry_mark_m": self.geometry_mark.round(7),
            "residual_m": round(self.residual, 7),
        }


def fit_pen(arm: Arm, q: ArrayLike) -> PenFit:
    """Find the tip from poses q (n, dof) in which it touches one fixed point: a pivot calibration.

    Each pose gives  R tip + p = pivot,  and together they are solved by least squares.
    """
    tools = _tool_poses(arm, q)
    if len(tools) < FEWEST_PIVOT_POSES:
        raise Refusal(
            f"The pen's tip needs at least {FEWEST_PIVOT_POSES} poses, not {len(tools)}. "
            "Touch the same point again, with the pen tilted another way."
        )
    rotations, positions = tools[:, :3, :3], tools[:, :3, 3]
    turns, shifts = rotations - rotations.mean(axis=0), positions - positions.mean(axis=0)
    tip, _, _, singular_values = np.linalg.lstsq(turns.reshape(-1, 3), -shifts.ravel(), rcond=None)
    # How far the tool's least-moved direction swung. Errors in the touches grow by its inverse.
    spread = singular_values[-1] / np.sqrt(len(tools))
    if spread < _LEAST_SPREAD:
        raise Refusal(
            f"The poses are too alike to locate the tip: they spread by {np.degrees(spread):.1f} "
            f"degrees, and {np.degrees(_LEAST_SPREAD):.0f} are needed. Tilt the pen by about 30 "
            "degrees to the left, the right, the front and the back."
        )
    touches = rotations @ tip + positions
    misses = np.linalg.norm(touches - touches.mean(axis=0), axis=1)
    if _rms(misses) > LARGEST_PIVOT_RESIDUAL:
        raise Refusal(
            f"The tip was not on one point: the touches are {_rms(misses) * 1e3:.1f} mm apart "
            f"(RMS), pose {misses.argmax() + 1} the most. Check that the pen is held firmly, and "
            "teach it again."
        )
    return PenFit(tip, _rms(misses))


def fit_paper(arm: Arm, tip: ArrayLike, q: ArrayLike) -> PaperFit:
    """Fit a rectangle to the first three or all four ``CORNERS``, touched at q (n, dof).

    ``tip`` is the pen's tip in ``tool0``. Only a fourth corner can reveal an error in height.
    """
    tools = _tool_poses(arm, q)
    if len(tools) not in (3, 4):
        raise Refusal(f"The paper needs 3 or 4 corners, not {len(tools)}: {', '.join(CORNERS)}.")
    corners = tools[:, :3, :3] @ np.asarray(tip, dtype=float) + tools[:, :3, 3]
    signs = _CORNER_SIGNS[: len(corners)]
    fit = np.linalg.lstsq(np.column_stack([np.ones(len(signs)), signs]), corners, rcond=None)[0]
    half_sides = fit[1:].T
    left, extents, right = np.linalg.svd(half_sides, full_matrices=False)
    again = f"Touch them in this order: {', '.join(CORNERS)}."
    if 2 * extents[-1] < SHORTEST_SIDE:
        raise Refusal(f"The corners do not span a sheet. {again}")
    # The nearest pair of perpendicular axes, each side counting by its length.
    left, _, right = np.linalg.svd(half_sides * np.linalg.norm(half_sides, axis=0), False)
    axes = left @ right
    half_size = (axes * half_sides).sum(axis=0)
    centres = corners - (signs * half_size) @ axes.T
    residual = _rms(np.linalg.norm(centres - centres.mean(axis=0), axis=1))
    if residual > LARGEST_CORNER_RESIDUAL:
        raise Refusal(
            f"The corners are {residual * 1e3:.1f} mm (RMS) from a flat rectangle. Check the "
            f"pen's tip and the robot's calibration. {again}"
        )
    normal = np.cross(*axes.T)
    if (tools[:, :3, 3] - corners).mean(axis=0) @ normal <= 0:
        raise Refusal(f"The corners run clockwise, which would mirror the drawing. {again}")
    pose = se3.make_pose(centres.mean(axis=0), np.column_stack([axes, normal]))
    size = 2 * float(half_size[0]), 2 * float(half_size[1])
    return PaperFit(pose, size, residual, arm.geometry_mark)


def _tool_poses(arm: Arm, q: ArrayLike) -> Array:
    tools = arm.fk(q).reshape(-1, 4, 4) if np.size(q) else np.empty((0, 4, 4))
    if not np.isfinite(tools).all():
        raise Refusal("A recorded joint angle is not a number. Record the poses again.")
    return tools


def _rms(lengths: Array) -> float:
    return float(np.sqrt(np.mean(lengths**2)))
