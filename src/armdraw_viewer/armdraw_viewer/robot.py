"""A URDF's links as nested frames of a viser scene, with their shapes."""

from collections.abc import Mapping
from xml.etree import ElementTree

import numpy as np
import viser
from viser.transforms import SE3, SO3

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.catalog import find_robot
from armdraw_model.description import installed_file, make_urdf, meshes_installed


class ArmShapes:
    """Shows boxes, cylinders and spheres, and the meshes of packages that are installed.

    Attributes:
        paper: The scene's name for the ``paper`` frame.
        paper_pose: That frame in the scene.
    """

    def __init__(self, scene: viser.SceneApi, urdf: str) -> None:
        self._scene = scene
        self._turning: dict[str, tuple[viser.FrameHandle, SO3, Array]] = {}
        self._frames: dict[str, tuple[str, SE3]] = {}
        try:
            self._urdf = ElementTree.fromstring(urdf)
            children = {child.attrib["link"] for child in self._urdf.findall("joint/child")}
            for link in self._urdf.findall("link"):
                if link.attrib["name"] not in children:
                    self._add_link(link.attrib["name"], "/robot", SE3.identity())
            self.paper, self.paper_pose = self._frames["paper"]
        except (ElementTree.ParseError, KeyError, ValueError, TypeError) as error:
            raise Refusal(
                f"robot.urdf is not a description of an arm with its paper ({error!r}). "
                "Restore the file as armdraw wrote it."
            ) from error

    def move(self, angles: Mapping[str, float]) -> None:
        """Turn joints by name, rad. Names that the arm lacks are ignored."""
        for name, (frame, origin, axis) in self._turning.items():
            if np.isfinite(angles.get(name, np.nan)):
                frame.wxyz = (origin @ SO3.exp(axis * angles[name])).wxyz

    def _add_link(self, name: str, path: str, pose: SE3) -> None:
        self._frames[name] = path, pose
        for link in self._urdf.findall("link"):
            if link.get("name") == name:
                shapes = self._scene.add_frame(f"{path}/shapes", show_axes=False)
                for number, visual in enumerate(link.findall("visual")):
                    self._add_shape(f"{shapes.name}/{number}", visual)
        for joint in self._urdf.findall("joint"):
            if _attributes(joint, "parent")["link"] == name:
                child, origin = _attributes(joint, "child")["link"], _origin(joint)
                frame = self._scene.add_frame(f"{path}/{child}", show_axes=False, **_placed(origin))
                if joint.get("type") != "fixed":
                    axis = _numbers(_attributes(joint, "axis").get("xyz", "1 0 0"))
                    self._turning[joint.attrib["name"]] = frame, origin.rotation(), axis
                self._add_link(child, frame.name, pose @ origin)

    def _add_shape(self, path: str, visual: ElementTree.Element) -> None:
        colours = {
            material.get("name"): _attributes(material, "color").get("rgba")
            for material in self._urdf.findall("material")
        }
        rgba = colours.get(_attributes(visual, "material").get("name")) or "0.7 0.7 0.7 1"
        common: dict = {"color": tuple(round(255 * part) for part in _numbers(rgba)[:3].tolist())}
        placed = _placed(_origin(visual))
        common |= placed
        if cylinder := _attributes(visual, "geometry/cylinder"):
            radius, length = float(cylinder["radius"]), float(cylinder["length"])
            self._scene.add_cylinder(path, radius, length, **common)
        elif box := _attributes(visual, "geometry/box"):
            self._scene.add_box(path, dimensions=_numbers(box["size"]), **common)
        elif sphere := _attributes(visual, "geometry/sphere"):
            self._scene.add_icosphere(path, float(sphere["radius"]), **common)
        elif (mesh := _attributes(visual, "geometry/mesh")) and (
            file := installed_file(mesh["filename"])
        ):
            import trimesh

            self._scene.add_glb(path, trimesh.load_scene(file).export(file_type="glb"), **placed)


def with_makers_meshes(urdf: str, robot: str) -> str:
    """Give the arm's links ur_description's meshes, if it is installed. No joint changes."""
    if not (meshes_installed() and find_robot(robot).series):
        return urdf
    try:
        ours = ElementTree.fromstring(urdf)
    except ElementTree.ParseError:
        return urdf  # ArmShapes refuses it.
    links = {link.get("name"): link for link in ours.findall("link")}
    for makers in ElementTree.fromstring(make_urdf(robot, meshes=True)).findall("link"):
        mesh, link = _attributes(makers, "visual/geometry/mesh"), links.get(makers.get("name"))
        if mesh and link is not None and installed_file(mesh["filename"]):
            link[:] = makers.findall("visual")
    return ElementTree.tostring(ours, encoding="unicode")


def _attributes(element: ElementTree.Element, path: str) -> dict[str, str]:
    found = element.find(path)
    return {} if found is None else found.attrib


def _numbers(text: str) -> Array:
    return np.array(text.split(), dtype=float)


def _origin(element: ElementTree.Element) -> SE3:
    given = _attributes(element, "origin")
    xyz, rpy = (_numbers(given.get(key, "0 0 0")) for key in ("xyz", "rpy"))
    return SE3.from_rotation_and_translation(SO3.from_rpy_radians(*rpy), xyz)


def _placed(pose: SE3) -> dict:
    return {"wxyz": pose.rotation().wxyz, "position": pose.translation()}
