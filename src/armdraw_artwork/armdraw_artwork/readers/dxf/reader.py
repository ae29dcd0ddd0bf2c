"""Walking a DXF's model space and its blocks, with their layers, colours and line types."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from ezdxf import colors
from ezdxf.document import Drawing
from ezdxf.protocols import virtual_entities
from ezdxf.render import hatching

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import units
from armdraw_artwork.readers.dxf import curves
from armdraw_artwork.readers.dxf.loading import DAMAGE, RESAVE, load
from armdraw_artwork.readers.omissions import excerpt
from armdraw_artwork.readers.sketch import Figure, Sketch
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

_TEXTS = {"TEXT", "MTEXT", "ATTRIB"}
_MADE_OF_OTHERS = {"DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION", "LEADER", "MULTILEADER"}
_MADE_OF_OTHERS |= {"MLINE", "ACAD_TABLE"}
_BY_BLOCK, _BY_LAYER, _INK = 0, 256, 7  # colour numbers; 7 is black on paper and white on a screen
# The metres in each value of $INSUNITS.
_UNITS = {1: 0.0254, 2: 0.3048, 3: 1609.344, 4: 1e-3, 5: 1e-2, 6: 1.0, 7: 1e3, 8: 2.54e-8}
_UNITS |= {9: 2.54e-5, 10: 0.9144, 11: 1e-10, 12: 1e-9, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0}
_UNITS |= {21: 1200 / 3937}

_NO_TEXT = "Text is not drawn ({}). Explode it to lines first: TXTEXP in AutoCAD."
_NO_KIND = "These kinds of entity are not drawn: {}. Export them as lines and curves."
_NO_LAYER = "Layers that are off, frozen or not for plotting are not drawn ({})."
_NO_BLOCK = "A block that is missing, in another file or inside itself is not drawn ({})."
_NO_CLIP = "A block's clipping is ignored, so all of it is drawn ({})."
_NO_LAYOUT = "Only the model space is drawn, not the layouts ({})."
_DAMAGED = f"What is damaged is left out or repaired ({{}}). {RESAVE}"


@dataclass(frozen=True)
class _Context:
    """What entities take from the block reference that they are in."""

    matrix: Array = field(default_factory=lambda: np.eye(4))
    layer: str = "0"
    color: str = "#000000"
    line_type: str = "CONTINUOUS"
    blocks: tuple[str, ...] = ()


def read_dxf(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of DXF files, in text or binary."""
    logging.getLogger("ezdxf").setLevel(logging.CRITICAL)  # The notices say what matters.
    sketch = Sketch()
    document, losses = load(data)
    for loss in losses:
        sketch.omissions.add(_DAMAGED, loss)
    walker = _Walker(document, sketch)
    layouts = [layout for layout in document.layouts if layout.is_any_paperspace]
    layouts = [layout for layout in layouts if any(e.dxftype() != "VIEWPORT" for e in layout)]
    space = document.modelspace() if len(document.modelspace()) or not layouts else layouts.pop(0)
    limits.ENTITIES.check(walker.count(space))
    walker.walk(space, _Context())
    for layout in layouts:
        sketch.omissions.add(_NO_LAYOUT, layout.name)
    # ezdxf makes up a header for a file with none.
    stated = _UNITS.get(document.header.get("$INSUNITS", 0)) if b"$INSUNITS" in data else None
    unit, notices = units.choose_unit(stated, options)
    return sketch.artwork(unit, notices, options, paper_size)


class _Walker:
    """Adds entities to a sketch."""

    def __init__(self, document: Drawing, sketch: Sketch) -> None:
        self._document, self._sketch = document, sketch
        self._layers = {layer.dxf.name.casefold(): layer for layer in document.layers}
        self._counts: dict[str, int] = {}
        self._pattern_lines = 0

    def count(self, entities: Iterable[Any], depth: int = 1) -> int:
        """How many entities there are with every block's copies, without making the copies."""
        limits.NESTING.check(depth)
        total = 0
        for entity in entities:
            total += 1
            if entity.dxftype() == "INSERT":
                name = entity.dxf.get("name", "")
                if name not in self._counts:
                    self._counts[name] = 0  # for a block that holds itself
                    self._counts[name] = self.count(entity.block() or (), depth + 1)
                total += entity.mcount * (self._counts[name] + 1)
        return total

    def walk(self, entities: Iterable[Any], context: _Context) -> None:
        for entity in entities:
            try:
                self._visit(entity, context)
            except Refusal:
                raise
            except (*DAMAGE, hatching.HatchingError):
                self._sketch.omissions.add(_DAMAGED, str(entity))

    def _visit(self, entity: Any, outer: _Context) -> None:
        kind, omit = entity.dxftype(), self._sketch.omissions.add
        if kind in ("ATTDEF", "VIEWPORT"):
            return
        if not entity.dxf.is_supported("layer"):
            omit(_NO_KIND, kind)
            return
        context = self._styled(entity, outer)
        if entity.dxf.invisible or self._is_hidden(context.layer, kind):
            return
        if kind == "INSERT":
            self._insert(entity, context)
        elif kind in _TEXTS:
            if words := entity.plain_text().strip():
                omit(_NO_TEXT, repr(words[:30]))
        elif kind not in _MADE_OF_OTHERS | curves.KINDS:
            omit(_NO_KIND, kind)
        elif kind == "POLYLINE" and (entity.is_polygon_mesh or entity.is_poly_face_mesh):
            self.walk(_faces(entity), context)
        elif kind in _MADE_OF_OTHERS:
            self.walk(virtual_entities(entity), context)
        elif kind == "HATCH" and entity.has_pattern_fill:
            self._add_pattern(entity, context)
        else:
            subpaths = [curves.seen_from_above(c, context.matrix) for c in curves.curves_of(entity)]
            is_filled = kind in curves.FILLED
            dashes = () if is_filled else self._dashes(entity, context)
            self._sketch.add(Figure(subpaths, context.layer, context.color, is_filled, dashes))

    def _styled(self, entity: Any, outer: _Context) -> _Context:
        """An entity's layer, colour and line type. On layer 0, it takes its block's layer."""
        name = outer.layer if entity.dxf.layer == "0" else entity.dxf.layer
        layer = self._layers.get(name.casefold())
        rgb = getattr(entity, "rgb", None)  # A table has none.
        color = _color(rgb, entity.dxf.color)
        if rgb is None and entity.dxf.color == _BY_BLOCK:
            color = outer.color
        elif rgb is None and entity.dxf.color == _BY_LAYER and layer is not None:
            color = _color(layer.rgb, layer.color)
        line_type = entity.dxf.linetype.upper()
        if line_type == "BYBLOCK":
            line_type = outer.line_type
        elif line_type == "BYLAYER" and layer is not None:
            line_type = layer.dxf.linetype
        name = name if layer is None else layer.dxf.name
        return _Context(outer.matrix, excerpt(name, 80), color, line_type, outer.blocks)

    def _is_hidden(self, name: str, kind: str) -> bool:
        """A frozen layer hides a block whole. One that is off leaves its parts on other layers."""
        if name.casefold() == "defpoints":  # the points that dimensions are measured from
            return True
        layer = self._layers.get(name.casefold())
        if layer is None:
            return False
        is_off = layer.is_off() or not layer.dxf.plot
        if is_hidden := layer.is_frozen() or (is_off and kind != "INSERT"):
            self._sketch.omissions.add(_NO_LAYER, name)
        return bool(is_hidden)

    def _insert(self, insert: Any, context: _Context) -> None:
        block, name = insert.block(), insert.dxf.name
        if block is None or block.block.is_xref or name in context.blocks:
            self._sketch.omissions.add(_NO_BLOCK, name)
            return
        if insert.has_extension_dict and "ACAD_FILTER" in insert.get_extension_dict():
            self._sketch.omissions.add(_NO_CLIP, name)
        self.walk(insert.attribs, context)
        blocks = (*context.blocks, name)
        limits.NESTING.check(len(blocks))
        for copy in insert.multi_insert() if insert.mcount > 1 else [insert]:
            matrix = np.reshape(list(copy.matrix44()), (4, 4)) @ context.matrix
            self.walk(block, replace(context, matrix=matrix, blocks=blocks))

    def _add_pattern(self, hatch: Any, context: _Context) -> None:
        """A hatch's own lines, without its boundary."""
        corners = [point for line in curves.curves_of(hatch) for point in line]
        span = float(np.linalg.norm(np.ptp([point.xyz for point in corners], axis=0)))
        for line in hatching.pattern_baselines(hatch):
            period = sum(map(abs, line.line_pattern)) or span
            self._pattern_lines += int(span / abs(line.normal_distance) * max(span / period, 1) / 2)
            limits.STROKES.check(self._pattern_lines)
        for start, end in hatching.hatch_entity(hatch):
            controls = [start.lerp(end, third / 3) for third in range(4)]
            subpath = curves.seen_from_above(controls, context.matrix)
            self._sketch.add(Figure([subpath], context.layer, context.color))

    def _dashes(self, entity: Any, context: _Context) -> tuple[float, ...]:
        if context.line_type not in self._document.linetypes or entity.dxftype() == "POINT":
            return ()
        pattern = self._document.linetypes.get(context.line_type).simplified_line_pattern()
        scale = abs(entity.dxf.ltscale * self._document.header.get("$LTSCALE", 1))
        scale *= abs(np.linalg.det(context.matrix[:2, :2])) ** 0.5
        return tuple(scale * length for length in pattern) if len(pattern) % 2 == 0 else ()


def _faces(mesh: Any) -> Iterator[Any]:
    for face in mesh.virtual_entities():
        # ezdxf puts the flags of a face's hidden edges where they would hide all of it.
        face.dxf.invisible_edges, face.dxf.invisible = face.dxf.invisible, 0
        if face.dxf.vtx3 == face.dxf.vtx2 and face.is_invisible_edge(2):
            face.set_edge_visibility(3, False)  # A triangle's third edge is the face's fourth.
        yield face


def _color(rgb: Iterable[int] | None, number: int) -> str:
    if rgb is None:
        rgb = colors.aci2rgb(number) if 0 < number < 256 and number != _INK else (0, 0, 0)
    return "#{:02x}{:02x}{:02x}".format(*rgb)
