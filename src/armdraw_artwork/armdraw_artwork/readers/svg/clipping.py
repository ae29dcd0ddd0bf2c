"""Putting what is drawn inside the clip and the mask that its style names."""

from collections.abc import Callable
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_artwork.geometry.outline import bounds
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.svg import masks, values
from armdraw_artwork.readers.svg.definitions import Definitions
from armdraw_artwork.readers.svg.document import Document
from armdraw_artwork.readers.svg.geometry import Lengths, rectangle
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_artwork.readers.svg.scene import Clip, Shape
from armdraw_artwork.readers.svg.state import State
from armdraw_common.arrays import Array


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
        self._omit = document.omissions.add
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
            self._omit(Omission.CLIP, self._document.describe(element))
        if source is None or unsupported:
            draw(state)
            return
        by_box = source.get("clipPathUnits") == "objectBoundingBox"
        if not by_box and "clip-path" not in self._definitions.style_in_place(source):
            key = source, state.matrix.tobytes(), state.viewport
            if key not in self._clips:
                self._clips[key] = Clip(self._clip_shapes(source, state, values.IDENTITY))
            draw(replace(state, clips=(*state.clips, self._clips[key])))
            return
        # This clip's size is known only once what it clips has been walked.
        clip = Clip()
        box = _drawn_through(clip, state, draw)
        clip.shapes = self._clip_shapes(
            source, state, _unit_square_to(box) if by_box else values.IDENTITY, box
        )

    def _clip_shapes(
        self, source: Element, user: State, units: Array, box: Box | None = None
    ) -> list[Shape]:
        state = self._definitions.enter(source, user, box)
        size = Lengths(source, state.style, state.viewport)

        def draw(inner: State) -> None:
            for child in source:
                self._visit(
                    child, replace(inner, geometry=[]).moved(self._own_transform(size) @ units)
                )

        self._clipped(source, state, draw)
        return state.shapes

    def _masked(self, element: Element, state: State, draw: Callable[[State], None]) -> None:
        """Call ``draw`` inside the mask that the state's style names, if it names one."""
        source = None if state.is_clipping else self._definitions.referenced(state, "mask", "mask")
        if source is not None and not masks.is_drawable(source):
            self._omit(Omission.MASK, self._document.describe(element))
            source = None
        if source is None:
            draw(state)
            return
        clip = Clip()
        box = _drawn_through(clip, state, draw)
        inner = self._definitions.enter(source, state, box)
        window = masks.window(Lengths(source, inner.style, inner.viewport), box)
        by_box = source.get("maskContentUnits") == "objectBoundingBox"

        def draw_mask(masked: State) -> None:
            clips = (*masked.clips, Clip([Shape(rectangle(window), masked.matrix)]))
            content = replace(masked, clips=clips, geometry=[])
            for child in source if min(window[2:]) > 0 else ():
                self._visit(child, content.moved(_unit_square_to(box)) if by_box else content)

        self._masked(source, inner, draw_mask)
        clip.shapes, clip.mask_type = inner.shapes, inner.style.get("mask-type", "luminance")
        if masks.fades(clip.shapes, clip.mask_type == "alpha"):
            self._omit(Omission.FADING_MASK, self._document.describe(source))


def _drawn_through(clip: Clip, state: State, draw: Callable[[State], None]) -> Box:
    """Draw inside a clip. Returns the box around what was drawn, in the state's coordinates.

    A clip's own clip, and a mask's own mask, take the box of what that one acts on.
    """
    first = len(state.geometry)
    draw(replace(state, clips=(*state.clips, clip)))
    is_definition = state.inside and state.geometry and len(state.geometry) == first
    placed = state.geometry[:1] if is_definition else state.geometry[first:]
    to_local = np.linalg.inv(state.matrix)
    return bounds([(outline, to_local @ matrix) for outline, matrix in placed])


def _unit_square_to(box: Box) -> Array:
    return values.affine(box[2], 0, 0, box[3], box[0], box[1])
