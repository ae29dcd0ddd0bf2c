"""Building the arm of each robot in the catalog."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import read_shipped
from armdraw_model import se3
from armdraw_model.arm import Arm, Capsule
from armdraw_model.catalog import find_robot, is_file_name, robot_names
from armdraw_model.planar import Pendulum, TwoLinkArm
from armdraw_model.resources import package_file
from armdraw_model.ur import URArm, nominal_origins
from armdraw_model.ur_ik import Lengths

UR_ROBOTS = robot_names("has_driver")
UR_JOINTS = (
    "shoulder_pan_joint",
    "shoulder_lift_joint",
    "elbow_joint",
    "wrist_1_joint",
    "wrist_2_joint",
    "wrist_3_joint",
)
_CAPSULE_LINKS = {"base": 0, "foot": 0, "shoulder": 1, "upper_arm": 1, "elbow": 2, "forearm": 2}
_CAPSULE_LINKS |= {"wrist_1": 3, "wrist_2": 4, "wrist_3": 5}
_PLANAR: dict[str, tuple[type[Arm], dict[str, str], list[float]]] = {
    "planar2": (
        TwoLinkArm,
        {"shoulder_joint": "upper arm", "elbow_joint": "forearm"},
        [1.2078, -1.7722],
    ),
    "pendulum": (Pendulum, {"pivot_joint": "rod"}, [0.0]),
}


def load_arm(name: str | Path, flange: str | None = None) -> Arm:
    """Return the nominal arm of a robot in the catalog, or the arm in a URDF, xacro or DH file.

    ``flange`` names a file's last link, if that is not ``tool0``. An arm is immutable, so callers
    share it.
    """
    if is_file_name(name):
        from armdraw_model.cell_schema import ArmKeys  # pydantic is slow to import
        from armdraw_model.described.reading import read_arm

        return read_arm(Path(name), ArmKeys(flange=flange))
    if flange not in (None, "tool0"):
        raise Refusal(f"The flange of the {name} is tool0. Only an arm from a file has another.")
    return _listed_arm(str(name))


@cache
def _listed_arm(name: str) -> Arm:
    return _ur_arm(name) if find_robot(name).series else _planar_arm(name, *_PLANAR[name])


@cache
def ur_family() -> dict[str, dict[str, Any]]:
    """Return each UR's figures by its name. urdf/ur_family.yaml explains the keys."""
    table = package_file("armdraw_description", "urdf/ur_family.yaml")
    return dict(read_shipped(table))


def _ur_arm(name: str) -> URArm:
    figures = ur_family()[name]
    lengths = Lengths(**figures["dh"])
    travel = np.pi * np.array([2, 2, 1, 2, 2, np.inf if figures["endless_wrist"] else 2])
    return URArm(
        name=name,
        joint_names=UR_JOINTS,
        origins=nominal_origins(lengths),
        tool_in_link=np.eye(4),
        lower=-travel,
        upper=travel,
        max_velocity=np.radians(figures["speed_deg_s"]),
        max_torque=np.array(figures["torque_nm"], dtype=float),
        max_acceleration=np.array(figures["acceleration"], dtype=float),
        rotor_inertia=np.array(figures["rotor_inertia"], dtype=float),
        home=np.array(figures["home"]),
        rate_hz=find_robot(name).rate_hz,
        capsules=tuple(_ur_capsule(*each) for each in figures["capsules_mm"].items()),
        lengths=lengths,
        gain_scale=tuple(figures["gain_scale"]),
    )


def _ur_capsule(part: str, millimetres: list[int]) -> Capsule:
    start, end, radius, *tube = (length / 1000 for length in millimetres)
    first, last = ((along, 0, *tube) if tube else (0, 0, along) for along in (start, end))
    return Capsule(part.replace("_", " "), _CAPSULE_LINKS[part], first, last, radius)


def _planar_arm(name: str, kind: type[Arm], links: dict[str, str], home: list[float]) -> Arm:
    """Build an arm of 1 m links, given each joint's name with that of the link it moves."""
    dof = len(links)
    upright = se3.make_pose(rotation=se3.from_rpy((np.pi / 2, 0, 0)).round())
    link = se3.make_pose((1, 0, 0))
    return kind(
        name=name,
        joint_names=tuple(links),
        origins=np.array([upright, *[link] * (dof - 1)]),
        tool_in_link=link,
        lower=np.full(dof, -2 * np.pi),
        upper=np.full(dof, 2 * np.pi),
        max_velocity=np.full(dof, np.pi),
        max_acceleration=np.full(dof, 8.0),
        max_torque=np.full(dof, np.inf),
        rotor_inertia=np.zeros(dof),
        home=np.array(home),
        rate_hz=find_robot(name).rate_hz,
        capsules=tuple(
            Capsule(part, index, (0, 0, 0.08), (1, 0, 0.08), 0.06)
            for index, part in enumerate(links.values())
        ),
    )
