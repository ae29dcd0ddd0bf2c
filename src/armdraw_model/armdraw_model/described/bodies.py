"""What moves with one joint as a rigid whole: its mass and its shapes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.urdf_xml import add, numbers, origin_attributes, origin_of

GREY = (0.78, 0.79, 0.8, 1.0)
BLUE = (0.49, 0.68, 0.82, 1.0)

TENSOR_KEYS = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")
_TENSOR = np.array([[0, 3, 4], [3, 1, 5], [4, 5, 2]])
_LEAST_MASS, _LEAST_INERTIA = 1e-6, 1e-9  # kg and kg m²: a simulator needs some of each

# The attributes that give each kind of shape its size, with their defaults.
_SIZES = {
    "box": {"size": "0 0 0"},
    "cylinder": {"radius": "0", "length": "0"},
    "capsule": {"radius": "0", "length": "0"},
    "sphere": {"radius": "0"},
    "mesh": {"scale": "1 1 1"},
}


@dataclass(frozen=True, eq=False)
class Inertia:
    """A mass, kg, its centre (3,), m, and its inertia about that centre (3, 3), kg m²."""

    mass: float
    centre: Array
    tensor: Array

    @classmethod
    def of(cls, mass: float, centre: Iterable[float], moments: Iterable[float]) -> "Inertia":
        """Take the moments in the order of ``TENSOR_KEYS``. Products that are left out are 0."""
        return cls(mass, np.array([*centre], float), np.array([*moments, 0, 0, 0], float)[_TENSOR])

    @classmethod
    def read(cls, link: Element) -> "Inertia":
        """Return a link's inertia in its own frame. It is zero if the link gives none."""
        inertial = next(iter(link.findall("inertial")), Element("inertial"))
        [mass] = numbers(inertial.find("mass"), "value", "0")
        if mass < 0:
            raise ValueError(f"its mass of {mass:g} kg is negative")
        moments = [numbers(inertial.find("inertia"), key, "0")[0] for key in TENSOR_KEYS]
        return cls.of(mass, (0, 0, 0), moments).moved(origin_of(inertial))

    @classmethod
    def lumped(cls, parts: Iterable["Inertia"]) -> "Inertia":
        """Return the inertia of parts that are given in one frame."""
        parts = list(parts)
        mass = sum(part.mass for part in parts)
        centre = sum((part.mass * part.centre for part in parts), np.zeros(3)) / (mass or 1.0)
        return cls(mass, centre, sum((part.about(centre) for part in parts), np.zeros((3, 3))))

    def about(self, point: Array) -> Array:
        """Return the inertia about another point, (3, 3)."""
        lever = se3.hat(self.centre - point)
        return self.tensor - self.mass * lever @ lever

    def moved(self, pose: Array) -> "Inertia":
        """Return the inertia in the frame in which its own frame has this pose."""
        turn = pose[:3, :3]
        return Inertia(self.mass, turn @ self.centre + pose[:3, 3], turn @ self.tensor @ turn.T)

    def physical(self) -> "Inertia":
        """Raise the two lesser principal moments until they add up to the third, as a body's do."""
        moments, axes = np.linalg.eigh(self.tensor)
        raised = moments.clip(min=_LEAST_INERTIA)
        raised[:2] += max(0.0, raised[2] * (1 + 1e-9) - raised[:2].sum()) / 2
        tensor = self.tensor + axes * (raised - moments) @ axes.T
        return Inertia(max(self.mass, _LEAST_MASS), self.centre, tensor)

    def write(self, link: Element) -> None:
        """Give a URDF's link this inertia."""
        inertial = add(link, "inertial")
        add(inertial, "origin", xyz=self.centre, rpy="0 0 0")
        add(inertial, "mass", value=self.mass)
        moments = self.tensor[(0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)]
        add(inertial, "inertia", **dict(zip(TENSOR_KEYS, moments, strict=True)))


@dataclass(frozen=True, eq=False)
class Shape:
    """A box, cylinder, capsule, sphere or mesh of the file's ``link``, at ``pose`` in its body.

    ``size`` holds the URDF's numbers for that kind: lengths in m, or a mesh's scale. A ``mesh`` is
    a ``Path`` where it was found, and otherwise the file's address for it.
    """

    link: str
    pose: Array
    kind: str
    size: dict[str, Array]
    mesh: Path | str = ""
    colour: tuple[float, ...] | None = None

    @classmethod
    def read(cls, link: str, element: Element, link_in_body: Array) -> "Shape":
        """Read a ``visual`` or a ``collision`` whose meshes and colours have been looked up."""
        geometry = element.find("geometry/*")
        if geometry is None or geometry.tag not in _SIZES:
            raise ValueError(f"its <{element.tag}> needs a geometry: {', '.join(_SIZES)}")
        size = {key: numbers(geometry, key, zero) for key, zero in _SIZES[geometry.tag].items()}
        address, colour = geometry.get("filename", ""), element.find("material/color")
        found = geometry.get("found")
        rgba = None if colour is None else tuple(numbers(colour, "rgba", "1 1 1 1").tolist())
        pose = link_in_body @ origin_of(element)
        return cls(link, pose, geometry.tag, size, Path(found) if found else address, rgba)

    @classmethod
    def rod(
        cls, link: str, start: Array, end: Array, radius: float, colour: tuple[float, ...] = GREY
    ) -> "Shape":
        """Return the cylinder between two points, m."""
        pose = se3.make_pose((start + end) / 2, se3.z_onto(end - start))
        size = {"radius": np.array([radius]), "length": np.array([np.linalg.norm(end - start)])}
        return cls(link, pose, "cylinder", size, colour=colour)

    @property
    def is_missing(self) -> bool:
        """Whether it is a mesh that was not found."""
        return self.kind == "mesh" and not isinstance(self.mesh, Path)

    def write(self, link: Element, tag: str) -> None:
        """Give a URDF's link this shape as a ``visual`` or a ``collision``."""
        element = add(link, tag)
        add(element, "origin", **origin_attributes(self.pose))
        file = {"filename": f"file://{self.mesh}"} if self.mesh else {}
        kind = "cylinder" if self.kind == "capsule" else self.kind  # Few readers know capsules.
        add(add(element, "geometry"), kind, **file, **self.size)
        if self.colour and tag == "visual":
            name = "".join(f"{round(255 * part):02x}" for part in self.colour)
            add(add(element, "material", name=f"rgba_{name}"), "color", rgba=self.colour)


@dataclass(frozen=True, eq=False)
class Body:
    """The links between two joints of the chain, in the frame of the first, or in ``base``.

    Attributes:
        name: The first of those links.
        visuals: What the file shows.
        solids: What must keep clear: each link's collision shapes, or else its visuals. A body
            with neither has its ``rods``.
        rods: Cylinders from joint to joint, which need no file.
    """

    name: str
    inertia: Inertia
    visuals: tuple[Shape, ...]
    solids: tuple[Shape, ...]
    rods: tuple[Shape, ...]


@dataclass(frozen=True, eq=False)
class Shapes:
    """What clearance needs. It outlasts a change of limits or home, so it is worked on once.

    Attributes:
        solids: Each body's.
        sample_frames: Link frames (dof, 4, 3, n) in seeded poses.
        may_touch: Pairs of link names.
        rods_at_joint: Pairs of bodies with only a very short one between, of which one is rods.
    """

    solids: tuple[tuple[Shape, ...], ...]
    sample_frames: Array
    may_touch: list[set[str]]
    rods_at_joint: set[tuple[int, int]]


def rods_to(link: str, start: Array, end: Array, radius: float) -> tuple[Shape, ...]:
    """Return a hub at ``start``, and rods from it along z and then across to ``end``, m."""
    half, corner = np.array([0.0, 0.0, radius]), np.append(start[:2], end[2])
    hub = Shape.rod(link, start - half, start + half, 1.2 * radius, BLUE)
    legs = (start, corner), (corner, end)
    return hub, *(Shape.rod(link, a, b, radius) for a, b in legs if np.abs(b - a).max() > 1e-4)
