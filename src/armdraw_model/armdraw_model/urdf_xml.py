"""Numbers and poses in a URDF's elements, read and written."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model import se3
from armdraw_model.arrays import Array

NO_LIMIT = 1e9
"""URDF demands an effort limit, so a joint without one gets a figure that nothing reaches."""


def numbers(element: Element | None, key: str, default: str) -> Array:
    """Return an attribute's numbers, which must be finite and as many as those of ``default``."""
    given = default if element is None else element.get(key, default)
    try:
        values = np.array(given.split(), dtype=float)
    except ValueError:
        values = np.zeros(0)
    if len(values) != (count := len(default.split())) or not np.isfinite(values).all():
        wanted = "a number" if count == 1 else f"{count} numbers with spaces between them"
        raise ValueError(f'{key}="{given:.60}" should be {wanted}, with a decimal point')
    return values


def origin_of(element: Element) -> Array:
    """Return the pose (4, 4) that an element's ``origin`` gives."""
    xyz, rpy = (numbers(element.find("origin"), key, "0 0 0") for key in ("xyz", "rpy"))
    return se3.make_pose(xyz, se3.from_rpy(rpy))


def text(values: ArrayLike) -> str:
    """Write numbers with all their digits."""
    return " ".join(repr(float(number)) for number in np.ravel(values))


def origin_attributes(pose: Array) -> dict[str, str]:
    """Return the attributes of the ``origin`` of a pose (4, 4)."""
    return {"xyz": text(pose[:3, 3]), "rpy": text(se3.to_rpy(pose[:3, :3]))}


def add(parent: Element, tag: str, **attributes: ArrayLike) -> Element:
    """Append an element whose attributes are text or numbers."""
    written = {key: v if isinstance(v, str) else text(v) for key, v in attributes.items()}
    return ElementTree.SubElement(parent, tag, written)


def add_joint(
    robot: Element, parent: str, child: str, origin: Array, name: str | None = None
) -> Element:
    """Append a joint about z if it has a ``name``, and otherwise a fixed one."""
    kind = "revolute" if name else "fixed"
    joint = add(robot, "joint", name=name or f"{parent}-{child}", type=kind)
    add(joint, "parent", link=parent)
    add(joint, "child", link=child)
    add(joint, "origin", **origin_attributes(origin))
    if name:
        add(joint, "axis", xyz="0 0 1")
    return joint


def serialise(robot: Element) -> str:
    """Return a URDF as indented text."""
    ElementTree.indent(robot)
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(robot, encoding="unicode")}\n'
