"""Where an arm from a file holds its pen, unless the cell says."""

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.solids import solids

LENGTH = 0.12  # m beyond the flange
_SMALL = 0.6  # m of reach: an arm with less, or a planar one, gets as short a pen as will do
_BEYOND = 0.04  # m: the least that it sticks out of a gripper
_Z = np.array([0.0, 0.0, 1.0])


def likely_pens(arm: DescribedArm) -> list[Array]:
    """Return poses (4, 4) of ``pen_tip`` in ``tool0``, the likeliest first.

    Only a link named tool0 is sure to have its z axis outward. Any other is judged by its shape.
    """
    link_in_tool = arm.tool_in_link[:3, :3].T
    directions = [_snapped(link_in_tool @ way) for way in _ways_out(arm)]
    if arm.flange == "tool0" and not arm.is_planar:
        directions.insert(0, _Z)
    distinct = {tuple(direction.round(6) + 0.0): direction for direction in directions}
    return [pen_along(arm, se3.z_onto(direction)) for direction in distinct.values()]


def pens_across(arm: DescribedArm) -> list[Array]:
    """Return pens at right angles to the last joint's axis, to try when no likely one can draw."""
    x, y, _ = arm.tool_in_link[:3, :3]
    return [pen_along(arm, se3.z_onto(_snapped(way))) for way in (x, y, -x, -y)]


def pen_along(arm: DescribedArm, rotation: Array) -> Array:
    """Return the pose in ``tool0`` of a pen with this rotation, long enough to clear the hand."""
    way = rotation[:, 2]
    beyond = float((_hand(arm) @ way).max()) + _BEYOND
    length = max(beyond, _BEYOND, 0.0 if arm.is_planar or arm.reach < _SMALL else LENGTH)
    return se3.make_pose(np.ceil(200 * length - 1e-6) / 200 * way, rotation)


def _ways_out(arm: DescribedArm) -> list[Array]:
    """Return directions in the last link: along its axis if that rolls the hand, else across."""
    poses = arm.chain.link_poses(arm.home)
    if arm.is_planar:  # Down onto a level sheet, or else so that angles rise anticlockwise.
        axis, first = poses[-1, :3, 2], poses[0, :3, 2]
        return [-np.sign(axis[2] if abs(axis[2]) > 0.7 else axis @ first) * _Z]
    hand = _hand(arm) @ arm.tool_in_link[:3, :3].T + arm.tool_in_link[:3, 3]
    flange, bulk = arm.tool_in_link[:3, 3], (hand.min(axis=0) + hand.max(axis=0)) / 2
    lever = flange if np.linalg.norm(flange) > 0.02 * arm.reach else bulk
    behind = (se3.inverse(poses[-1]) @ poses[-2])[2, 3]
    outward = flange[2] + bulk[2] - behind + 0.01 * arm.reach * arm.tool_in_link[2, 2]
    along = _Z if outward >= 0 else -_Z
    if np.hypot(*lever[:2]) < 0.02 * arm.reach + abs(lever[2]) / 2:
        return [along]
    return [np.append(lever[:2], 0) / np.hypot(*lever[:2]), along, -along]


def _hand(arm: DescribedArm) -> Array:
    """Return points (k, 3) in ``tool0`` round the last body, or round all of a planar arm's."""
    poses = se3.inverse(arm.fk(arm.home)) @ arm.chain.link_poses(arm.home)
    first = 1 if arm.is_planar else arm.dof
    return np.concatenate(
        [
            solid.points @ pose[:3, :3].T + pose[:3, 3] + side * solid.padding
            for solid in solids(arm)
            if solid.body >= first
            for pose in [poses[solid.body - 1]]
            for side in (np.concatenate([np.eye(3), -np.eye(3)]) if solid.padding else [0.0])
        ]
    )


def _snapped(direction: Array) -> Array:
    """Return the flange's own axis, if one is within 10° of a direction."""
    return direction.round() + 0.0 if np.abs(direction).max() > 0.985 else direction
