"""Where a URDF puts the joints of an arm's chain, and its links with all other joints held."""

from xml.etree.ElementTree import Element

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.urdf_file import Tree, can_turn, end_of, parse, reading
from armdraw_model.urdf_xml import numbers, origin_of

CELL_LINKS = {"pen_tip", "paper"}
"""What a cell's URDF has beside the arm's links. Its ``base`` leans if the arm is mounted so."""


def chain_in(urdf: str, arm: DescribedArm) -> Array:
    """Return the origins (dof, 4, 4) that another description, such as a driver's, gives an arm.

    If it stands the arm somewhere else, the first stays the arm's own.
    """
    try:
        tree = Tree(parse(urdf))
        for name in arm.joint_names:
            if name not in tree.joints or not can_turn(tree.joints[name]):
                raise Refusal(
                    f"The robot description has no revolute joint {name}. Check that --robot "
                    "names the arm that is running, and that its joints have no other prefix."
                )
        origins = place_links(tree, [tree.joints[name] for name in arm.joint_names], arm.held)[0]
        return np.concatenate([arm.origins[:1], origins[1:]]) if arm.mismatch(origins) else origins
    except Refusal:
        raise
    except ValueError as error:
        raise Refusal(f"The robot description is not valid URDF: {error}.") from None


def place_links(
    tree: Tree, chain: list[Element], held: dict[str, float]
) -> tuple[Array, dict[str, tuple[int, Array]]]:
    """Return the chain's origins, and each link's body with its pose in that body.

    The frame of body 0 is ``base``: the link of that name if it stands still and upright, or else
    the root. Each other body's frame is turned so that its joint's axis is z.
    """
    origins = np.empty((len(chain), 4, 4))
    places = {tree.root: (0, np.eye(4))}
    for link in list(tree.outward())[1:]:
        joint = tree.holder[link]
        body, parent = places[end_of(joint, "parent")]
        with reading(joint):
            pose = parent @ origin_of(joint)
            if joint in chain:
                upright = se3.make_pose(rotation=se3.z_onto(_axis(joint)))
                origins[chain.index(joint)] = pose @ upright
                places[link] = chain.index(joint) + 1, upright.T
            else:
                places[link] = body, pose @ _held(joint, held)
    body, base = places.get("base", places[tree.root])
    if body == 0 and (base[2, 2] > 1 - 1e-9 or places.keys() >= CELL_LINKS):
        root = se3.inverse(base)
        origins[0] = root @ origins[0]
        places |= {link: (0, root @ pose) for link, (body, pose) in places.items() if not body}
    return origins, places


def _axis(joint: Element) -> Array:
    axis = numbers(joint.find("axis"), "xyz", "1 0 0")
    if not axis.any():
        raise ValueError("the axis is zero")
    return axis / np.linalg.norm(axis)


def _held(joint: Element, held: dict[str, float]) -> Array:
    """Return the motion of a joint that is held still.

    It is where the cell holds it or the joint that it mimics, or else as near to 0 as it can be.
    """
    if not (can_turn(joint) or joint.get("type") == "prismatic"):
        return np.eye(4)
    lower, upper = (numbers(joint.find("limit"), key, "0")[0] for key in ("lower", "upper"))
    if joint.get("type") == "continuous" or lower == upper == 0:
        lower, upper = -np.inf, np.inf
    position = held.get(name := joint.attrib["name"])
    if position is not None and not lower <= position <= upper:
        raise Refusal(f"{name} needs a held_at from {lower:g} to {upper:g}, not {position:g}.")
    for mimic in joint.findall("mimic"):
        if position is None and (leader := mimic.get("joint", "")) in held:
            [factor], [offset] = numbers(mimic, "multiplier", "1"), numbers(mimic, "offset", "0")
            position = factor * held[leader] + offset
    motion = (min(max(0.0, lower), upper) if position is None else position) * _axis(joint)
    return se3.make_pose(rotation=se3.so3_exp(motion)) if can_turn(joint) else se3.make_pose(motion)
