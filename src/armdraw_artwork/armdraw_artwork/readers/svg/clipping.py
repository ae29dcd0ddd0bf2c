"""Putting what is drawn inside the clip and the mask that its style names."""

from collections.abc import Callable
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_artwork.geometry.outline import bounds
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.definitions import Definitions
from armdraw_artwork.readers.svg.document import Document
from armdraw_artwork.readers.svg.geometry import Lengths
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_artwork.readers.svg.scene import Clip, Shape
from armdraw_artwork.readers.svg.state import State
from armdraw_common.arrays import Array

_NOT_SHAPES = {"text", "image", "foreignObject"}
_WINDOW = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}


class Clipper:
    """Makes the scene's clips. ``visit`` and ``own_transform`` are the builder's."""

    def __init__(
        self,
        document: Document,
        definitions: Definitions,
        visit: Callable[[Element, State], None],
        own_transform: Callable[[Lengths], Array],
    ) -> None:
        self._document, self._definitions = document, definitions
        self._visit, self._own_transform = visit, own_transform
        self._clips: dict[object, Clip] = {}

    def within(self, element: Element, state: State, draw: Callable[[State], None]) -> None:
        """Call ``draw`` with the state inside an element's clip and its mask."""
        self._clipped(element, state, lambda clipped: self._masked(element, clipped, draw))

    def _clipped(self, element: Element, state: State, draw: Callable[[State], None]) -> None:
        """Call ``draw`` inside the clip that the state's style names, if it names one."""
        source = self._definitions.referenced(state, "clip-path", "clipPath")
        unsupported = state.style.get("clip-path", "none") != "none" and (
            not values.url(state.style["clip-path"])
            or (source is not None and source.find("text") is not None)
        )
        if unsupported:
            self._document.omit(Omission.CLIP, element)
        if source is None or unsupported:
            draw(state)
            return
        by_box = source.get("clipPathUnits") == "objectBoundingBox"
        if not by_box and "clip-path" not in self._definitions.style_in_place(source):
            key = source, state.matrix.tobytes(), state.viewport
            if key not in self._clips:
                self._clips[key] = Clip(self._clip_shapes(source, state, values.IDENTITY))
            draw(state.clipped(self._clips[key]))
            return
        # This clip's size is known only once what it clips has been walked.
        clip = Clip()
        box = _drawn_through(clip, state, draw)
        units = _unit_square_to(box) if by_box else values.IDENTITY
        clip.shapes = self._clip_shapes(source, state, units, box)

    def _clip_shapes(
        self, source: Element, user: State, units: Array, box: Box | None = None
    ) -> list[Shape]:
        state = self._definitions.enter(source, user, box)
        size = Lengths(source, state.style, state.viewport)

        def draw(inner: State) -> None:
            for child in source:
                matrix = self._own_transform(size) @ units
                self._visit(child, replace(inner, geometry=[]).moved(matrix))

        self._clipped(source, state, draw)
        return state.shapes

    def _masked(self, element: Element, state: State, draw: Callable[[State], None]) -> None:
        """Call ``draw`` inside the mask that the state's style names, if it names one."""
        source = None if state.is_clipping else self._definitions.referenced(state, "mask", "mask")
        if source is not None and any(part.tag in _NOT_SHAPES for part in source.iter()):
            self._document.omit(Omission.MASK, element)
            source = None
        if source is None:
            draw(state)
            return
        clip = Clip()
        box = _drawn_through(clip, state, draw)
        inner = self._definitions.enter(source, state, box)
        window = _window(Lengths(source, inner.style, inner.viewport), box)
        by_box = source.get("maskContentUnits") == "objectBoundingBox"

        def draw_mask(masked: State) -> None:
            content = replace(masked.clipped_to(window), geometry=[])
            for child in source if min(window[2:]) > 0 else ():
                self._visit(child, content.moved(_unit_square_to(box)) if by_box else content)

        self._masked(source, inner, draw_mask)
        clip.shapes, clip.mask_type = inner.shapes, inner.style.get("mask-type", "luminance")
        paints = (paint for shape in clip.shapes for paint in (shape.fill, shape.stroke) if paint)
        if any(paint.fades(clip.mask_type == "alpha") for paint in paints):
            self._document.omit(Omission.FADING_MASK, source)


def _drawn_through(clip: Clip, state: State, draw: Callable[[State], None]) -> Box:
    """Draw inside a clip. Returns the box around what was drawn, in the state's coordinates.

    A clip's own clip, and a mask's own mask, take the box of what that one acts on.
    """
    first = len(state.geometry)
    draw(state.clipped(clip))
    is_definition = state.inside and state.geometry and len(state.geometry) == first
    placed = state.geometry[:1] if is_definition else state.geometry[first:]
    to_local = np.linalg.inv(state.matrix)
    return bounds([(outline, to_local @ matrix) for outline, matrix in placed])


def _window(size: Lengths, box: Box) -> Box:
    """The rectangle outside which a mask hides all. ``box`` is around what it masks."""
    given = {name: size.element.get(name, default) for name, default in _WINDOW.items()}
    if size.element.get("maskUnits") == "userSpaceOnUse":
        x, y, width, height = (size.convert(text, name) or 0 for name, text in given.items())
        return x, y, width, height
    x, y, width, height = (values.length(text) or 0 for text in given.values())
    return box[0] + x * box[2], box[1] + y * box[3], width * box[2], height * box[3]


def _unit_square_to(box: Box) -> Array:
    return values.affine(box[2], 0, 0, box[3], box[0], box[1])
