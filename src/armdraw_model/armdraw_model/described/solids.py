"""The gaps round an arm from a file, between the convex hulls of its shapes, by coal.

coal measures one pose at a time, so most poses of a path are settled without it: by spheres round
the shapes, or because they lie near a measured pose. Poses are (4, 3, n): axes, then the origin.
"""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import coal
import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arm import Capsule
from armdraw_model.arrays import Array
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.bodies import Shape, Shapes

NEAR = 0.02
"""A gap that the spheres show to be wider than this, m, is not measured more closely."""

_OFTEN, _ALWAYS = 0.35, 0.8  # of all poses
_THICKNESS = 1e-4  # m, that a flat mesh gets
_ROUND = np.exp(2j * np.pi * np.arange(32) / 32) / np.cos(np.pi / 32)  # a polygon round a circle


@dataclass(frozen=True, eq=False)
class Solid:
    """A convex shape at ``pose`` in body number ``body``.

    It lies within ``padding`` of the hull of ``points`` (k, 3), which are in the body's frame, m.
    """

    name: str
    body: int
    geometry: Any
    pose: Array
    points: Array
    padding: float = 0.0

    @functools.cached_property
    def sphere(self) -> tuple[Array, float]:
        """The centre (3,) and the radius of a sphere round it."""
        centre = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        return centre, float(np.linalg.norm(self.points - centre, axis=1).max()) + self.padding


def solid_of(shape: Shape, body: int) -> Solid:
    """Return a shape, or the convex hull of a mesh."""
    size, padding = np.abs(np.concatenate(list(shape.size.values()))), 0.0
    if shape.kind == "mesh":
        geometry, points = _hull(Path(shape.mesh), *shape.size["scale"])
    elif shape.kind == "box":
        geometry, points = coal.Box(*size), size * list(itertools.product((-0.5, 0.5), repeat=3))
    elif shape.kind == "cylinder":
        geometry, rim = coal.Cylinder(*size), size[0] * _ROUND
        points = np.array([(p.real, p.imag, z * size[1]) for p in rim for z in (-0.5, 0.5)])
    else:
        geometry = coal.Capsule(*size) if shape.kind == "capsule" else coal.Sphere(*size)
        points, padding = np.outer([-0.5, 0.5], [0, 0, size[1:].sum()]), size[0]
    points = points @ shape.pose[:3, :3].T + shape.pose[:3, 3]
    return Solid(shape.link, body, geometry, shape.pose, points, padding)


def solids(arm: DescribedArm) -> tuple[Solid, ...]:
    """Return all of an arm's solids."""
    return _solids(arm.shapes)


@functools.lru_cache(maxsize=8)
def _solids(shapes: Shapes) -> tuple[Solid, ...]:
    return tuple(solid_of(shape, at) for at, body in enumerate(shapes.solids) for shape in body)


@functools.lru_cache(maxsize=64)
def _hull(file: Path, *scale: float) -> tuple[Any, Array]:
    """Return a mesh's convex hull, and its corners (k, 3)."""
    try:
        with file.open("rb") as opened:  # coal leaves out a COLLADA file's unit.
            unit = re.search(rb"<unit[^>]*meter=.([\d.eE+-]+)", opened.read(20_000))
        mesh = coal.MeshLoader().load(str(file), np.array(scale) * float(unit[1] if unit else 1))
        hull = _hull_of(mesh)
    except (OSError, ValueError, RuntimeError, IndexError):
        raise Refusal(f"{file} cannot be read as a mesh. Export it again, as STL.") from None
    return hull, np.array(hull.points())


def _hull_of(mesh: Any) -> Any:
    """coal's quick way crashes on a flat mesh, and fails on a face with hundreds of corners."""
    points = np.array(mesh.vertices()).reshape(-1, 3)
    if np.linalg.matrix_rank(points - points[0], _THICKNESS) == 3:
        with contextlib.suppress(RuntimeError):
            mesh.buildConvexHull(False, "Qt")
            return mesh.convex
    corners = coal.StdVec_Vec3s()
    corners.extend([*points, *points[0] + _THICKNESS * np.eye(3)])
    return coal.ConvexBase.convexHull(corners, False, "QJ")  # Qhull joggles the points.


@functools.lru_cache(maxsize=16)
def pen_solid(pen: Capsule) -> Solid:
    """Return a pen's capsule as a solid."""
    start, end = np.array(pen.start), np.array(pen.end) + 1e-12
    rod = Shape.rod("the pen", start, end, pen.radius)
    return solid_of(replace(rod, kind="capsule"), pen.link + 1)


def body_frames(links: Array) -> Array:
    """Return the poses (1 + dof, 4, 3, n) of the bodies in ``base``, given the links' frames."""
    return np.concatenate([np.broadcast_to(np.eye(4, 3)[..., None], links[:1].shape), links])


def pairs_to_check(arm: DescribedArm, pen: Solid) -> list[tuple[Solid, Solid]]:
    """List the solids that may collide: those of bodies that are no neighbours.

    The joints' limits keep neighbours apart, but allow for no pen and no fixture round the arm. So
    the pen's neighbour counts, and so does what the first body swings toward and away from.

    Left out are those that the cell says may touch, and hulls that overlap in nearly all poses.
    Rods only stand in for shapes, so where they meet round a joint, a frequent overlap is left out.
    """
    return _pairs_to_check(arm.shapes, pen)


@functools.lru_cache(maxsize=16)
def _pairs_to_check(shapes: Shapes, pen: Solid) -> list[tuple[Solid, Solid]]:
    parts = _solids(shapes)
    pairs = [
        (far, near)
        for far, near in itertools.product((*parts, pen), parts)
        if far.body - near.body > (0 if far is pen or near.body == 0 else 1)
        and {far.name, near.name} not in shapes.may_touch
    ]
    return [
        (far, near)
        for (far, near), gap in between(pairs, body_frames(shapes.sample_frames))
        if (gap < 0).mean() < (_OFTEN if (near.body, far.body) in shapes.rods_at_joint else _ALWAYS)
        and (far.body > 1 or gap.max() > NEAR)
    ]


def between(
    pairs: list[tuple[Solid, Solid]], frames: Array
) -> Iterator[tuple[tuple[Solid, Solid], Array]]:
    """Yield each pair with its gaps (n,), m."""
    centre = functools.cache(lambda solid: _placed(solid.sphere[0], frames[solid.body]))
    for first, second in pairs:
        offsets = centre(first) - centre(second)
        gaps = np.sqrt(np.einsum("in,in->n", offsets, offsets)) - first.sphere[1] - second.sphere[1]
        if (near := np.flatnonzero(gaps < NEAR)).size:
            mine, other = frames[first.body][..., near], frames[second.body][..., near]
            mine[3] -= other[3]
            gaps[near] = _measure(first, second, np.einsum("ain,bin->abn", mine, other[:3]))
        yield (first, second), gaps


def to_box(solid: Solid, frames: Array, pose: Array, lower: Array, upper: Array) -> Array:
    """Return the gaps (n,), m, to a box with these corners in a frame at ``pose`` in ``base``."""
    middle, half = (upper + lower) / 2, (upper - lower) / 2
    poses = np.einsum("ain,ib->abn", frames[solid.body], pose[:3, :3])
    poses[3] -= (pose[:3, 3] @ pose[:3, :3] + middle)[:, None]
    outside = np.maximum(np.abs(_placed(solid.sphere[0], poses)) - half[:, None], 0)
    gaps = np.sqrt(np.einsum("in,in->n", outside, outside)) - solid.sphere[1]
    if (near := np.flatnonzero(gaps < NEAR)).size:
        box = Solid("", 0, coal.Box(*2 * half), np.eye(4), np.zeros((1, 3)))
        gaps[near] = _measure(solid, box, poses[..., near])
    return np.asarray(gaps)


def to_plane(solid: Solid, frames: Array, normal: Array, level: float) -> Array:
    """Return how far the solid is above the plane  normal · p = level  in ``base``, (n,), m."""
    *upward, heights = np.einsum("ain,i->an", frames[solid.body], normal)
    up, (centre, radius) = np.array(upward), solid.sphere
    gaps = centre @ up + heights - level - radius
    left = np.flatnonzero(gaps < NEAR)
    while left.size:  # A turn of the solid lowers none of it by more than the radius times that.
        lowest = ((solid.points - centre) @ up[:, left[0]]).min() - solid.padding
        turns = radius * np.linalg.norm(up[:, left] - up[:, left[:1]], axis=0)
        estimates = centre @ up[:, left] + heights[left] - level + lowest
        settled = turns <= np.abs(estimates) / 2
        gaps[left[settled]] = (estimates - turns)[settled]
        left = left[~settled]
    return np.asarray(gaps)


def _measure(solid: Solid, other: Solid, poses: Array) -> Array:
    """Return the gaps (n,) where the solid's body has these poses in the other's.

    No gap changes by more than the solid moves. So one measurement settles all poses nearby.
    """
    centre, radius = solid.sphere
    # A turn moves no point by more than the change of the axes over √2, times the radius.
    marks = np.concatenate([_placed(centre, poses), radius / np.sqrt(2) * poses[:3].reshape(9, -1)])
    gaps, left = np.empty(marks.shape[1]), np.arange(marks.shape[1])
    request, placed = (
        coal.DistanceRequest(),
        coal.Transform3s(other.pose[:3, :3], other.pose[:3, 3]),
    )
    while left.size:
        first = len(left) // 2
        pose = poses[..., left[first]].T @ solid.pose
        here = coal.Transform3s(pose[:, :3], pose[:, 3])
        result = coal.DistanceResult()
        gap = coal.distance(solid.geometry, here, other.geometry, placed, request, result)
        changes = np.square(marks - marks[:, first, None])
        moves = np.sqrt(changes[:3].sum(axis=0)) + np.sqrt(changes[3:].sum(axis=0))
        settled = ~(moves > max(0.9 * abs(gap), 1e-6))
        gaps[left[settled]] = gap - moves[settled]
        left, marks = left[~settled], marks[:, ~settled]
    return gaps


def _placed(point: Array, poses: Array) -> Array:
    return np.asarray(np.append(point, 1.0) @ poses.reshape(4, -1)).reshape(3, -1)
