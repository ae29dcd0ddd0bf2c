"""Where a run's links were, by its own robot.urdf."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from armdraw_common.errors import Refusal
from armdraw_metrics.storage.columns import RESTORE
from armdraw_metrics.storage.run import Run
from armdraw_model.arrays import Array


class Frame(NamedTuple):
    """A link's poses in its parent: (n, 4, 4) if its joint ``moves``, else (1, 4, 4)."""

    parent: str
    poses: Array
    moves: bool


def frames_of(run: Run, rows: np.ndarray) -> dict[str, Frame]:
    """Return each link but the root, by name, at some ``rows`` of the trace."""
    try:
        joints = ElementTree.fromstring(run.urdf).findall("joint")
    except ElementTree.ParseError as error:
        raise Refusal(f"Cannot read {run.folder / 'robot.urdf'}: {error}. {RESTORE}.") from error
    frames = {}
    for joint in joints:
        parent, child = (joint.findall(end)[0].attrib["link"] for end in ("parent", "child"))
        turn = Rotation.from_euler("xyz", _numbers(joint, "origin", "rpy"))
        if moves := joint.attrib["name"] in run.arm.joint_names:
            angles = run.trace[joint.attrib["name"]][rows]
            turn = turn * Rotation.from_rotvec(np.outer(angles, _numbers(joint, "axis", "xyz")))
        poses = np.tile(np.eye(4), (len(rows) if moves else 1, 1, 1))
        poses[:, :3, :3], poses[:, :3, 3] = turn.as_matrix(), _numbers(joint, "origin", "xyz")
        frames[child] = Frame(parent, poses, moves)
    return frames


def chain_to(frames: dict[str, Frame], link: str) -> list[Array]:
    """Return the poses in the root of each link from the root's child down to ``link``."""
    if link not in frames:
        return []
    above = chain_to(frames, frames[link].parent)
    return [*above, (above[-1] if above else np.eye(4)) @ frames[link].poses]


def _numbers(joint: ElementTree.Element, tag: str, key: str) -> Array:
    element = joint.find(tag)
    text = "0 0 0" if element is None else element.get(key, "0 0 0")
    return np.array(text.split(), dtype=float)
