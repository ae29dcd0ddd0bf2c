"""How far the arm and the pen are from the table, the paper, each other and keep-out boxes.

An arm from a file has that file's shapes. Each part of any other is a capsule, which is quicker.
Points are (3, n) arrays in ``base``, with samples along the last axis.
"""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arm import Capsule
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.chain import chunks
from armdraw_model.described.arm import DescribedArm

PEN_RADIUS = 0.008  # m
TIP_LENGTH = 0.03  # m of the pen that may touch the paper and the table
_ROOM = 0.01  # m between the shoulder and what the sheet lies on
_BOARD_THICKNESS = 0.05  # m
_ENDLESS = 100.0  # m

_STILL = ("base", "foot")
_HAND = ("wrist 1", "wrist 2", "wrist 3", "pen")
# Neighbours are left out: their capsules overlap at the joint, and they cannot collide.
_PAIRS = {
    *itertools.product(("forearm", *_HAND), (*_STILL, "shoulder")),
    *itertools.product(_HAND, ("upper arm",)),
    *itertools.product(("wrist 3", "pen"), ("elbow", "forearm")),
}

Segment = tuple[Array, Array]


def clearances(cell: Cell, q: ArrayLike) -> dict[str, Array]:
    """Return each gap in metres, (n,) for q (n, dof), by a name such as "the pen and the base".

    A gap is negative in a collision. "The paper" includes its ``backing``. The pen's tip is exempt
    from the paper and the table, and from a file's shape that the sheet lies on. A planar arm has
    no table, and a built-in one cannot touch itself. For an arm from a file, a gap's sign is exact,
    and its size may be understated.
    """
    angles = cell.arm.chain.joint_array(q)
    rows = angles.reshape(-1, cell.arm.dof)
    gaps: dict[str, Array] = {}
    measure = _gaps_of_solids if isinstance(cell.arm, DescribedArm) else _gaps_of_capsules
    for part in chunks(len(rows)):
        for name, gap in measure(cell, cell.arm.chain.link_frames(rows[part])):
            if name not in gaps:
                gaps[name] = np.full(len(rows), np.inf)
            np.minimum(gaps[name][part], gap, out=gaps[name][part])
    return {name: gap.reshape(angles.shape[:-1]) for name, gap in gaps.items()}


@functools.lru_cache(maxsize=8)
def backing(cell: Cell) -> tuple[Array, Array]:
    """Return the lowest and highest corner (m, in ``paper``) of what the sheet may lie or hang on.

    That is all the space behind its plane, as of a wall or a table. Where the plane cuts the
    robot's shoulder, the space ends at the sheet's edge that faces the robot. Where that cuts it
    too, it is a board of the sheet's size.
    """
    turning = np.outer(np.linspace(-np.pi, np.pi, 25), np.eye(cell.arm.dof)[0])
    frames = cell.arm.chain.link_frames(turning)
    joint = Capsule("shoulder", 1, (0, 0, -_ROOM), (0, 0, _ROOM), _ROOM)
    shoulder = next((capsule for capsule in cell.arm.capsules if capsule.name == "shoulder"), joint)
    swept = _in_paper(cell, _segment(shoulder, frames))

    def gap(box: Array) -> float:
        return float(_box_gap(shoulder, swept, *box).min())

    half = np.array(cell.paper_size) / 2
    behind = _ENDLESS * np.array([[-1.0, -1.0, -1.0], [1.0, 1.0, 0.0]])
    cut = np.array([behind] * 4)
    cut[[0, 1, 2, 3], [0, 0, 1, 1], [0, 1, 0, 1]] = *-half, *half
    board = np.array([[*-half, -_BOARD_THICKNESS], [*half, 0.0]])
    lower, upper = next((box for box in (behind, max(cut, key=gap)) if gap(box) > _ROOM), board)
    return lower, upper


def _gaps_of_solids(cell: Cell, links: Array) -> Iterator[tuple[str, Array]]:
    from armdraw_model.described import solids  # No other arm needs coal.

    arm = cell.arm
    assert isinstance(arm, DescribedArm)
    frames = solids.body_frames(links)
    pen, barrel = (solids.pen_solid(_pen(cell, by)) for by in (0.0, TIP_LENGTH + cell.press_depth))
    moving = [solid for solid in solids.solids(arm) if solid.body]
    for box, solid in itertools.product(cell.safety.keep_out, (*moving, pen)):
        gap = solids.to_box(solid, frames, np.eye(4), box.lower, box.upper)
        yield f"{solid.name} and the keep-out box {box.name!r}", gap
    pairs = [
        (barrel if far is pen and _bears_sheet(cell, near.body, near.points) else far, near)
        for far, near in solids.pairs_to_check(arm, pen)
    ]
    for (first, second), gap in solids.between(pairs, frames):
        yield f"{first.name} and {second.name}", gap
    if not cell.can_lift:
        return

    lower, upper = backing(cell)
    paper, first_axis = cell.paper_in_base, arm.origins[0, :3, 2]
    planes = {"the table": (np.array([0.0, 0.0, 1.0]), cell.table_height)}
    if np.abs([lower[:2], upper[:2]]).min() == _ENDLESS:
        planes["the paper"] = paper[:3, 2], float(paper[:3, 2] @ paper[:3, 3])
    for solid in (*moving, barrel):
        for name, (normal, level) in planes.items():
            # What turns on the mounting plate stays at one height above it.
            if solid.body > 1 or abs(first_axis @ normal) < 0.999:
                yield f"{solid.name} and {name}", solids.to_plane(solid, frames, normal, level)
        if "the paper" not in planes:
            near = np.linalg.norm(paper[:3, 3] - arm.origins[0, :3, 3]) + 2 * arm.reach + 1
            gap = solids.to_box(solid, frames, paper, lower.clip(-near), upper.clip(max=near))
            yield f"{solid.name} and the paper", gap


def _bears_sheet(cell: Cell, body: int, points: Array) -> bool:
    """Tell whether a shape, by points (k, 3) round it, is a table or a wall under the sheet."""
    normal, centre = cell.paper_in_base[:3, 2:].T
    return body == 0 and abs(((points - centre) @ normal).max()) < PEN_RADIUS + cell.press_depth


def _gaps_of_capsules(cell: Cell, frames: Array) -> Iterator[tuple[str, Array]]:
    capsules = (*cell.arm.capsules, _pen(cell, 0.0), _pen(cell, TIP_LENGTH + cell.press_depth))
    *arm, pen, barrel = ((capsule, _segment(capsule, frames)) for capsule in capsules)
    moving = [part for part in arm if part[0].name not in _STILL]
    for box, (capsule, segment) in itertools.product(cell.safety.keep_out, (*moving, pen)):
        gap = _box_gap(capsule, segment, box.lower, box.upper)
        yield f"{_spoken(capsule)} and the keep-out box {box.name!r}", gap
    if not cell.can_lift:
        return

    for (first, segment), (second, other) in itertools.product((*moving, pen), arm):
        if (first.name, second.name) in _PAIRS:
            gap = segment_distance(segment, other) - (first.radius + second.radius)
            yield f"{_spoken(first)} and {_spoken(second)}", gap

    lower, upper = backing(cell)
    is_plane = np.abs([lower[:2], upper[:2]]).min() == _ENDLESS
    for capsule, (start, end) in (*moving, barrel):
        # The shoulder stays at one height, just above the mounting plate. So does the end of the
        # upper arm that is on it, which is that capsule's `end`.
        if capsule.name != "shoulder":
            lowest = start[2] if capsule.name == "upper arm" else np.minimum(start[2], end[2])
            yield f"{_spoken(capsule)} and the table", lowest - capsule.radius - cell.table_height
        start, end = _in_paper(cell, (start, end))
        if is_plane:
            gap = np.minimum(start[2], end[2]) - capsule.radius
        else:
            gap = _box_gap(capsule, (start, end), lower, upper)
        yield f"{_spoken(capsule)} and the paper", gap


def segment_distance(first: Segment, second: Segment) -> Array:
    """Return the least distance between two segments of non-zero length."""
    u, v, offset = first[1] - first[0], second[1] - second[0], first[0] - second[0]
    uu, uv, vv, uo, vo = _dot(u, u), _dot(u, v), _dot(v, v), _dot(u, offset), _dot(v, offset)
    along_first = ((uv * vo - vv * uo) / np.maximum(uu * vv - uv * uv, 1e-20)).clip(0, 1)
    along_second = ((uv * along_first + vo) / vv).clip(0, 1)
    along_first = ((uv * along_second - uo) / uu).clip(0, 1)
    between = offset + along_first * u - along_second * v
    return np.sqrt(_dot(between, between))


def _box_gap(capsule: Capsule, segment: Segment, lower: Array, upper: Array) -> Array:
    """Return the gap to a box from a row of spheres that covers the capsule.

    They are spaced to stand proud of it by 1.5 mm at most, so the gap errs on the safe side.
    """
    length = float(np.linalg.norm(np.subtract(capsule.end, capsule.start)))
    intervals = max(1, int(np.ceil(length / (2 * np.sqrt(0.003 * capsule.radius)))))
    centre, half = (upper + lower)[:, None] / 2, (upper - lower)[:, None] / 2
    point, step = segment[0] - centre, (segment[1] - segment[0]) / intervals
    nearest = np.full(point.shape[1], np.inf)
    for _ in range(intervals + 1):
        outside = np.abs(point)
        outside -= np.minimum(outside, half)
        np.minimum(nearest, _dot(outside, outside), out=nearest)
        point += step
    return np.sqrt(nearest) - np.hypot(capsule.radius, length / intervals / 2)


def _pen(cell: Cell, short_by: float) -> Capsule:
    pen_in_link = cell.arm.tool_in_link @ cell.pen_in_tool
    tip, axis = pen_in_link[:3, 3], pen_in_link[:3, 2]
    start, end = tip - cell.pen_length * axis, tip - min(short_by, cell.pen_length) * axis
    return Capsule("pen", cell.arm.dof - 1, tuple(start), tuple(end), PEN_RADIUS)


def _segment(capsule: Capsule, frames: Array) -> Segment:
    ends = np.array([[*capsule.start, 1.0], [*capsule.end, 1.0]])
    start, end = (ends @ frames[capsule.link].reshape(4, -1)).reshape(2, 3, -1)
    return start, end


def _in_paper(cell: Cell, segment: Segment) -> Segment:
    rotation, centre = cell.paper_in_base[:3, :3], cell.paper_in_base[:3, 3:]
    return rotation.T @ (segment[0] - centre), rotation.T @ (segment[1] - centre)


def _spoken(capsule: Capsule) -> str:
    part = capsule.name
    return "the wrist" if part in _HAND[:3] else "the base" if part in _STILL else f"the {part}"


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("in,in->n", a, b)
