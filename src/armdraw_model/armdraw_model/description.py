"""The robots' URDF: made from armdraw_description's xacro files, and read back for geometry."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.catalog import find_robot
from armdraw_model.resources import package_file
from armdraw_model.robots import ur_family
from armdraw_model.urdf_xml import origin_attributes, origin_of, serialise, text


def make_urdf(robot: str, **xacro_args: float | Sequence[float] | Array) -> str:
    """Expand a robot's xacro file. The pendulum takes ``theta1``, ``theta2`` and ``theta3``."""
    stem = "ur" if find_robot(robot).series else robot
    path = package_file("armdraw_description", f"urdf/{stem}.urdf.xacro")
    known = _argument_names(path) | _argument_names(path.with_name("parts.xacro"))
    known -= {"figures"}
    mappings = {"robot": robot, "figures": repr(ur_family().get(robot))}
    for name, value in xacro_args.items():
        if name not in known:
            raise Refusal(f"The {robot} has no argument {name}. It has {', '.join(sorted(known))}.")
        if not np.isfinite(value).all():
            raise Refusal(f"{name} must be finite, not {value}.")
        mappings[name] = str(value) if isinstance(value, bool) else text(value)
    if float(mappings.get("theta1", 1)) <= 0 or float(mappings.get("theta2", 0)) < 0:
        raise Refusal(
            "The pendulum's inertia (theta1) must be above 0, and its damping (theta2) at least 0."
        )
    return _expand(path, **mappings)


@functools.lru_cache(maxsize=32)
def _expand(path: Path, **mappings: str) -> str:
    import xacro  # most nodes never need it

    expanded = xacro.process_file(str(path), mappings=mappings).documentElement.toxml()
    return serialise(ElementTree.fromstring(expanded))


def meshes_installed() -> bool:
    """Return whether ur_description's meshes are in a sourced ROS installation."""
    return installed_file("package://ur_description/meshes") is not None


def installed_file(address: str) -> Path | None:
    """Find what a URDF's ``package://`` address names, in a sourced ROS installation."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    paths = (Path(prefix, "share", address.removeprefix("package://")) for prefix in prefixes)
    return next((path for path in paths if path.exists()), None)


def joint_origins(urdf: str, joint_names: Sequence[str]) -> Array:
    """Return the named joints' origins in a URDF, shape (dof, 4, 4)."""
    try:
        joints = _joints(ElementTree.fromstring(urdf))
        origins = {name: origin_of(joints[name]) for name in joint_names if name in joints}
    except (ElementTree.ParseError, ValueError) as error:
        raise Refusal(f"The robot description is not valid URDF: {error}.") from error
    missing = [name for name in joint_names if name not in origins]
    if missing:
        raise Refusal(
            f"The robot description has no {missing[0]}. Check that --robot names the arm that "
            "is running, and that its driver has no tf_prefix."
        )
    return np.array(list(origins.values()))


def with_joint_origins(urdf: str, joint_names: Sequence[str], origins: Array) -> str:
    """Return one of our URDFs with its joints moved to the given origins (dof, 4, 4)."""
    robot = ElementTree.fromstring(urdf)
    joints = _joints(robot)
    for name, pose in zip(joint_names, origins, strict=True):
        for origin in joints[name].findall("origin"):
            origin.attrib = origin_attributes(pose)
    return serialise(robot)


@functools.cache
def _argument_names(path: Path) -> frozenset[str]:
    arguments = ElementTree.parse(path).findall("{http://www.ros.org/wiki/xacro}arg")
    return frozenset(argument.attrib["name"] for argument in arguments)


def _joints(robot: ElementTree.Element) -> dict[str | None, ElementTree.Element]:
    return {joint.get("name"): joint for joint in robot.findall("joint")}
