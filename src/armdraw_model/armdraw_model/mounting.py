"""How the arm is mounted: the rotation of ``base_link`` in a ``world`` whose z axis points up."""

from xml.etree import ElementTree

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.urdf_xml import origin_attributes, origin_of, serialise

STANDARD_GRAVITY = 9.81
"""In m/s², down the z axis of ``world``."""

MOUNTINGS = {"floor": (0.0, 0.0, 0.0), "wall": (0.0, np.pi / 2, 0.0), "ceiling": (np.pi, 0.0, 0.0)}
"""Roll, pitch and yaw, rad. On a wall, the x axis of ``base_link`` points down."""


def pose_in_root(urdf: str, link: str) -> Array:
    """Return the pose (4, 4) of a link in its URDF's root, with every joint at zero."""
    joints, pose = ElementTree.fromstring(urdf).findall("joint"), np.eye(4)
    holders = {joint.findall("child")[0].attrib["link"]: joint for joint in joints}
    while (joint := holders.pop(link, None)) is not None:
        pose = origin_of(joint) @ pose
        link = joint.findall("parent")[0].attrib["link"]
    return pose


def mounted(urdf: str, mounting: Array) -> str:
    """Return a cell's URDF with all that ``world`` holds turned by a rotation (3, 3).

    Whatever reads the URDF then has gravity, and shows the arm, the right way up.
    """
    if np.array_equal(mounting, np.eye(3)):
        return urdf
    robot = ElementTree.fromstring(urdf)
    for joint in robot.findall("joint/parent[@link='world']/.."):
        turned = se3.make_pose(rotation=mounting) @ origin_of(joint)
        joint.findall("origin")[0].attrib = origin_attributes(turned)
    return serialise(robot)
