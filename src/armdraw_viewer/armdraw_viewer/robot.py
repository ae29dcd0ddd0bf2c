"""A URDF's links as nested frames of a viser scene, with their shapes."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import viser
from viser.transforms import SE3, SO3

from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_model.arrays import Array
from armdraw_model.description import installed_file


class ArmShapes:
    """Shows boxes, cylinders and spheres, and the meshes that are on this computer.

    Attributes:
        paper, base: The scene's names for the frames ``paper`` and ``base_link``.
        paper_pose, base_pose: Those frames in the scene.
    """

    def __init__(self, scene: viser.SceneApi, urdf: str) -> None:
        self._scene = scene
        self._turning: dict[str, tuple[viser.FrameHandle, SO3, Array]] = {}
        self._frames: dict[str, tuple[str, SE3]] = {}
        self._placed: list[viser.FrameHandle] = []
        try:
            self._urdf = ElementTree.fromstring(urdf)
            children = {child.attrib["link"] for child in self._urdf.findall("joint/child")}
            for link in self._urdf.findall("link"):
                if link.attrib["name"] not in children:
                    self._add_link(link.attrib["name"], "/robot", SE3.identity())
            self.paper, self.paper_pose = self._frames["paper"]
            self.base, self.base_pose = self._frames["base_link"]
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

    def outline(self) -> Array:
        """Return where the joints are in the scene now, (n, 3), m, with the base first."""
        poses = {"/robot": SE3.identity()}
        for frame in self._placed:
            own = SE3(np.concatenate([frame.wxyz, frame.position]))
            poses[frame.name] = poses[frame.name.rpartition("/")[0]] @ own
        joints = [poses[frame.name] for frame, _, _ in self._turning.values()]
        return np.array([pose.translation() for pose in (self.base_pose, *joints)])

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
                named = f"{path}/{child.replace('/', '_')}"
                frame = self._scene.add_frame(named, show_axes=False, **_placed(origin))
                self._placed.append(frame)
                if joint.get("type") != "fixed":
                    axis = _numbers(_attributes(joint, "axis").get("xyz", "1 0 0"))
                    self._turning[joint.attrib["name"]] = frame, origin.rotation(), axis
                self._add_link(child, frame.name, pose @ origin)

    def _add_shape(self, path: str, visual: ElementTree.Element) -> None:
        colours = {
            material.get("name"): _attributes(material, "color").get("rgba")
            for material in self._urdf.findall("material")
        }
        named = colours.get(_attributes(visual, "material").get("name"))
        rgba = _attributes(visual, "material/color").get("rgba") or named or "0.7 0.7 0.7 1"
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
        elif (mesh := _attributes(visual, "geometry/mesh")) and (file := _file_of(mesh)):
            self._add_mesh(path, file, _numbers(mesh.get("scale", "1 1 1")), common)

    def _add_mesh(self, path: str, file: Path, scale: Array, common: dict) -> None:
        """An STL file has no colours, so it takes the URDF's."""
        import trimesh

        try:
            scene = trimesh.load_scene(file)
            scene = scene.convert_units("meters") if scene.units else scene  # COLLADA has its own.
            scene.apply_transform(np.diag([*scale, 1.0]))
            if file.suffix.lower() == ".stl":
                whole = scene.to_mesh()
                self._scene.add_mesh_simple(
                    path, whole.vertices, whole.faces, flat_shading=True, **common
                )
            else:
                placed = {key: common[key] for key in ("wxyz", "position")}
                self._scene.add_glb(path, scene.export(file_type="glb"), **placed)
        except Exception as error:  # Each format's reader has errors of its own.
            print(f"The view leaves out the mesh {one_line(file)}: {one_line(str(error))}")


def with_meshes(urdf: str, dressed: str) -> str:
    """Give each link the meshes that it has in ``dressed``, if they are there. No joint changes."""
    try:
        ours = ElementTree.fromstring(urdf)
    except ElementTree.ParseError:
        return urdf  # ArmShapes refuses it.
    links = {link.get("name"): link for link in ours.findall("link")}
    for theirs in ElementTree.fromstring(dressed).findall("link"):
        mesh, link = _attributes(theirs, "visual/geometry/mesh"), links.get(theirs.get("name"))
        if mesh and link is not None and _file_of(mesh):
            link[:] = theirs.findall("visual")
    return ElementTree.tostring(ours, encoding="unicode")


def _file_of(mesh: Mapping[str, str]) -> Path | None:
    address = mesh["filename"]
    if address.startswith("file://"):
        return Path(address.removeprefix("file://"))
    return installed_file(address)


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
