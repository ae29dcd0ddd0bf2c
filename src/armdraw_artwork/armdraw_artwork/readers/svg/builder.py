"""Walking the document as a browser does, into a scene."""

import math
from dataclasses import replace
from xml.etree.ElementTree import Element

from armdraw_artwork import limits
from armdraw_artwork.geometry.outline import Outline, bounds
from armdraw_artwork.readers.colors import css_color
from armdraw_artwork.readers.pens import NO_LAYER
from armdraw_artwork.readers.svg import geometry, painting, values
from armdraw_artwork.readers.svg.cascade import INITIAL, Cascade, Style
from armdraw_artwork.readers.svg.clipping import Clipper
from armdraw_artwork.readers.svg.definitions import Definitions
from armdraw_artwork.readers.svg.document import SHAPE_TAGS, Document, passes_conditions
from armdraw_artwork.readers.svg.geometry import Lengths
from armdraw_artwork.readers.svg.layers import PLOTTER_CODES, layer_names
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_artwork.readers.svg.scene import Scene, Shape
from armdraw_artwork.readers.svg.state import State
from armdraw_common.arrays import Array
from armdraw_common.coordinates import METRES

_VIEWPORTS = {"svg", "symbol"}
_CONTAINERS = {"svg", "g", "a", "switch", "use"}
_UNDRAWABLE = {"text": Omission.TEXT, "flowRoot": Omission.TEXT, "image": Omission.IMAGE}
_UNDRAWABLE |= {"foreignObject": Omission.FOREIGN}
_GRAPHICS = {*SHAPE_TAGS, *_CONTAINERS, *_UNDRAWABLE}
_EFFECTS = {"mask-image": Omission.MASK, "filter": Omission.FILTER}
_EFFECTS |= {"mix-blend-mode": Omission.FILTER}
_ANIMATIONS = {"animate", "animateTransform", "animateMotion", "set"}
_WINDOW = (300.0, 150.0)  # px; what percentages refer to in a file with no size


class SceneBuilder:
    """Builds a document's scene. What it has to leave out goes to the document's omissions."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._cascade = Cascade(document)
        self._palette = painting.Palette(document, self._cascade)
        self._layers = layer_names(document.root)
        self._definitions = Definitions(document, self._cascade)
        self._clipper = Clipper(document, self._definitions, self._visit, self._own_transform)
        self._outlines: dict[object, Outline] = {}

    def build(self, own_unit: float | None = None) -> Scene:
        """Paint the page. ``own_unit``, m, overrules the size that the file gives its numbers."""
        root = self._document.root
        style = self._cascade.computed(root, INITIAL)
        width, height = geometry.page_size(root, style)
        box, px = values.view_box(root.get("viewBox")), own_unit or METRES["px"]
        states_size = geometry.states_size(style)
        self._cascade.ruler = str(1 if box else METRES["px"] / px)
        if states_size and own_unit and not box:  # The page keeps its size on the paper.
            width, height = (side * METRES["px"] / px for side in (width, height))
        elif states_size and own_unit and box and min(width, height) > 0:
            px *= max(box[2] / width, box[3] / height)
        page = width, height
        viewport = page if math.isfinite(width + height) else _WINDOW
        shapes: list[Shape] = []
        if width > 0 and height > 0:
            self._visit(root, State(INITIAL, viewport, values.IDENTITY, shapes))
        canvas = (0.0, 0.0, *viewport)
        if box and shapes:
            fitted = values.fit_view_box(box, *viewport, root.get("preserveAspectRatio", ""))
            x, y, shown_width, shown_height = bounds([(geometry.rectangle(box), fitted)])
            canvas = max(x, 0), max(y, 0), min(shown_width, width), min(shown_height, height)
        color = css_color(style.get("background-color", style.get("background", "")))
        background = color[0] if color and color[1] > 0.5 else "#ffffff"
        return Scene(shapes, page, canvas, background, states_size, px)

    def _visit(self, element: Element, state: State, use: Lengths | None = None) -> None:
        """Add an element. ``use`` is the one that copies it, if there is one."""
        is_graphic = element.tag in _GRAPHICS or (element.tag == "symbol" and use is not None)
        if not is_graphic or not passes_conditions(element):
            return
        if state.is_clipping and element.tag in (_CONTAINERS | _VIEWPORTS) - {"use"}:
            return
        limits.NESTING.check(state.depth + 1)
        style = self._cascade.computed(element, state.style)
        own_opacity = 1.0 if state.is_clipping else values.opacity(style.get("opacity"))
        if style.get("display") == "none":
            return
        size = Lengths(element, style, state.viewport)
        matrix = state.matrix @ self._own_transform(size)
        if element.tag == "use":
            matrix = matrix @ values.translation(size["x"], size["y"])
        if not values.is_invertible(matrix):
            return
        if own_opacity == 0:
            if element.tag in SHAPE_TAGS:
                state.geometry.append((self._outline(size), matrix))
            return
        if own_opacity < 1:
            veils = (*state.veils, object())
            state = replace(state, opacity=state.opacity * own_opacity, veils=veils)
        layer = state.layer
        if name := self._layers.get(element):
            if name.startswith("%"):
                self._document.omit(Omission.NOTES, name)
                return
            if PLOTTER_CODES.match(name):
                self._document.omit(Omission.PLOTTER_CODES, name)
            layer = name if layer == NO_LAYER else f"{layer}/{name}"
        state = replace(state, style=style, matrix=matrix, layer=layer, depth=state.depth + 1)
        self._report_effects(element, style)
        self._clipper.within(element, state, lambda inner: self._draw(size, inner, use))

    def _draw(self, size: Lengths, state: State, use: Lengths | None) -> None:
        element = size.element
        if element.tag in SHAPE_TAGS:
            self._add_shape(size, state)
        elif element.tag in _UNDRAWABLE:
            words = " ".join("".join(element.itertext())[:2000].split())[:30]
            is_shown = state.style["visibility"] == "visible" and not state.is_clipping
            has_content = words or element.tag == "image" or element.find(".//tref") is not None
            if is_shown and has_content:
                self._document.omit(_UNDRAWABLE[element.tag], repr(words) if words else element)
        elif element.tag == "use":
            if (target := self._document.linked(element)) is not None:
                context = painting.resolved_context(state.style, state.context)
                self._visit(target, replace(state, context=context), size)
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
        state.geometry.append((outline, state.matrix))
        if style["visibility"] != "visible":
            return
        if not outline.subpaths:
            if size.element.tag in ("circle", "ellipse") and not state.inside:
                self._document.omit(Omission.NO_RADIUS, size.element)
            return
        if state.is_clipping:
            is_even_odd = style["clip-rule"] == "evenodd"
            state.shapes.append(Shape(outline, state.matrix, state.clips, is_even_odd))
            return
        width = size.convert(style["stroke-width"]) or 0.0
        fill = self._palette.paint("fill", style, state.opacity, state.context)
        stroke = self._palette.paint("stroke", style, state.opacity, state.context)
        own_fill = self._palette.paint("fill", style, 1, state.context) if state.veils else fill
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
            stroke_width=width,
            veils=state.veils,
            is_solid=bool(own_fill and own_fill.is_opaque),
        )
        if shape.stroke and not shape.has_caps and outline.has_dot:
            self._document.omit(Omission.CAPLESS_DOT, size.element)
        under, over = painting.around_markers(shape, style)
        state.shapes.extend(under)
        if size.element.tag in ("path", "line", "polyline", "polygon"):
            self._add_markers(outline, state, width)
        state.shapes.extend(over)

    def _add_markers(self, outline: Outline, state: State, stroke_width: float) -> None:
        markers = {
            name: marker
            for name in painting.MARKERS
            if (marker := self._definitions.referenced(state, name, "marker")) is not None
        }
        if not markers:
            return
        for name, marker in markers.items():
            copies = sum(len(s.vertices) for s in outline.subpaths) if name == "marker-mid" else 1
            self._definitions.charge(marker, state, copies)
        for name, position, direction in painting.marker_places(outline):
            if name not in markers:
                continue
            marker = markers[name]
            size = Lengths(marker, self._definitions.style_in_place(marker), state.viewport)
            placing, viewport = painting.place_marker(size, name, position, direction, stroke_width)
            on_path = replace(
                state.moved(placing),
                style=size.style,
                geometry=[],
                context=painting.resolved_context(state.style, state.context),
                inside=(*state.inside, marker),
            )
            if inner := on_path.in_viewport(marker, viewport):
                for child in marker:
                    self._visit(child, inner)

    def _outline(self, size: Lengths) -> Outline:
        key = size.element, size.viewport, size.style["font-size"]
        if key not in self._outlines:
            self._outlines[key], is_sound = geometry.outline_of(size)
            for name in geometry.unreadable_lengths(size):
                self._document.omit(
                    Omission.LENGTH, f"{name} of {self._document.describe(size.element)}"
                )
            if not is_sound:
                self._document.omit(Omission.PATH_ERROR, size.element)
        return self._outlines[key]

    def _own_transform(self, size: Lengths) -> Array:
        element, style = size.element, size.style
        if "transform" not in style or element.tag == "symbol":
            return values.IDENTITY
        box = (0.0, 0.0, *size.viewport)
        is_known = style.get("transform-box", "view-box") == "view-box"
        if not is_known and element.tag in SHAPE_TAGS:
            box, is_known = bounds([(self._outline(size), values.IDENTITY)]), True
        matrix = values.transform(style["transform"], box[2:])
        if matrix is None or not is_known:
            self._document.omit(Omission.TRANSFORM, element)
        default = "center" if element is self._document.root else "0 0"
        x, y = values.transform_origin(style.get("transform-origin", default), box)
        return values.IDENTITY if matrix is None else values.about(matrix, x, y)

    def _report_effects(self, element: Element, style: Style) -> None:
        for name, kind in _EFFECTS.items():
            if style.get(name, "none") not in ("none", "normal"):
                self._document.omit(kind, element)
        if any(child.tag in _ANIMATIONS for child in element):
            self._document.omit(Omission.ANIMATION, element)
