"""A user's URDF or xacro file as a tree of links, with its meshes looked up."""

import contextlib
import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_common.text_file import decode, read_bytes
from armdraw_model.described import packages
from armdraw_model.described.xacro_file import expanded

LARGEST = 5_000_000  # bytes
MOST_LINKS = 1000

_KINDS = ("revolute", "continuous", "fixed", "prismatic", "floating", "planar")


def read_urdf(path: Path, xacro_args: Mapping[str, str]) -> Element:
    """Return a file's ``robot``, expanded if it is xacro.

    Each mesh that exists has its absolute path as ``found``, and each visual has its own colour.
    """
    try:
        source = decode(read_bytes(path, LARGEST)).lstrip()
    except Refusal as error:
        raise Refusal(f"Cannot read {path}. {error}") from None
    try:
        robot = parse(source)
    except ValueError as error:
        raise Refusal(f"{path} is not valid URDF: {error}.") from None
    # A run folder's copy is expanded already, and says with which arguments.
    arguments = repr(sorted(xacro_args.items()))
    if any(element.tag.startswith("xacro:") for element in robot.iter()) or (
        path.suffix.lower() == ".xacro" and "expanded_with" not in robot.attrib
    ):
        robot = parse(expanded(path, source, xacro_args))
        robot.set("expanded_with", arguments)
    elif xacro_args and robot.get("expanded_with") != arguments:
        raise Refusal(f"{path} is no xacro file. Remove xacro_args from the cell file.")
    for mesh in robot.findall("link/*/geometry/mesh"):
        found = packages.find_mesh(mesh.get("filename", ""), path)
        mesh.set("found", str(found or ""))
    colours = {each.get("name"): each.find("color") for each in robot.findall(".//*[color]")}
    for material in robot.findall("link/visual/material"):
        colour = colours.get(material.get("name"))
        if material.find("color") is None and colour is not None:
            material.append(colour)
    return robot


def parse(source: str) -> Element:
    """Return a URDF's ``robot``. Raises ``ValueError``."""
    # Gazebo's tags often have prefixes that are never declared, which ROS lets pass.
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    robot = builder.close()
    if robot.tag != "robot":
        raise ValueError(f"its outermost tag is <{robot.tag:.40}>, and a URDF's is <robot>")
    return robot


class Tree:
    """A URDF's links, and the joint that holds each. Raises ``ValueError`` if they make no tree."""

    def __init__(self, robot: Element) -> None:
        self.links = _by_name(robot, "link")
        self.joints = _by_name(robot, "joint")
        if not 0 < len(self.links) <= MOST_LINKS:
            raise ValueError(
                f"it has {len(self.links)} links, and needs 1 to {MOST_LINKS}. Of a set of xacro "
                "files, give the one that uses the macros"
            )
        self.holder: dict[str, Element] = {}
        self.children: dict[str, list[str]] = {name: [] for name in self.links}
        for name, joint in self.joints.items():
            parent, child = (end_of(joint, end) for end in ("parent", "child"))
            if joint.get("type") not in _KINDS:
                raise ValueError(f"the type of joint {name} should be one of {', '.join(_KINDS)}")
            for link in (parent, child):
                if link not in self.links:
                    raise ValueError(f"joint {name} names the link {link!r}, which it lacks")
            if self.holder.setdefault(child, joint) is not joint:
                raise ValueError(f"two joints hold the link {child}, and a serial arm has no loop")
            self.children[parent].append(child)
        roots = [name for name in self.links if name not in self.holder]
        if len(roots) > 1:
            raise ValueError(f"no joint connects the links {roots[0]} and {roots[1]}")
        self.root = roots[0] if roots else ""
        if not roots or len(list(self.outward())) < len(self.links):
            raise ValueError("its joints make a loop, and a serial arm has none")

    def outward(self) -> Iterator[str]:
        """Yield every link after its parent."""
        waiting = [self.root]
        for link in waiting:
            yield link
            waiting += self.children[link]

    def joints_to(self, link: str) -> list[Element]:
        """List the joints from the root to a link."""
        joints = []
        while link in self.holder:
            joints.append(self.holder[link])
            link = end_of(joints[-1], "parent")
        return joints[::-1]

    def likely_flanges(self, asked: str) -> list[str]:
        """List the links that the name may mean, and those beyond an arm's last joints."""
        turns = {link: sum(map(can_turn, self.joints_to(link))) for link in self.links}
        deepest = max((count for count in turns.values() if count <= 7), default=0)
        last = [link for link in self.outward() if max(2, deepest - 1) <= turns[link] <= deepest]
        return list(dict.fromkeys([*difflib.get_close_matches(asked, self.links, 1, 0.8), *last]))


def can_turn(joint: Element) -> bool:
    """Tell whether a joint is revolute or continuous."""
    return joint.get("type") in _KINDS[:2]


def end_of(joint: Element, end: str) -> str:
    """Return the name of a joint's ``parent`` or ``child``."""
    return next((each.get("link", "") for each in joint.findall(end)), "")


@contextlib.contextmanager
def reading(element: Element) -> Iterator[None]:
    """Say in which link or joint a ``ValueError`` arises."""
    try:
        yield
    except (ValueError, np.linalg.LinAlgError) as error:
        raise ValueError(f"in {element.tag} {element.get('name')}, {error}") from None


def _by_name(robot: Element, tag: str) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in robot.findall(tag):
        if not (name := element.get("name")):
            raise ValueError(f"a {tag} has no name")
        if named.setdefault(name, element) is not element:
            raise ValueError(f"two {tag}s are named {name}")
    return named
