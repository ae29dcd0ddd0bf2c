"""An arm from a file, written out again: as a cell's URDF, and as a copy that loads anywhere."""

import shutil
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.bodies import BLUE, Body, Inertia, Shape
from armdraw_model.described.urdf_file import parse
from armdraw_model.urdf_xml import NO_LIMIT, add, add_joint, serialise, text

PEN_MASS = 0.02  # kg. A planar arm's pen has none, so that its dynamics are the textbook's.

_RESERVED = ("world", "base_link", "base", "tool0", "pen_tip", "paper")
_ENDLESS = 2e6 * np.pi  # rad: as a continuous joint, it would have two coordinates in Pinocchio


def cell_urdf(
    arm: DescribedArm,
    pen: tuple[Array, float],
    paper: tuple[Array, tuple[float, float]],
    meshes: bool,
) -> str:
    """Return a URDF with one link for each body, and joints that turn about z.

    Args:
        pen: Its pose in ``tool0``, and its length, m.
        paper: Its pose in ``base``, and its size, m.
        meshes: Show the file's meshes, by their absolute paths. Otherwise rods stand in for them.
    """
    robot = Element("robot", name=arm.name)
    links = ["base", *(body.name + "_body" * (body.name in _RESERVED) for body in arm.bodies[1:])]
    for name in ("world", "base_link", "tool0"):
        add(robot, "link", name=name)
    for name, body in zip(links, arm.bodies, strict=True):
        _write_body(add(robot, "link", name=name), body, meshes)
    add_joint(robot, "world", "base_link", np.eye(4))
    add_joint(robot, "base_link", "base", se3.inverse(arm.root_in_base))
    for index, name in enumerate(arm.joint_names):
        add(
            add_joint(robot, links[index], links[index + 1], arm.origins[index], name),
            "limit",
            lower=max(arm.lower[index], -_ENDLESS),
            upper=min(arm.upper[index], _ENDLESS),
            velocity=arm.max_velocity[index],
            effort=min(arm.max_torque[index], NO_LIMIT),
        )
    add_joint(robot, links[-1], "tool0", arm.tool_in_link)
    _write_pen(add(robot, "link", name="pen_tip"), pen[1], weighs=not arm.is_planar)
    add_joint(robot, "tool0", "pen_tip", pen[0])
    size = {"size": np.array([*paper[1], 0.001])}
    sheet = Shape("paper", se3.make_pose((0, 0, -0.001)), "box", size, colour=(1, 1, 0.98, 1))
    sheet.write(add(robot, "link", name="paper"), "visual")
    add_joint(robot, "base", "paper", paper[0])
    _write_joint_extras(robot, arm)
    return serialise(robot)


def save(arm: DescribedArm, folder: Path) -> Path:
    """Write the arm's description into a folder with its meshes, and return the new file."""
    folder.mkdir(parents=True, exist_ok=True)
    if arm.file.suffix.lower() in (".yaml", ".yml"):
        return Path(shutil.copyfile(arm.file, folder / arm.file.name))
    robot, copies = parse(arm.description), dict[str, str]()
    for mesh in robot.findall("link/*/geometry/mesh"):
        if found := mesh.attrib.pop("found", ""):
            if found not in copies:
                copies[found] = f"meshes/{len(copies)}/{Path(found).name}"
                (folder / copies[found]).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(found, folder / copies[found])
            mesh.set("filename", copies[found])
    # It keeps its name, so that the arm does.
    (folder / arm.file.name).write_text(serialise(robot), encoding="utf-8")
    return folder / arm.file.name


def _write_body(link: Element, body: Body, meshes: bool) -> None:
    body.inertia.write(link)
    for tag, shapes in (("visual", body.visuals), ("collision", body.solids)):
        plain = not any(shape.mesh for shape in shapes)
        for shape in shapes if plain or (meshes and tag == "visual") else body.rods:
            shape.write(link, tag)


def _write_pen(link: Element, length: float, weighs: bool) -> None:
    if weighs:
        across = PEN_MASS * length**2 / 12
        Inertia.of(PEN_MASS, (0, 0, -length / 2), (across, across, 4e-7)).write(link)
    ends, black = np.outer([-length, -0.75 * length, -0.012, 0], [0, 0, 1]), (0.1, 0.1, 0.12, 1)
    for index, (radius, colour) in enumerate([(0.011, BLUE), (0.006, black), (0.0015, black)]):
        Shape.rod("pen_tip", ends[index], ends[index + 1], radius, colour).write(link, "visual")


def _write_joint_extras(robot: Element, arm: DescribedArm) -> None:
    """Add what URDF has no place for, and mock hardware that starts at home."""
    own, control = add(robot, "armdraw"), add(robot, "ros2_control", name=arm.name, type="system")
    add(add(control, "hardware"), "plugin").text = "mock_components/GenericSystem"
    for index, name in enumerate(arm.joint_names):
        accel, rotor = arm.max_acceleration[index], arm.rotor_inertia[index]
        add(own, "joint", name=name, accel_rad_s2=accel, rotor_inertia_kg_m2=rotor)
        joint = add(control, "joint", name=name)
        for kind in ("position", "velocity", "effort"):
            add(joint, "command_interface", name=kind)
            state = add(joint, "state_interface", name=kind)
            if kind == "position":
                add(state, "param", name="initial_value").text = text(arm.home[index])
