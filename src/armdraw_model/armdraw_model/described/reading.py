"""From a file to an arm: the chain to the flange, with all else held fixed and lumped."""

import functools
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.batch_ik import spread
from armdraw_model.catalog import CATALOG, Robot
from armdraw_model.cell_schema import ArmKeys, JointSection
from armdraw_model.chain import Chain
from armdraw_model.described import packages
from armdraw_model.described.arm import DescribedArm, dexterous_pose
from armdraw_model.described.bodies import Body, Inertia, Shape, Shapes, rods_to
from armdraw_model.described.dh_table import read_table
from armdraw_model.described.placing import CELL_LINKS, place_links
from armdraw_model.described.urdf_file import Tree, can_turn, end_of, parse, read_urdf, reading
from armdraw_model.urdf_xml import NO_LIMIT, numbers

FEWEST_JOINTS, MOST_JOINTS = 2, 7

ACCELERATION = 8.0  # rad/s², where nothing gives a limit
SPIN_UP = 0.25  # s: and a slow joint takes this long to reach its top speed
ROTOR_SHARE = 0.05  # of the inertia that a joint moves, where nothing gives its rotor's

_MANY_TURNS, _ENDLESS = 30.0, 1e5  # rad
_LONGEST_REACH = 10.0  # m
_ROD = 0.025  # a rod's radius, as a share of the reach


def read_arm(path: Path, keys: ArmKeys) -> DescribedArm:
    """Return the arm in a URDF, xacro or YAML file. The cell's ``keys`` supply what that lacks."""
    path, notes = path.expanduser().absolute(), list[str]()
    if path.suffix.lower() in (".yaml", ".yml"):
        if keys.xacro_args:
            raise Refusal(f"{path} is no xacro file. Remove xacro_args from the cell file.")
        robot, notes = read_table(path)
    else:
        robot = read_urdf(path, keys.arguments)
    own_keys = keys.model_dump_json(include={*ArmKeys.model_fields})
    return _arm(path, ElementTree.tostring(robot, encoding="unicode"), own_keys, *notes)


@functools.lru_cache(maxsize=8)
def _arm(path: Path, urdf: str, keys: str, *notes: str) -> DescribedArm:
    """The same description gives the very same arm, so what is found for it is found once."""
    try:
        return _Reader(path, urdf, ArmKeys.model_validate_json(keys), list(notes)).arm()
    except Refusal:
        raise
    except ValueError as error:
        raise Refusal(f"{path} is not valid URDF: {error}.") from None


class _Reader:
    """Builds one arm. ``notes`` gathers what it assumes, and the ``no_`` lists what is missing."""

    def __init__(self, path: Path, urdf: str, keys: ArmKeys, notes: list[str]) -> None:
        self.path, self.urdf, self.keys, self.notes = path, urdf, keys, notes
        self.no_limits: dict[str, list[str]] = {}
        self.no_inertia: list[str] = []
        self.no_mesh: list[Shape] = []
        robot = parse(urdf)
        self.tree = Tree(robot)
        self.extras = {joint.get("name"): joint for joint in robot.findall("armdraw/joint")}
        self.flange = keys.flange or "tool0"
        for key, named, known in (
            ("joints", keys.joints, self.tree.joints),
            ("links", keys.links, self.tree.links),
            ("may_touch", [link for pair in keys.may_touch for link in pair], self.tree.links),
        ):
            if unknown := [name for name in named if name not in known]:
                raise Refusal(
                    f"The cell file's {key} names {unknown[0]}, which {path} lacks. It has "
                    f"{', '.join(list(known)[:30])}."
                )
        self.held = {n: j.held_at for n, j in keys.joints.items() if j.held_at is not None}

    def arm(self) -> DescribedArm:
        joints = self._chain()
        origins, places = place_links(self.tree, joints, self.held)
        chain = Chain(origins, places[self.flange][1])
        if not 0 < chain.reach < _LONGEST_REACH:
            raise Refusal(
                f"The arm in {self.path} reaches {chain.reach:g} m. Its lengths must be in metres, "
                f"and add up to more than 0 and less than {_LONGEST_REACH:g}."
            )
        names = [self.tree.root, *(end_of(joint, "child") for joint in joints)]
        bodies = tuple(self._body(index, name, places, chain) for index, name in enumerate(names))
        lower, upper, speed, torque, acceleration, rotors = np.array([*map(self._limits, joints)]).T
        if np.isnan([lower, upper, speed]).any():
            raise Refusal(" ".join(self._lacks()))
        home = dexterous_pose(chain, lower, upper)
        if np.isnan(acceleration).any():
            self.notes.append(f"Acceleration limits of up to {ACCELERATION:g} rad/s² are assumed.")
        stand = se3.inverse(places[self.tree.root][1]) @ places[end_of(joints[0], "parent")][1]
        name = self.path.name.partition(".")[0]
        name = self.path.name if name in CATALOG or not name else name
        return DescribedArm(
            name=name,
            joint_names=tuple(joint.attrib["name"] for joint in joints),
            origins=origins,
            tool_in_link=chain.tip,
            lower=lower,
            upper=upper,
            max_velocity=speed,
            max_acceleration=_or(acceleration, np.minimum(ACCELERATION, speed / SPIN_UP)),
            max_torque=torque,
            rotor_inertia=_or(rotors, _assumed_rotors(chain, bodies, home)),
            home=home,
            rate_hz=Robot(name, name).rate_hz,
            capsules=(),
            file=self.path,
            description=self.urdf,
            flange=self.flange,
            root_in_base=places[self.tree.root][1],
            stand_height=float(stand[2, 3]) if stand[2, 2] > 1 - 1e-6 else 0.0,
            held=self.held,
            bodies=bodies,
            shapes=Shapes(
                tuple(body.solids for body in bodies),
                chain.link_frames(spread(lower, upper, 40)),
                [set(pair) for pair in self.keys.may_touch],
                {
                    (short - 1, short + 1)
                    for short in range(2, chain.dof)
                    if np.linalg.norm(origins[short, :3, 3]) < 4 * _ROD * chain.reach
                    and any(body.solids is body.rods for body in bodies[short - 1 : short + 2 : 2])
                },
            ),
            assumed=tuple(self.notes),
            lacks=" ".join(self._lacks()),
        )

    def _chain(self) -> list[Element]:
        """Return the joints that move the flange."""
        if self.flange not in self.tree.links:
            likely = self.tree.likely_flanges(self.flange)[:12] or list(self.tree.links)[-12:]
            raise Refusal(
                f"{self.path} has no link {self.flange}, the flange that holds the pen. Write a "
                f"cell file with the lines 'format_version: 1' and 'flange: LINK', and give it as "
                f"--cell. LINK may be {', '.join(likely)}."
            )
        way = [j for j in self.tree.joints_to(self.flange) if j.get("name") not in self.held]
        joints = list(filter(can_turn, way))
        names = [joint.attrib["name"] for joint in joints]
        if not FEWEST_JOINTS <= len(joints) <= MOST_JOINTS:
            hold = ", or hold a joint in the cell file, as in 'joints: {NAME: {held_at: 0}}'"
            raise Refusal(
                f"In {self.path}, {len(joints)} revolute joints move {self.flange}"
                f"{': ' * bool(names)}{', '.join(names[:20])}. An arm needs {FEWEST_JOINTS} to "
                f"{MOST_JOINTS}. Name another flange{hold * (len(joints) > MOST_JOINTS)}."
            )
        for joint in way:
            name = joint.attrib["name"]
            if joint.find("mimic") is not None and joint.get("type") != "fixed":
                raise Refusal(
                    f"In {self.path}, {name} mimics another joint, and each joint of a serial arm "
                    "moves alone. Name a flange before it."
                )
            if joint not in joints and joint.get("type") != "fixed":
                self.notes.append(f"{name} is {joint.get('type')}, and is held still.")
        for name in self.keys.joints.keys() - {*names, *self.held}:
            raise Refusal(f"{name} does not move the flange, so the cell can give it only held_at.")
        return joints

    def _limits(self, joint: Element) -> list[float]:
        """Return a joint's ends, speed, torque, acceleration and rotor. NaN where it has none."""
        name, limit = joint.attrib["name"], joint.find("limit")
        with reading(joint):
            keys = ("lower", "upper", "velocity", "effort", "acceleration")
            lower, upper, speed, torque, accel = (numbers(limit, key, "0")[0] for key in keys)
            extra = self.extras.get(name)
            [accel] = numbers(extra, "accel_rad_s2", str(accel))
            [rotor] = numbers(extra, "rotor_inertia_kg_m2", "-1")
        if joint.get("type") == "continuous" or min(-lower, upper) > _ENDLESS:
            lower, upper = -np.inf, np.inf
        elif _MANY_TURNS < max(-lower, upper) <= 360:
            self.notes.append(f"{name} may turn to {upper:g} rad. If that is degrees, correct it.")
        torque = np.inf if torque >= NO_LIMIT else torque
        in_file = {"min_rad": lower, "max_rad": upper} if lower < upper else {}
        positive = {"speed_rad_s": speed, "torque_nm": torque, "accel_rad_s2": accel}
        in_file |= {key: value for key, value in positive.items() if value > 0}
        given = self.keys.joints.get(name, JointSection()).model_dump(exclude_none=True)
        for key in given.keys() & in_file.keys():
            if np.isfinite(in_file[key]):
                raise Refusal(
                    f"{self.path} already gives {name} its {key}, {in_file[key]:g}. A cell can "
                    "only lower that, under safety.joint_limits."
                )
        found = {"rotor_inertia_kg_m2": rotor if rotor >= 0 else np.nan} | in_file | given
        needed = ["min_rad", "max_rad", "speed_rad_s", "torque_nm"]
        if missing := [key for key in needed if key not in found]:
            self.no_limits[name] = missing
        return [found.get(key, np.nan) for key in (*needed, "accel_rad_s2", "rotor_inertia_kg_m2")]

    def _body(
        self, index: int, name: str, places: dict[str, tuple[int, Array]], chain: Chain
    ) -> Body:
        inertias, visuals, solids = [], [], []
        for link, (body, pose) in places.items():
            if body != index or (link in CELL_LINKS and places.keys() >= CELL_LINKS):
                continue
            element = self.tree.links[link]
            with reading(element):
                inertias.append(self._inertia(link).moved(pose))
                shown, solid = (
                    [Shape.read(link, each, pose) for each in element.findall(tag)]
                    for tag in ("visual", "collision")
                )
            solids += solid or shown
            visuals += shown if shown and not any(s.is_missing for s in shown) else solid
        self.no_mesh += [shape for shape in solids if shape.is_missing]
        inertia = Inertia.lumped(inertias)
        self.no_inertia += [name] if index and not inertia.mass else []
        physical = inertia.physical()
        if index and np.abs(physical.tensor - inertia.tensor).max() > 1e-6:
            self.notes.append(f"No body can have the inertia of {name}, so it is raised.")
        radius, ends = _ROD * chain.reach, [*chain.origins, chain.tip]
        start = self._foot(places, chain) if index == 0 else np.zeros(3)
        rods = rods_to(name, start, ends[index][:3, 3], radius)
        visuals = [shape for shape in visuals if not shape.is_missing]
        return Body(name, physical, tuple(visuals) or rods, tuple(solids) or rods, rods)

    def _lacks(self) -> Iterator[str]:
        """Name all that is missing, each kind with its fix."""
        if self.no_limits:
            name, keys = next(iter(self.no_limits.items()))
            yield (
                f"In {self.path}, a <limit> is missing, zero or reversed for "
                f"{', '.join(self.no_limits)}. Correct the file, or supply each in the cell file, "
                f"as in 'joints: {{{name}: {{{': ..., '.join(keys)}: ...}}}}'."
            )
        if self.no_inertia:
            yield (
                f"In {self.path}, the inertia is missing for {', '.join(self.no_inertia)}. Add an "
                "<inertial>, or supply each in the cell file, as in "
                f"'links: {{{self.no_inertia[0]}: {{mass_kg: ..., centre_m: [X, Y, Z], "
                "inertia_kg_m2: [IXX, IYY, IZZ]}}'."
            )
        for shape in self.no_mesh[:1]:
            yield (
                f"{self.path} gives {shape.link} the mesh {shape.mesh}, which is not found or is "
                f"none of {' '.join(packages.MESH_SUFFIXES)}, so clearance cannot be checked. "
                f"{packages.HOW_TO_FIND}"
            )

    def _foot(self, places: dict[str, tuple[int, Array]], chain: Chain) -> Array:
        """Return the point under the first joint, level with the root."""
        return np.append(chain.origins[0, :2, 3], places[self.tree.root][1][2, 3])

    def _inertia(self, link: str) -> Inertia:
        if given := self.keys.links.get(link):
            return Inertia.of(given.mass_kg, given.centre_m, given.inertia_kg_m2)
        return Inertia.read(self.tree.links[link])


def _or(values: Array, defaults: Array) -> Array:
    return np.where(np.isnan(values), defaults, values)


def _assumed_rotors(chain: Chain, bodies: tuple[Body, ...], q: Array) -> Array:
    """Return rotor inertias (dof,), kg m². An arm of up to three joints has none, as in textbooks.

    A wrist moves so little that no control loop would be stable on it without a rotor.
    """
    if chain.dof <= 3:
        return np.zeros(chain.dof)
    poses = chain.link_poses(q)
    parts = [body.inertia.moved(pose) for body, pose in zip(bodies[1:], poses, strict=True)]
    moved = np.array(
        [
            pose[:3, 2] @ Inertia.lumped(parts[joint:]).about(pose[:3, 3]) @ pose[:3, 2]
            for joint, pose in enumerate(poses)
        ]
    )
    return ROTOR_SHARE * np.maximum(moved, moved.max() / 5)
