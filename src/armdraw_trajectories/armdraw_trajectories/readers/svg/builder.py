"""Walking the document as a browser does, into a scene."""

import math
from collections.abc import Callable
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from armdraw_model.arrays import Array
from armdraw_trajectories import limits
from armdraw_trajectories.geometry.outline import Outline, bounds
from armdraw_trajectories.readers.svg import painting, values
from armdraw_trajectories.readers.svg.cascade import INITIAL, Cascade, Style
from armdraw_trajectories.readers.svg.document import SHAPE_TAGS, Document, passes_conditions
from armdraw_trajectories.readers.svg.geometry import Lengths, outline_of, page_size, rectangle
from armdraw_trajectories.readers.svg.layers import NO_LAYER, layer_names
from armdraw_trajectories.readers.svg.omissions import Omission
from armdraw_trajectories.readers.svg.scene import Clip, Scene, Shape
from armdraw_trajectories.readers.svg.state import State

_VIEWPORTS = {"svg", "symbol"}
_CONTAINERS = {"svg", "g", "a", "switch", "use"}
_UNDRAWABLE = {"text": Omission.TEXT, "flowRoot": Omission.TEXT, "image": Omission.IMAGE}
_UNDRAWABLE |= {"foreignObject": Omission.FOREIGN}
_GRAPHICS = {*SHAPE_TAGS, *_CONTAINERS, *_UNDRAWABLE}
_EFFECTS = {"mask": Omission.MASK, "mask-image": Omission.MASK, "filter": Omission.FILTER}
_ANIMATIONS = {"animate", "animateTransform", "animateMotion", "set"}
_WINDOW = (300.0, 150.0)  # px; what percentages refer to in a file with no size


class SceneBuilder:
    """Builds a document's scene. What it has to leave out goes to the document's omissions."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._cascade = Cascade(document)
        self._palette = painting.Palette(document, self._cascade)
        self._layers = layer_names(document.root)
        self._parents = {child: parent for parent in document.root.iter() for child in parent}
        self._outlines: dict[object, Outline] = {}
        self._clips: dict[object, Clip] = {}
        self._geometry: list[tuple[Outline, Array]] = []  # painted or not, for bounding boxes
        self._size = document.expanded_size(document.root)
        self._nested_elements = 0

    def build(self) -> Scene:
        root = self._document.root
        style = self._cascade.computed(root, INITIAL)
        width, height = page = page_size(root, style)
        viewport = page if math.isfinite(width + height) else _WINDOW
        shapes: list[Shape] = []
        if width > 0 and height > 0:
            self._visit(root, State(INITIAL, viewport, values.IDENTITY, shapes))
        canvas = (0.0, 0.0, *viewport)
        if (box := values.view_box(root.get("viewBox"))) and shapes:
            fitted = values.fit_view_box(box, *viewport, root.get("preserveAspectRatio", ""))
            x, y, shown_width, shown_height = bounds([(rectangle(box), fitted)])
            canvas = max(x, 0), max(y, 0), min(shown_width, width), min(shown_height, height)
        color = values.color(style.get("background-color", style.get("background", "")))
        return Scene(shapes, page, canvas, color[0] if color and color[1] > 0.5 else "#ffffff")

    def _visit(self, element: Element, state: State, use: Lengths | None = None) -> None:
        """Add an element. ``use`` is the one that copies it, if there is one."""
        is_graphic = element.tag in _GRAPHICS or (element.tag == "symbol" and use is not None)
        if not is_graphic or not passes_conditions(element):
            return
        if state.is_clipping and element.tag in _CONTAINERS - {"use"}:
            return
        limits.NESTING.check(state.depth + 1)
        style = self._cascade.computed(element, state.style)
        opacity = state.opacity * values.opacity(style.get("opacity"))
        if style.get("display") == "none" or (opacity == 0 and not state.is_clipping):
            return
        size = Lengths(element, style, state.viewport)
        matrix = state.matrix @ self._own_transform(size)
        if element.tag == "use":
            matrix = matrix @ values.translation(size["x"], size["y"])
        if not values.is_invertible(matrix):
            return
        layer = state.layer
        if element in self._layers:
            layer = ("" if layer == NO_LAYER else f"{layer}/") + self._layers[element]
        state = replace(
            state, style=style, matrix=matrix, opacity=opacity, layer=layer, depth=state.depth + 1
        )
        self._report_effects(element, style)
        self._clipped(element, state, lambda inner: self._draw(size, inner, use))

    def _draw(self, size: Lengths, state: State, use: Lengths | None) -> None:
        element = size.element
        if element.tag in SHAPE_TAGS:
            self._add_shape(size, state)
        elif element.tag in _UNDRAWABLE:
            words = " ".join("".join(element.itertext())[:2000].split())[:30]
            is_shown = state.style["visibility"] == "visible" and not state.is_clipping
            if is_shown and (words or element.tag == "image"):
                thing = repr(words) if words else self._document.describe(element)
                self._omit(_UNDRAWABLE[element.tag], thing)
        elif element.tag == "use":
            if (target := self._document.linked(element)) is not None:
                self._visit(target, replace(state, context=state.style), size)
        elif element.tag == "switch":
            usable = (c for c in element if c.tag in _GRAPHICS and passes_conditions(c))
            if (chosen := next(usable, None)) is not None:
                self._visit(chosen, state)
        elif inner := self._viewport(size, state, use) if element.tag in _VIEWPORTS else state:
            for child in element:
                self._visit(child, inner)

    def _viewport(self, size: Lengths, state: State, use: Lengths | None) -> State | None:
        """The state inside an ``svg`` or a ``symbol``, or None if it has no area."""
        if size.element is self._document.root:
            return state.in_viewport(size.element, state.viewport, may_clip=False)
        width, height = (
            next((x for x in ((use or size).get(name), size.get(name)) if x is not None), whole)
            for name, whole in zip(("width", "height"), state.viewport, strict=True)
        )
        state = state.moved(values.translation(size["x"], size["y"]))
        return state.in_viewport(size.element, (width, height))

    def _add_shape(self, size: Lengths, state: State) -> None:
        style, outline = state.style, self._outline(size)
        if not state.inside:
            self._geometry.append((outline, state.matrix))
        if not outline.subpaths or style["visibility"] != "visible":
            return
        if state.is_clipping:
            is_even_odd = style["clip-rule"] == "evenodd"
            state.shapes.append(Shape(outline, state.matrix, state.clips, is_even_odd))
            return
        width = size.convert(style["stroke-width"]) or 0.0
        fill = self._palette.paint("fill", style, state.opacity, state.context)
        stroke = self._palette.paint("stroke", style, state.opacity, state.context)
        shape = Shape(
            outline,
            state.matrix,
            state.clips,
            is_even_odd=style["fill-rule"] == "evenodd",
            fill=None if size.element.tag == "line" else fill,
            stroke=stroke if width else None,
            dashes=painting.dashes_of(size, state.matrix),
            has_caps=style["stroke-linecap"] != "butt",
            layer=state.layer,
        )
        if shape.stroke and not shape.has_caps and outline.has_dot:
            self._omit(Omission.CAPLESS_DOT, self._document.describe(size.element))
        if shape.fill or shape.stroke:
            state.shapes.append(shape)
        if size.element.tag in ("path", "line", "polyline", "polygon"):
            self._add_markers(outline, state, width)

    def _add_markers(self, outline: Outline, state: State, stroke_width: float) -> None:
        markers = {
            name: marker
            for name in ("marker-start", "marker-mid", "marker-end")
            if (marker := self._referenced(state, name, "marker")) is not None
        }
        if not markers:
            return
        for name, marker in markers.items():
            copies = sum(len(s.vertices) for s in outline.subpaths) if name == "marker-mid" else 1
            self._charge(marker, state, copies)
        for name, position, direction in painting.marker_places(outline):
            if name not in markers:
                continue
            marker = markers[name]
            size = Lengths(marker, self._style_in_place(marker), state.viewport)
            placing, viewport = painting.place_marker(size, name, position, direction, stroke_width)
            on_path = replace(
                state.moved(placing),
                style=size.style,
                context=state.style,
                inside=(*state.inside, marker),
            )
            if inner := on_path.in_viewport(marker, viewport):
                for child in marker:
                    self._visit(child, inner)

    def _clipped(self, element: Element, state: State, draw: Callable[[State], None]) -> None:
        """Call ``draw`` inside the clip that the state's style names, if it names one."""
        source = self._referenced(state, "clip-path", "clipPath")
        unsupported = state.style.get("clip-path", "none") != "none" and (
            not values.url(state.style["clip-path"])
            or (source is not None and source.find("text") is not None)
        )
        if unsupported:
            self._omit(Omission.CLIP, self._document.describe(element))
        if source is None or unsupported:
            draw(state)
            return
        if source.get("clipPathUnits") != "objectBoundingBox":
            key = source, state.matrix.tobytes(), state.viewport
            if key not in self._clips:
                self._clips[key] = Clip(self._clip_shapes(source, state, values.IDENTITY))
            draw(replace(state, clips=(*state.clips, self._clips[key])))
            return
        # This clip's size is known only once what it clips has been walked.
        clip, first = Clip(), len(self._geometry)
        draw(replace(state, clips=(*state.clips, clip)))
        placed = self._geometry[first:] or [(s.outline, s.matrix) for s in state.shapes[-1:]]
        to_local = np.linalg.inv(state.matrix)
        x, y, width, height = bounds([(outline, to_local @ matrix) for outline, matrix in placed])
        clip.shapes = self._clip_shapes(source, state, values.affine(width, 0, 0, height, x, y))

    def _clip_shapes(self, source: Element, user: State, units: Array) -> list[Shape]:
        self._charge(source, user, 1)
        size = Lengths(source, self._style_in_place(source), user.viewport)
        inside = (*user.inside, source)
        state = State(
            size.style, user.viewport, user.matrix, [], inside=inside, depth=user.depth + 1
        )
        limits.NESTING.check(state.depth)

        def draw(inner: State) -> None:
            for child in source:
                self._visit(child, inner.moved(self._own_transform(size) @ units))

        self._clipped(source, state, draw)
        return state.shapes

    def _referenced(self, state: State, name: str, tag: str) -> Element | None:
        """The clip or marker that a property names, unless that one is being drawn already."""
        reference = values.url(state.style.get(name, ""))
        target = self._document.find(reference[0]) if reference else None
        return (
            target
            if target is not None and target.tag == tag and target not in state.inside
            else None
        )

    def _charge(self, definition: Element, state: State, copies: int) -> None:
        """Count copies of a clip or a marker against the limits, before they are made."""
        size = self._document.expanded_size(definition)
        self._size = self._size.plus(size, copies)
        self._nested_elements += copies * size.elements if state.inside else 0
        limits.NESTED_REFERENCES.check(self._nested_elements)

    def _style_in_place(self, element: Element) -> Style:
        """Clips and markers inherit from where they are defined, not from where they are used."""
        parent = self._parents.get(element)
        inherited = INITIAL if parent is None else self._style_in_place(parent)
        return self._cascade.computed(element, inherited)

    def _outline(self, size: Lengths) -> Outline:
        key = size.element, size.viewport, size.style["font-size"]
        if key not in self._outlines:
            self._outlines[key], is_sound = outline_of(size)
            if not is_sound:
                self._omit(Omission.PATH_ERROR, self._document.describe(size.element))
        return self._outlines[key]

    def _own_transform(self, size: Lengths) -> Array:
        element, style = size.element, size.style
        if "transform" not in style:
            return values.IDENTITY
        box = (0.0, 0.0, *size.viewport)
        is_known = style.get("transform-box", "view-box") == "view-box"
        if not is_known and element.tag in SHAPE_TAGS:
            box, is_known = bounds([(self._outline(size), values.IDENTITY)]), True
        matrix = values.transform(style["transform"], box[2:])
        if matrix is None or not is_known:
            self._omit(Omission.TRANSFORM, self._document.describe(element))
        default = "center" if element is self._document.root else "0 0"
        x, y = values.transform_origin(style.get("transform-origin", default), box)
        if matrix is None:
            return values.IDENTITY
        return values.translation(x, y) @ matrix @ values.translation(-x, -y) if x or y else matrix

    def _report_effects(self, element: Element, style: Style) -> None:
        for name, kind in _EFFECTS.items():
            if style.get(name, "none") != "none":
                self._omit(kind, self._document.describe(element))
        if any(child.tag in _ANIMATIONS for child in element):
            self._omit(Omission.ANIMATION, self._document.describe(element))

    def _omit(self, kind: Omission, thing: str) -> None:
        self._document.omissions.add(kind, thing)
