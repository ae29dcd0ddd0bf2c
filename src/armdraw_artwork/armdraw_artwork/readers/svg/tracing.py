"""From a scene to the polylines that a pen follows: clipped, uncovered, dashed and hatched."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from armdraw_artwork import limits
from armdraw_artwork.geometry import line_patterns, regions
from armdraw_artwork.geometry.outline import flatten
from armdraw_artwork.geometry.plane import Points, as_pairs
from armdraw_artwork.geometry.regions import Region, Stencil
from armdraw_artwork.readers.pens import Trace
from armdraw_artwork.readers.svg.scene import Clip, Paint, Scene, Shape

_FAR = 1e9  # px; the edge of a page that has none
_MOST_OVERLAPS = 300_000  # pairs of shapes; more would take minutes to cut against each other


@dataclass(frozen=True)
class TraceSettings:
    """How to trace a scene. Lengths are in the page's px.

    Attributes:
        flatness: How far a polyline may be from its curve.
        hatch: The spacing and the direction, rad, of the lines that fill shapes.
        see_through: Keep the lines that filled shapes cover.
        wanted_colors: These are drawn even where the page has the same colour.
        wants_blank_strokes: Draw the strokes that have the page's colour.
    """

    flatness: float
    hatch: tuple[float, float] | None = None
    see_through: bool = False
    wanted_colors: frozenset[str] = frozenset()
    wants_blank_strokes: bool = False


class _Flat:
    """A shape as polylines, with the stencils that cut it."""

    def __init__(self, shape: Shape, lines: list[Points], margin: float) -> None:
        self.shape, self.lines = shape, lines
        self.stencils: list[Stencil] = []
        self.box = regions.box_around(np.concatenate(lines), margin)
        self.rings = [regions.closed(r) for r in lines if shape.fill and regions.has_area(r)]
        self.fill = shape.fill if self.rings else None
        self.fill_color = self.fill.color if self.fill else None

    @cached_property
    def region(self) -> Region:
        """The part of its inside that its clips let through."""
        return self.clipped(regions.inside(self.lines, self.shape.is_even_odd))

    def clipped(self, region: Region) -> Region:
        for stencil in self.stencils:
            region = regions.areas_of(region.intersection(stencil.region))
        return region


class Tracer:
    """Traces a scene once. ``traces`` is the result, in the order of painting."""

    def __init__(self, scene: Scene, settings: TraceSettings) -> None:
        self.traces: list[Trace] = []
        self.notices: list[str] = []
        self._settings = settings
        self._slack = 1e-5 * max(scene.canvas[2:])
        self._stencils: dict[Clip, Stencil] = {}
        self._points = 0
        width, height = (side if math.isfinite(side) else _FAR for side in scene.page)
        left, top = (0 if math.isfinite(side) else -_FAR for side in scene.page)
        self._page = Stencil(shapely.box(left, top, width, height), self._slack)
        self._background = scene.background
        self._has_blanks = False

        flats = self._flatten(scene.shapes)
        for flat in flats:
            box = flat.box
            for stencil in flat.stencils:
                box = box.intersection(stencil.region.envelope)
            if not box.is_empty and not self._page.holds(box):
                flat.stencils.append(self._page)
        backdrops = self._backdrops(flats, scene)
        self._fills = {i: flat for i, flat in enumerate(flats) if flat.fill}
        overlaps = self._overlaps(flats)
        for index, flat in enumerate(flats):
            under = [self._fills[i] for i in overlaps[index] if i < index and i not in backdrops]
            over = [self._fills[i] for i in overlaps[index] if i > index]
            self._trace(flat, under, [] if settings.see_through else over, index in backdrops)
        colors = {flats[index].fill_color for index in backdrops} | {self._background}
        if colors := colors - {"#ffffff"}:
            self.notices.append(
                f"The page's background ({', '.join(sorted(map(str, colors)))}) is not drawn. "
                "To draw it as a shape, enlarge the page in Inkscape."
            )
        if self._has_blanks:
            self.notices.append(
                f"Shapes in the page's own colour ({self._background}) are not drawn, except where "
                "they lie on another colour. Name that colour in --colors to draw them."
            )
        if any(self._page in flat.stencils for i, flat in enumerate(flats) if i not in backdrops):
            self.notices.append(
                "What lies beyond the SVG's page is cut off. To keep it, use Edit > Resize Page to "
                "Selection in Inkscape."
            )

    def _flatten(self, shapes: list[Shape]) -> list[_Flat]:
        lines = flatten([(s.outline, s.matrix) for s in shapes], self._settings.flatness)
        flats = [_Flat(*pair, self._slack / 4) for pair in zip(shapes, lines, strict=True)]
        for flat in flats:
            stencils = (self._stencil(clip) for clip in flat.shape.clips)
            flat.stencils = [stencil for stencil in stencils if not stencil.holds(flat.box)]
        return flats

    def _stencil(self, clip: Clip) -> Stencil:
        if clip not in self._stencils:
            flats = self._flatten(clip.shapes)
            if clip.mask_type:
                region = self._unmasked(flats, by_alpha=clip.mask_type == "alpha")
            else:
                region = shapely.union_all([flat.region for flat in flats])
            self._stencils[clip] = Stencil(region, self._slack)
        return self._stencils[clip]

    def _unmasked(self, flats: list[_Flat], by_alpha: bool) -> Region:
        """The area that a mask's shapes let through."""
        coats = []
        for flat in flats:
            for paint in (flat.fill, flat.shape.stroke):
                if paint and ((shows := paint.lets_through(by_alpha)) or paint.is_opaque):
                    area = flat.region if paint is flat.fill else self._band(flat)
                    coats.append((area, shows))
        return regions.painted(coats)

    def _band(self, flat: _Flat) -> Region:
        """The area that a shape's stroke covers."""
        shape = flat.shape
        half = shape.stroke_width / 2 * abs(np.linalg.det(shape.matrix)) ** 0.5
        lines = [shapely.LineString(as_pairs(line)) for line in self._dashed(flat)]
        cap = "round" if shape.has_caps else "flat"
        bands = shapely.buffer(
            lines, half, quad_segs=16, cap_style=cap, join_style="mitre", mitre_limit=4
        )
        return flat.clipped(shapely.union_all(bands))

    def _backdrops(self, flats: list[_Flat], scene: Scene) -> set[int]:
        """The shapes whose fill covers the page. Those at the bottom give the page its colour."""
        x, y, width, height = scene.canvas
        canvas = shapely.box(x, y, x + width, y + height)
        least = 0.995 * canvas.area
        backdrops: set[int] = set()
        for index, flat in enumerate(flats):
            if not flat.fill or flat.box.area < least:
                continue
            is_alone = len(flats) == 1 and flat.fill.color != self._background
            if not is_alone and flat.region.intersection(canvas).area >= least:
                if flat.fill.is_opaque and index == len(backdrops):
                    self._background = flat.fill.color
                backdrops.add(index)
        return backdrops

    def _overlaps(self, flats: list[_Flat]) -> list[list[int]]:
        """For each shape, the filled ones whose boxes meet its box."""
        numbers = np.array(list(self._fills), dtype=int)
        tree = shapely.STRtree([flat.box for flat in self._fills.values()])
        overlaps, count = [], 0
        for flat in flats:
            overlaps.append(sorted(numbers[tree.query(flat.box)].tolist()) if self._fills else [])
            count += len(overlaps[-1])
            if count > _MOST_OVERLAPS + len(flats):
                self.notices.append(
                    "Too many shapes overlap to work out which cover which, so covered lines are "
                    "drawn too. In Inkscape, Path > Flatten removes them."
                )
                return [[] for _ in flats]
        return overlaps

    def _trace(self, flat: _Flat, under: list[_Flat], over: list[_Flat], is_backdrop: bool) -> None:
        shape, fill = flat.shape, None if is_backdrop else flat.fill
        covers = [other for other in over if other.shape.hides(shape)]
        lines: list[Points] = []
        if shape.stroke:
            color, lines = shape.stroke.color, self._stroked(flat)
            is_blank = self._is_blank(color) and not self._settings.wants_blank_strokes
            if is_blank and fill and not self._is_blank(fill.color):
                lines = []  # The fill's edge is what shows.
            elif is_blank and lines:
                lines = self._where_seen(lines, under)
        if fill and not lines:
            color = fill.color
            lines = self._edge(flat, under, over)
            if lines and self._is_blank(color):
                lines = self._where_seen(lines, under)
        elif fill and not self._is_blank(fill.color):
            self._add_uncovered(self._bare_edge(flat, under, over), shape.layer, fill.color, covers)
        if lines:
            self._add_uncovered(lines, shape.layer, color, covers)
        if fill and self._settings.hatch and not self._is_blank(fill.color):
            region = flat.region.difference(shapely.union_all([other.region for other in covers]))
            self._add(line_patterns.hatched(region, *self._settings.hatch), shape.layer, fill.color)

    def _edge(self, flat: _Flat, under: list[_Flat], over: list[_Flat]) -> list[Points]:
        """A fill's edge, except where an opaque fill of its colour and its layer carries on."""
        shape = flat.shape
        if flat.stencils:
            lines = regions.boundary(flat.region)
        else:
            lines = regions.edge(flat.rings, shape.is_even_odd)
        if self._settings.see_through or not flat.fill or not flat.fill.is_plain:
            return lines
        solid = Paint(flat.fill.color, is_opaque=True)

        def is_alike(other: _Flat) -> bool:
            return other.fill == solid and other.shape.layer == shape.layer

        if not any(map(is_alike, under + over)):
            return lines
        # A see-through fill adds no area, but its edge does not show on its own colour either.
        stack = [*under, *filter(is_alike, [flat, *over])]
        area = regions.painted([(other.region, is_alike(other)) for other in stack])
        # Growing it closes the hairlines between tiles. Shrinking it puts its edge's lines outside.
        for distance in (self._slack / 4, -self._slack):
            area = area.buffer(distance, join_style="mitre")
        return Stencil(area, self._slack).cut(lines, False)

    def _bare_edge(self, flat: _Flat, under: list[_Flat], over: list[_Flat]) -> list[Points]:
        """Where a stroked shape's fill ends without a stroke: at a clip, or across an open path."""
        # Scripts for plotters leave their lines with the default fill, black, and mean none.
        is_open = flat.fill_color != "#000000" and any(line[0] != line[-1] for line in flat.lines)
        if not is_open and not flat.stencils:
            return []
        lines = flat.lines if is_open else flat.rings
        outline = shapely.MultiLineString([as_pairs(line) for line in lines])
        band = Stencil(outline.buffer(2 * self._slack, quad_segs=1), self._slack)
        return band.cut(self._edge(flat, under, over), False)

    def _stroked(self, flat: _Flat) -> list[Points]:
        lines = self._dashed(flat)
        for stencil in flat.stencils:
            lines = stencil.cut(lines)
        return lines

    def _dashed(self, flat: _Flat) -> list[Points]:
        shape, lines = flat.shape, flat.lines
        if shape.outline.has_dot and not shape.has_caps:
            lines = [line for line in lines if (line != line[0]).any()]
        if shape.dashes:
            lines = line_patterns.dashed(lines, shape.dashes, shape.has_caps)
        return lines

    def _is_blank(self, color: str) -> bool:
        return color == self._background and color not in self._settings.wanted_colors

    def _where_seen(self, lines: list[Points], under: list[_Flat]) -> list[Points]:
        """The parts of lines in the page's colour that lie on some other colour."""
        colored = [other.region for other in under if other.fill_color != self._background]
        seen = Stencil(shapely.union_all(colored), self._slack).cut(lines) if colored else []
        self._has_blanks |= not seen
        return seen

    def _add_uncovered(
        self, lines: list[Points], layer: str, color: str, covers: list[_Flat]
    ) -> None:
        # A line under a fill of its own colour is not hidden: it is part of that fill.
        if lines and (hiding := [other.region for other in covers if other.fill_color != color]):
            lines = Stencil(shapely.union_all(hiding), self._slack).cut(lines, False)
        self._add(lines, layer, color)

    def _add(self, lines: list[Points], layer: str, color: str) -> None:
        self.traces += (Trace(line, layer, color) for line in lines)
        self._points += sum(map(len, lines))
        limits.STROKES.check(len(self.traces))
        limits.POINTS.check(self._points)
