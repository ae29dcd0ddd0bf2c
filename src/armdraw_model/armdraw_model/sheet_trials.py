"""Where to try a sheet for an arm from a file, and how the arm might stand over it."""

from dataclasses import replace

import numpy as np

from armdraw_model import batch_ik, se3
from armdraw_model.arrays import Array
from armdraw_model.cell import UPRIGHT, Cell
from armdraw_model.chain import Chain
from armdraw_model.described.arm import DescribedArm
from armdraw_model.posture import Posture

RING = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]) / 2
"""Points round the edge of a sheet whose sides are 1."""

# As shares of the pen's reach, from the first joint: out to a sheet's centre, and up to its plane.
_RADII = np.linspace(0.15, 0.75, 7)
_LEVELS = (-0.25, -0.5, -0.8, 0.25)
_ROOM = 0.002  # m

Trials = tuple[Array, Array]
"""Sheets (k, 4, 4) in ``base``, and their homes (k, dof), which may be NaN."""


def as_it_is(cell: Cell) -> Trials:
    """Try the arm's own home, if that is over the cell's sheet."""
    tip = cell.pen_pose(cell.arm.home)[:3, 3]
    above = tip[2] > _height(cell) / 2 or not cell.can_lift
    count = int(above and (np.abs(tip[:2]) < cell.paper_size).all())
    return cell.paper_in_base[None][:count], cell.arm.home[None][:count]


def over_the_middle(cell: Cell) -> Trials:
    """Try many homes over the cell's own sheet."""
    return _with_homes(cell, cell.paper_in_base[None], 96)


def over_the_rim(cell: Cell) -> Trials:
    """Try homes near the sheet's edges, as those may be in reach where its middle is not."""
    offsets = np.pad(0.75 * RING * cell.paper_size, ((0, 0), (0, 1)))
    return _with_homes(cell, cell.paper_in_base @ se3.make_pose(offsets), 12)


def on_the_table(cell: Cell) -> Trials:
    """Try sheets level with what the arm stands on, along the axes of ``base_link``."""
    assert isinstance(cell.arm, DescribedArm)
    return _with_homes(cell, _level_sheets(cell, [cell.arm.stand_height], 4), 8)


def at_any_level(cell: Cell) -> Trials:
    """Try level sheets at several heights, all round the arm."""
    first, reach = _first_joint(cell)[2], posture_in_base(cell).chain.reach
    levels = [0.0, *(round(first + share * reach, 2) for share in _LEVELS)]
    # A shoulder that is level with the base, as many DH tables have it, needs a lower table.
    low = cell.arm.chain.link_poses(cell.arm.home)[1, 2, 3] - cell.arm.base_link_in_base[2, 3]
    return _with_homes(cell, _level_sheets(cell, levels[int(low < _ROOM) :], 8), 4)


def _level_sheets(cell: Cell, levels: list[float], directions: int) -> Array:
    """Return sheets (k, 4, 4) all round the first joint, each with its top toward it."""
    turns = 2 * np.pi * np.arange(directions) / directions
    radii = _RADII * posture_in_base(cell).chain.reach
    angle, radius, z = map(np.ravel, np.meshgrid(turns, radii, levels))
    around = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    centres = np.column_stack([(_first_joint(cell)[:2] + around).round(2), z])
    rotations = se3.so3_exp(np.outer(angle + np.pi / 2, [0, 0, 1])).round(15)
    return cell.arm.base_link_in_base @ se3.make_pose(centres, rotations)


def anywhere(cell: Cell) -> Trials:
    """Try sheets square to the pen in seeded poses, upright if they are steep."""
    arm, posture = cell.arm, posture_in_base(cell)
    q = batch_ik.spread(arm.lower, arm.upper, 600, inset=0.1)
    pens = posture.chain.pose(q)
    normals, up = -pens[:, :3, 2], arm.base_link_in_base[:3, 2]
    centres = pens[:, :3, 3] - _height(cell) * normals
    tops = np.where(np.abs(normals @ up)[:, None] < 0.7, up, arm.origins[0, :3, 3] - centres)
    if not cell.can_lift:  # Its sheet keeps to the base's own axes.
        tops = np.where(np.abs(normals @ up)[:, None] < 0.7, up, -arm.base_link_in_base[:3, 0])
    rights = np.cross(tops, normals)
    rights /= np.linalg.norm(rights, axis=1, keepdims=True) + 1e-300
    rotations = np.stack([rights, np.cross(normals, rights), normals], axis=-1)
    along = np.einsum("nij,ni->nj", rotations, centres)
    along[:, :2] = along[:, :2].round(2)
    papers = se3.make_pose(np.einsum("nij,nj->ni", rotations, along), rotations)
    return papers, posture.settle(posture.start(q), _above(cell, papers), q)[0]


def _with_homes(cell: Cell, papers: Array, count: int) -> Trials:
    """Return each sheet ``count`` times, with as many ways to hold the pen above it, or NaN."""
    arm, posture, targets = cell.arm, posture_in_base(cell), _above(cell, papers)
    whole = batch_ik.one_turn(arm.lower, arm.upper)
    untwisted = [(end + mid_range(cell)) / 2 for end in whole]
    solvers = (batch_ik.Solver(posture.chain, *ends) for ends in (whole, untwisted))
    starts = np.hstack([solver.starts(targets, 5, count // 2) for solver in solvers])
    starts = starts.reshape(-1, arm.dof)
    homes = posture.relax(starts, targets.repeat(count, axis=0), mid_range(cell))
    return papers.repeat(count, axis=0), mid_range(cell) + se3.wrap(homes - mid_range(cell))


def posture_in_base(cell: Cell) -> Posture:
    """Return the cell's posture, for targets in ``base``."""
    chain = Chain(cell.arm.origins, cell.arm.tool_in_link @ cell.pen_in_tool)
    return replace(cell.posture, chain=chain)


def _height(cell: Cell) -> float:
    """How far above the sheet the tip is at home, m."""
    return float(np.clip(round(0.08 * cell.arm.reach, 2), 0.03, 0.08)) * cell.can_lift


def _above(cell: Cell, papers: Array) -> Array:
    return papers @ se3.make_pose((0, 0, _height(cell)), UPRIGHT)


def mid_range(cell: Cell) -> Array:
    """Return the middle of each joint's range, (dof,), rad."""
    return np.mean(batch_ik.one_turn(cell.arm.lower, cell.arm.upper), axis=0)


def _first_joint(cell: Cell) -> Array:
    """Where the first joint is in ``base_link``, m."""
    return (se3.inverse(cell.arm.base_link_in_base) @ cell.arm.origins[0])[:3, 3]
