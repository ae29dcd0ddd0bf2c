"""Building the arm of each robot in the catalog."""

from functools import cache

import numpy as np
import yaml

from armdraw_model import se3
from armdraw_model.catalog import find_robot, robot_names
from armdraw_model.planar import Pendulum, TwoLinkArm
from armdraw_model.resources import package_file
from armdraw_model.serial_arm import Arm, Capsule
from armdraw_model.ur import URArm, nominal_origins
from armdraw_model.ur_ik import Lengths

ROBOTS = robot_names()
UR_ROBOTS = robot_names("has_driver")
UR_JOINTS = (
    "shoulder_pan_joint",
    "shoulder_lift_joint",
    "elbow_joint",
    "wrist_1_joint",
    "wrist_2_joint",
    "wrist_3_joint",
)
_PLANAR: dict[str, tuple[type[Arm], dict[str, str], list[float]]] = {
    "planar2": (
        TwoLinkArm,
        {"shoulder_joint": "upper arm", "elbow_joint": "forearm"},
        [1.2078, -1.7722],
    ),
    "pendulum": (Pendulum, {"pivot_joint": "rod"}, [0.0]),
}


@cache
def build_arm(name: str) -> Arm:
    """Build the named arm, once: arms are immutable, so all callers share it."""
    return _ur_arm(name) if find_robot(name).series else _planar_arm(name, *_PLANAR[name])


def _ur_arm(name: str) -> URArm:
    figures = yaml.safe_load(package_file("armdraw_description", f"urdf/{name}.yaml").read_bytes())
    lengths = Lengths(**figures["dh"])
    _, a2, a3, d4, d5, d6 = lengths
    upper, fore = figures["upper_arm_offset"], figures["forearm_offset"]
    travel = np.pi * np.array([2.0, 2.0, 1.0, 2.0, 2.0, 2.0])
    return URArm(
        name=name,
        joint_names=UR_JOINTS,
        origins=nominal_origins(lengths),
        tool_in_link=np.eye(4),
        lower=-travel,
        upper=travel,
        max_velocity=np.full(6, np.pi),
        max_torque=np.repeat([150.0, 28.0], 3),
        # The maker publishes neither of these: the first is our own limit, the second assumed.
        max_acceleration=np.repeat([8.0, 15.0], 3),
        rotor_inertia=np.repeat([1.9, 0.2], 3),
        home=np.array(figures["home"]),
        rate_hz=find_robot(name).rate_hz,
        capsules=(
            Capsule("base", 0, (0, 0, -lengths.d1), (0, 0, 0.02), 0.075),
            Capsule("upper arm", 1, (0, 0, upper), (a2, 0, upper), 0.062),
            Capsule("elbow", 2, (0, 0, fore), (0, 0, upper + 0.03), 0.066),
            Capsule("forearm", 2, (0, 0, fore), (a3, 0, fore), 0.044),
            Capsule("wrist 1", 2, (a3, 0, fore - 0.035), (a3, 0, d4), 0.045),
            Capsule("wrist 2", 3, (0, 0.035, 0), (0, -d5, 0), 0.045),
            Capsule("wrist 3", 4, (0, -0.035, 0), (0, d6 - 0.02, 0), 0.045),
        ),
        lengths=lengths,
    )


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
