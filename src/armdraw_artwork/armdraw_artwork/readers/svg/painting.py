"""How a shape is painted: its colours, its dashes, and where its markers go."""

import cmath
import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from armdraw_artwork.geometry.outline import Outline
from armdraw_artwork.readers.colors import css_color
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.cascade import INITIAL, Cascade, Style
from armdraw_artwork.readers.svg.document import Document
from armdraw_artwork.readers.svg.geometry import Lengths
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_artwork.readers.svg.scene import Dashes, Paint, Shape
from armdraw_common.arrays import Array

_FAINTEST = 0.5 / 255  # an alpha below this changes no pixel
MARKERS = ("marker-start", "marker-mid", "marker-end")
_GRADIENTS = ("linearGradient", "radialGradient")


class Palette:
    """Resolves ``fill`` and ``stroke`` to one colour each. A gradient counts as its darkest."""

    def __init__(self, document: Document, cascade: Cascade) -> None:
        self._document, self._cascade = document, cascade
        self._gradients: dict[Element, tuple[str, float] | None] = {}

    def paint(self, name: str, style: Style, opacity: float, context: Style) -> Paint | None:
        """The ``fill`` or the ``stroke``, or None if it cannot be seen.

        ``opacity`` is that of the element and its groups. ``context`` is the style of the shape
        that a marker is on, or of the ``use`` that made a copy.
        """
        text = _in_context(style[name], context)
        color = self._color(text, style)
        if color is None:
            return None
        alpha = color[1] * opacity * values.opacity(style[f"{name}-opacity"])
        is_plain = values.url(text) is None
        return Paint(color[0], alpha > 1 - _FAINTEST, is_plain) if alpha > _FAINTEST else None

    def _color(self, text: str, style: Style) -> tuple[str, float] | None:
        if reference := values.url(text):
            server = self._document.find(reference[0])
            if server is not None and server.tag in _GRADIENTS:
                if server not in self._gradients:
                    self._gradients[server] = self._gradient_color(server)
                if self._gradients[server] or not reference[1]:
                    return self._gradients[server]
            if server is not None and server.tag == "pattern":
                self._document.omit(Omission.PATTERN, server)
                return "#000000", 0.5
            text = reference[1].lower()
        return css_color(style["color"] if text == "currentcolor" else text)

    def _gradient_color(self, gradient: Element) -> tuple[str, float] | None:
        for _ in range(16):  # Stops may come from another gradient, and those may form a ring.
            if gradient.findall("stop") or (linked := self._document.linked(gradient)) is None:
                break
            gradient = linked
        stops = []
        for stop in gradient.findall("stop"):
            style = self._cascade.computed(stop, self._cascade.computed(gradient, INITIAL))
            text = style.get("stop-color", "black")
            if color := css_color(style["color"] if text == "currentcolor" else text):
                stops.append((color[0], color[1] * values.opacity(style.get("stop-opacity"))))
        seen = [color for color, alpha in stops if alpha > _FAINTEST]
        alpha = sum(alpha for _, alpha in stops) / max(len(stops), 1)
        return (min(seen, key=_brightness), alpha) if seen else None


def _brightness(color: str) -> int:
    return sum(bytes.fromhex(color[1:])) if color.startswith("#") else 0


def _in_context(text: str, context: Style) -> str:
    is_borrowed = text.startswith("context-")
    return context.get(text.removeprefix("context-"), "none") if is_borrowed else text


def resolved_context(style: Style, outer: Style) -> Style:
    """The paints that a marker or a copy may ask for. ``outer`` is its own context."""
    return {name: _in_context(style[name], outer) for name in ("fill", "stroke")}


def around_markers(shape: Shape, style: Style) -> tuple[list[Shape], list[Shape]]:
    """What is painted of a shape before its markers, and what after them, by ``paint-order``."""
    if "markers" not in style["paint-order"] or all(style[name] == "none" for name in MARKERS):
        return _if_painted(shape), []
    before = style["paint-order"].partition("markers")[0]
    fills = (shape.fill, None) if "fill" in before else (None, shape.fill)
    strokes = (shape.stroke, None) if "stroke" in before else (None, shape.stroke)
    under, over = (replace(shape, fill=fills[i], stroke=strokes[i]) for i in (0, 1))
    return _if_painted(under), _if_painted(over)


def _if_painted(shape: Shape) -> list[Shape]:
    return [shape] if shape.fill or shape.stroke else []


def dashes_of(size: Lengths, matrix: Array) -> Dashes | None:
    """A stroke's dashes, or None if it is solid."""
    style = size.style
    if style["stroke-dasharray"] == "none":
        return None
    parsed = [size.convert(text) for text in re.split(r"[\s,]+", style["stroke-dasharray"][:2000])]
    lengths = [length for length in parsed if length is not None and length >= 0]
    pattern = lengths * (1 + len(lengths) % 2)
    if len(lengths) < len(parsed) or not any(pattern[1::2]):
        return None
    if style.get("vector-effect") == "non-scaling-stroke":
        matrix = values.IDENTITY
    path_length = size["pathLength"] if size["pathLength"] > 0 else None
    return Dashes(pattern, size["stroke-dashoffset"], path_length, matrix)


def marker_places(outline: Outline) -> Iterator[tuple[str, complex, float]]:
    """For each vertex: its marker's property, its position, and the path's direction, rad."""
    for subpath in outline.subpaths:
        controls, last = subpath.controls, len(subpath.controls) - 1
        for vertex in subpath.vertices:
            here = controls[vertex]
            before = last if vertex == 0 and subpath.is_closed else vertex
            after = 0 if vertex == last and subpath.is_closed else vertex
            arriving = _direction(here, controls[max(before - 3, 0) : before][::-1])
            leaving = _direction(here, controls[after + 1 : after + 4])
            name = "marker-mid"
            if vertex == 0 and subpath is outline.subpaths[0]:
                name = "marker-start"
            elif vertex == last and subpath is outline.subpaths[-1]:
                name = "marker-end"
            yield name, here, cmath.phase(leaving - arriving or -1j * arriving)


def place_marker(
    marker: Lengths, name: str, position: complex, direction: float, stroke_width: float
) -> tuple[Array, tuple[float, float]]:
    """The transform from a marker's viewport to the path's coordinates, and the viewport's size."""
    element = marker.element
    orient = element.get("orient", "0")
    turn = direction if orient.startswith("auto") else values.angle(orient) or 0.0
    if orient == "auto-start-reverse" and name == "marker-start":
        turn += cmath.pi
    scale = 1.0 if element.get("markerUnits") == "userSpaceOnUse" else stroke_width
    width, height = (
        3.0 if (length := marker.get(side)) is None else length
        for side in ("markerWidth", "markerHeight")
    )
    anchor = marker["refX"], marker["refY"], 1
    if (box := values.view_box(element.get("viewBox"))) and min(box[2:]) > 0:
        fitted = values.fit_view_box(box, width, height, element.get("preserveAspectRatio", ""))
        anchor = tuple(fitted @ anchor)
    on_path = values.translation(position.real, position.imag) @ values.rotation(turn, scale)
    return on_path @ values.translation(-anchor[0], -anchor[1]), (width, height)


def _direction(origin: complex, others: list[complex]) -> complex:
    """The unit vector toward the first of some points that is elsewhere, or 0."""
    return next((cmath.rect(1, cmath.phase(z - origin)) for z in others if z != origin), 0j)
