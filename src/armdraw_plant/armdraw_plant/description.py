"""The URDF as a tree of frames, and as the geometry of one particular robot."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from armdraw_plant.plant_settings import PlantSettings


class Joint(NamedTuple):
    """The links that a joint connects."""

    parent: str
    child: str
    fixed: bool


def joints_of(urdf: str) -> list[Joint]:
    """List a URDF's joints."""
    joints = []
    for joint in ElementTree.fromstring(urdf).findall("joint"):
        parent, child = (joint.findall(end)[0].attrib["link"] for end in ("parent", "child"))
        joints.append(Joint(parent, child, joint.get("type") == "fixed"))
    return joints


def with_true_pen_and_paper(urdf: str, settings: PlantSettings) -> str:
    """Put the pen's tip and the paper where the plant has them, whatever the cell says."""
    truths = {
        ("pen_tip", "xyz"): settings.pen_tip_m,
        ("paper", "xyz"): settings.paper_position_m,
        ("paper", "rpy"): settings.paper_rpy_rad,
    }
    if not any(truths.values()):
        return urdf
    robot = ElementTree.fromstring(urdf)
    for (link, key), truth in truths.items():
        for origin in robot.findall(f"joint/child[@link='{link}']/../origin") if truth else []:
            origin.set(key, " ".join(map(str, truth or ())))
    return ElementTree.tostring(robot, encoding="unicode")


def with_origin_errors(urdf: str, settings: PlantSettings) -> str:
    """Displace the origins of the moving joints, as making a robot does."""
    if not (settings.origin_error_m or settings.origin_error_rad):
        return urdf
    random = np.random.default_rng(settings.seed)
    robot = ElementTree.fromstring(urdf)
    moving = [joint for joint in robot.findall("joint") if joint.get("type") != "fixed"]
    for origin in (origin for joint in moving for origin in joint.findall("origin")):
        for key, most in (("xyz", settings.origin_error_m), ("rpy", settings.origin_error_rad)):
            nominal = np.array(origin.get(key, "0 0 0").split(), dtype=float)
            origin.set(key, " ".join(map(str, nominal + random.uniform(-most, most, 3))))
    return ElementTree.tostring(robot, encoding="unicode")
