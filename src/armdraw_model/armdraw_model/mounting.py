"""How the arm is mounted: the rotation of ``base_link`` in a ``world`` whose z axis points up."""

from xml.etree import ElementTree

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array

MOUNTINGS = {"floor": (0.0, 0.0, 0.0), "wall": (0.0, np.pi / 2, 0.0), "ceiling": (np.pi, 0.0, 0.0)}
"""Roll, pitch and yaw, rad. On a wall, the x axis of ``base_link`` points down."""


def pose_in_root(urdf: str, link: str) -> Array:
    """Return the pose (4, 4) of a link in its URDF's root, with every joint at zero."""
    joints, pose = ElementTree.fromstring(urdf).findall("joint"), np.eye(4)
    holders = {joint.findall("child")[0].attrib["link"]: joint for joint in joints}
    while (joint := holders.pop(link, None)) is not None:
        for origin in joint.findall("origin"):
            pose = _pose(origin) @ pose
        link = joint.findall("parent")[0].attrib["link"]
    return pose


def _pose(origin: ElementTree.Element) -> Array:
    xyz, rpy = (np.array(origin.get(key, "0 0 0").split(), float) for key in ("xyz", "rpy"))
    return se3.make_pose(xyz, se3.from_rpy(rpy))


def mounted(urdf: str, mounting: Array) -> str:
    """Return a cell's URDF with all that ``world`` holds turned by a rotation (3, 3).

    Whatever reads the URDF then has gravity, and shows the arm, the right way up.
    """
    if np.array_equal(mounting, np.eye(3)):
        return urdf
    robot = ElementTree.fromstring(urdf)
    for origin in robot.findall("joint/parent[@link='world']/../origin"):
        pose = mounting @ _pose(origin)[:3]
        turned = {"xyz": pose[:, 3], "rpy": se3.to_rpy(pose[:, :3])}
        origin.attrib = {key: " ".join(map(repr, part.tolist())) for key, part in turned.items()}
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(robot, encoding="unicode")}\n'
