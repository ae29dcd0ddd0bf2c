"""The outlines of the basic shapes, and the viewports of ``svg`` and ``symbol``."""

import math
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from armdraw_artwork.geometry.outline import Outline, Subpath
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.cascade import ROOT_FONT_SIZE, RULER, Style
from armdraw_artwork.readers.svg.path_data import parse_path

_HORIZONTAL = {"x", "cx", "x1", "x2", "rx", "width", "markerWidth", "refX"}
_RULERS_UNIT = re.compile(r"[\d.](mm|cm|in|pt|pc|q)$")
_VERTICAL = {"y", "cy", "y1", "y2", "ry", "height", "markerHeight", "refY"}


@dataclass(frozen=True)
class Lengths:
    """An element's lengths in px, with percentages taken of its viewport."""

    element: Element
    style: Style
    viewport: tuple[float, float]

    def get(self, name: str) -> float | None:
        return self.convert(self.style.get(name, self.element.get(name)), name)

    def __getitem__(self, name: str) -> float:
        return self.get(name) or 0.0

    def convert(self, text: str | None, name: str = "") -> float | None:
        width, height = self.viewport
        diagonal = math.hypot(width, height) / math.sqrt(2)
        whole = width if name in _HORIZONTAL else height if name in _VERTICAL else diagonal
        if text and text.endswith("rem"):
            return values.length(f"{text[:-3]}em", whole, float(self.style[ROOT_FONT_SIZE]))
        length = values.length(text, whole, float(self.style["font-size"]))
        return length * float(self.style[RULER]) if length and _is_on_rulers(text) else length


def unreadable_lengths(size: Lengths) -> list[str]:
    """The lengths that depend on a window or a font, such as 5vw and 2ch, or need ``calc()``."""
    texts = {**size.element.attrib, **size.style}
    names = sorted(texts.keys() & {*_HORIZONTAL, *_VERTICAL, "r"})
    return [name for name in names if re.search(r"\d", texts[name]) and size.get(name) is None]


def page_size(root: Element, style: Style) -> tuple[float, float]:
    """The page's width and height, px. It has no edge where the file leaves that to a window."""
    font_size = float(style["font-size"])
    width, height = (
        None if "%" in style.get(name, "") else values.length(style.get(name), 0, font_size)
        for name in ("width", "height")
    )
    box = values.view_box(root.get("viewBox"))
    if box and box[2] and box[3]:
        if width is None:
            width = box[2] if height is None else height * box[2] / box[3]
        if height is None:
            height = width * box[3] / box[2]
    return math.inf if width is None else width, math.inf if height is None else height


def states_size(style: Style) -> bool:
    """Whether the page's size is in a unit that a ruler has."""
    return any(_is_on_rulers(style.get(name)) for name in ("width", "height"))


def _is_on_rulers(length: str | None) -> bool:
    return bool(length and _RULERS_UNIT.search(length))


def rectangle(box: Box, rx: float = 0, ry: float = 0) -> Outline:
    """A rectangle, clockwise from its top left, with corners rounded by rx and ry."""
    x, y, width, height = box
    rx, ry = (min(rx, width / 2), min(ry, height / 2)) if rx > 0 and ry > 0 else (0, 0)
    right, bottom = x + width, y + height
    subpath = Subpath([complex(x + rx, y)])
    for side_end, corner_end in (
        (complex(right - rx, y), complex(right, y + ry)),
        (complex(right, bottom - ry), complex(right - rx, bottom)),
        (complex(x + rx, bottom), complex(x, bottom - ry)),
        (complex(x, y + ry), complex(x + rx, y)),
    ):
        subpath.line_to(side_end)
        subpath.arc_to(rx, ry, 0, False, True, corner_end)
    subpath.close()
    return Outline([subpath])


def outline_of(size: Lengths) -> tuple[Outline, bool]:
    """A shape element's outline, and whether its data was free of errors."""
    element = size.element
    if element.tag == "path":
        in_css = re.fullmatch(r"path\(\s*[\"'](.*)[\"']\s*\)", size.style.get("d", ""), re.DOTALL)
        subpaths, is_sound = parse_path(in_css[1] if in_css else element.get("d", ""))
        return Outline(subpaths), is_sound
    if element.tag in ("polyline", "polygon"):
        text = element.get("points", "").strip()
        numbers = re.split(r"[^-+.,0-9eE\s]", text, maxsplit=1)[0]
        subpaths, is_sound = parse_path(f"M{numbers}" if text else "")
        if element.tag == "polygon" and subpaths:
            subpaths[0].close()
        return Outline(subpaths), is_sound and numbers == text
    if element.tag == "line":
        line = Subpath([complex(size["x1"], size["y1"])])
        line.line_to(complex(size["x2"], size["y2"]))
        return Outline([line]), True

    rx, ry = (size.get("r" if element.tag == "circle" else name) for name in ("rx", "ry"))
    rx, ry = (None if radius is None or radius < 0 else radius for radius in (rx, ry))
    rx, ry = (ry if rx is None else rx) or 0, (rx if ry is None else ry) or 0
    if element.tag == "rect":
        box = size["x"], size["y"], size["width"], size["height"]
        return rectangle(box, rx, ry) if min(box[2:]) > 0 else Outline([]), True
    centre = complex(size["cx"], size["cy"])
    ellipse = Subpath([centre + rx])
    for quarter in (1j * ry, -rx, -1j * ry, rx):
        ellipse.arc_to(rx, ry, 0, False, True, centre + quarter)
    ellipse.close()
    return Outline([ellipse] if rx and ry else []), True
