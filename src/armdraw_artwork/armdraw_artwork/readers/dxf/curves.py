"""A DXF entity's lines as cubic curves, in the coordinates of the block that it is in."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from ezdxf import path as paths
from ezdxf.math import Vec3, closed_uniform_bspline
from ezdxf.path import Command
from scipy.interpolate import CubicSpline

from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.geometry.plane import as_points
from armdraw_common.arrays import Array

FILLED = {"SOLID", "TRACE", "HATCH", "MPOLYGON"}
KINDS = {*FILLED, "LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE", "POINT"}
KINDS |= {"HELIX", "3DFACE"}
_ARC_PIECES = 12  # of any arc; a cubic then stays within 4e-7 radii of it
_SPAN_PIECES = 8  # of a spline's span, unless that is a cubic already


def curves_of(entity: Any) -> Iterator[list[Vec3]]:
    """Each unbroken line of an entity, as its first point and then three for each cubic."""
    kind = entity.dxftype()
    is_loop = kind == "SPLINE" and entity.dxf.flags & (entity.CLOSED | entity.PERIODIC)
    if kind == "POINT":
        yield [entity.dxf.location] * 4
    elif is_loop and len(entity.fit_points) > 2 > len(entity.control_points):
        yield _closed_through(np.array(entity.fit_points))
    elif is_loop and not len(entity.knots):
        yield _spline(closed_uniform_bspline(entity.control_points, entity.dxf.degree + 1))
    elif kind in ("SPLINE", "HELIX"):
        yield _spline(entity.construction_tool())
    elif kind in ("HATCH", "MPOLYGON"):
        for boundary in paths.from_hatch(entity):
            yield from _controls(boundary)
    elif kind in ("LWPOLYLINE", "POLYLINE") and entity.has_arc:
        yield from _joined([line for part in entity.virtual_entities() for line in curves_of(part)])
    elif kind == "3DFACE":
        corners = [entity.dxf.get(f"vtx{number}", entity.dxf.vtx2) for number in (0, 1, 2, 3, 0)]
        for is_visible, run in groupby(range(4), entity.get_edges_visibility().__getitem__):
            edges = list(run)
            if is_visible:
                yield from _controls(paths.from_vertices(corners[edges[0] : edges[-1] + 2]))
    elif kind == "POLYLINE" and entity.dxf.flags & entity.SPLINE_FIT_VERTICES_ADDED:
        fitted = entity.copy()  # Without the frame, which steers the curve but is not on it.
        fitted.vertices[:] = [vertex for vertex in fitted.vertices if not vertex.dxf.flags & 16]
        yield from _controls(paths.make_path(fitted))
    else:
        yield from _controls(paths.make_path(entity, segments=_ARC_PIECES))


def seen_from_above(controls: list[Vec3], matrix: Array) -> Subpath:
    """Move a line by a 4x4 matrix, which acts on rows as in ezdxf, and drop its z."""
    points = np.array([point.xyz for point in controls]) @ matrix[:3, :2] + matrix[3, :2]
    return Subpath(as_points(points).tolist())


def _controls(path: paths.Path) -> Iterator[list[Vec3]]:
    for part in path.sub_paths():
        controls = [part.start]
        for step in part.commands():
            start, end = controls[-1], step.end
            if step.type == Command.CURVE4_TO:
                controls += [step.ctrl1, step.ctrl2, end]  # type: ignore[union-attr]
            elif step.type == Command.CURVE3_TO:
                middle = step.ctrl  # type: ignore[union-attr]
                controls += [start.lerp(middle, 2 / 3), end.lerp(middle, 2 / 3), end]
            else:
                controls += [start.lerp(end, 1 / 3), start.lerp(end, 2 / 3), end]
        yield controls


def _joined(parts: list[list[Vec3]]) -> Iterator[list[Vec3]]:
    """A polyline's parts, end to end. Its arcs all come anticlockwise, so some are turned round."""
    if not parts:
        return
    line = parts[0]
    if len(parts) > 1:
        gaps = [min(end.distance(parts[1][i]) for i in (0, -1)) for end in (line[0], line[-1])]
        line = line[::-1] if gaps[0] < gaps[1] else line
    for part in parts[1:]:
        runs_on = line[-1].distance(part[0]) <= line[-1].distance(part[-1])
        line += part[1:] if runs_on else part[-2::-1]
    yield line


def _closed_through(points: Array) -> list[Vec3]:
    """The smooth loop through fit points, (n, 3), with knots as far apart as they are."""
    points = points[np.linalg.norm(points - np.roll(points, -1, axis=0), axis=1) > 1e-9]
    points = np.vstack([points, points[0]])
    spans = np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True)
    knots = np.append(0, spans.cumsum())
    slopes = CubicSpline(knots, points, bc_type="periodic")(knots, 1)
    handles = points[:-1] + slopes[:-1] * spans / 3, points[1:] - slopes[1:] * spans / 3
    return Vec3.list([points[0], *np.stack([*handles, points[1:]], axis=1).reshape(-1, 3)])


def _spline(spline: Any) -> list[Vec3]:
    """Cubics through four points of each piece of a B-spline: exact for a plain cubic."""
    pieces = 1 if spline.degree <= 3 and not spline.is_rational else _SPAN_PIECES
    knots = np.unique(spline.knots()[spline.degree : spline.count + 1])
    steps = [np.linspace(a, b, 3 * pieces, endpoint=False) for a, b in pairwise(knots)]
    points = list(spline.points(np.concatenate([*steps, knots[-1:]]).tolist()))
    controls = points[:1]
    for first in range(0, len(points) - 1, 3):
        a, b, c, d = points[first : first + 4]
        controls += [(-5 * a + 18 * b - 9 * c + 2 * d) / 6, (2 * a - 9 * b + 18 * c - 5 * d) / 6, d]
    return controls
