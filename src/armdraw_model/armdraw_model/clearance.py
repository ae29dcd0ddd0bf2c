"""How far the arm and the pen are from the table, the paper, each other and keep-out boxes.

Each part is a capsule. Points are (3, n) arrays in ``base``, with samples along the last axis.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model import se3
from armdraw_model.arm import Capsule
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.chain import chunks

PEN_RADIUS = 0.008  # m
TIP_LENGTH = 0.03  # m of the pen that may touch the paper and the table
_BOARD_THICKNESS = 0.05  # m: the sheet is taken to lie on something solid

# Neighbours are left out: their capsules overlap at the joint, and they cannot collide.
_PAIRS = (
    ("forearm", "base"),
    *((part, "base") for part in ("wrist 1", "wrist 2", "wrist 3", "pen")),
    *((part, "upper arm") for part in ("wrist 1", "wrist 2", "wrist 3", "pen")),
    ("wrist 3", "forearm"),
    ("pen", "forearm"),
)

Segment = tuple[Array, Array]


def clearances(cell: Cell, q: ArrayLike) -> dict[str, Array]:
    """Return each gap in metres, (n,) for q (n, dof), by a name such as "the pen and the base".

    A gap is negative in a collision. The pen's tip is exempt from the paper and the table, and the
    planar arms, which have no table and cannot touch themselves, meet keep-out boxes only.
    """
    angles = cell.arm.chain.joint_array(q)
    rows = angles.reshape(-1, cell.arm.dof)
    gaps: dict[str, Array] = {}
    for part in chunks(len(rows)):
        for name, gap in _gaps(cell, cell.arm.chain.link_frames(rows[part])):
            if name not in gaps:
                gaps[name] = np.full(len(rows), np.inf)
            np.minimum(gaps[name][part], gap, out=gaps[name][part])
    return {name: gap.reshape(angles.shape[:-1]) for name, gap in gaps.items()}


def _gaps(cell: Cell, frames: Array) -> Iterator[tuple[str, Array]]:
    capsules = {capsule.name: capsule for capsule in (*cell.arm.capsules, _pen(cell, 0.0))}
    segments = {name: _segment(capsule, frames) for name, capsule in capsules.items()}
    moving = [capsule for name, capsule in capsules.items() if name != "base"]
    for box in cell.safety.keep_out:
        for capsule in moving:
            gap = _box_gap(capsule, segments[capsule.name], box.lower, box.upper)
            yield f"{_spoken(capsule.name)} and the keep-out box {box.name!r}", gap
    if not cell.can_lift:
        return

    for first, second in _PAIRS:
        gap = segment_distance(segments[first], segments[second])
        gap -= capsules[first].radius + capsules[second].radius
        yield f"{_spoken(first)} and {_spoken(second)}", gap

    base_in_paper = se3.inverse(cell.paper_in_base)
    corner = np.array([*cell.paper_size, 0.0]) / 2
    for capsule in moving:
        if capsule.name == "pen":
            capsule = _pen(cell, min(TIP_LENGTH + cell.press_depth, cell.pen_length))
        start, end = _segment(capsule, frames)
        # The upper arm's shoulder end stays at one height, just above the mounting plate.
        lowest = end[2] if capsule.name == "upper arm" else np.minimum(start[2], end[2])
        yield f"{_spoken(capsule.name)} and the table", lowest - capsule.radius - cell.table_height
        start, end = (base_in_paper[:3, :3] @ p + base_in_paper[:3, 3:] for p in (start, end))
        gap = _box_gap(capsule, (start, end), -corner - (0, 0, _BOARD_THICKNESS), corner)
        yield f"{_spoken(capsule.name)} and the paper", gap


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
    start, end = tip - cell.pen_length * axis, tip - short_by * axis
    return Capsule("pen", cell.arm.dof - 1, tuple(start), tuple(end), PEN_RADIUS)


def _segment(capsule: Capsule, frames: Array) -> Segment:
    ends = np.array([[*capsule.start, 1.0], [*capsule.end, 1.0]])
    start, end = (ends @ frames[capsule.link].reshape(4, -1)).reshape(2, 3, -1)
    return start, end


def _spoken(part: str) -> str:
    return "the wrist" if part.startswith("wrist") else f"the {part}"


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("in,in->n", a, b)
