"""From bytes to a tree of elements that is known to be within the limits, even when expanded."""

import gzip
import io
import re
import zlib
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from armdraw_artwork import limits
from armdraw_artwork.readers.omissions import Omissions
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_common.errors import Refusal

INKSCAPE = "http://www.inkscape.org/namespaces/inkscape "
SHAPE_TAGS = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
DEFINITIONS = {"defs", "symbol", "clipPath", "marker", "mask", "pattern", "metadata"}

_SVG = "http://www.w3.org/2000/svg "
_XHTML = "http://www.w3.org/1999/xhtml"
_XLINK_HREF = "http://www.w3.org/1999/xlink href"
_RESAVE = "Open it in Inkscape and save it as Plain SVG."
_DIGITS_AS_ZEROS = bytes(ord("0" if chr(byte) in "0123456789." else " ") for byte in range(256))


class Size(NamedTuple):
    """How much there is in a part of a document."""

    elements: int
    subpaths: int
    points: int

    def plus(self, other: "Size", copies: int = 1) -> "Size":
        """The size with copies of another part, or a refusal if that is over a limit."""
        total = Size(*(own + copies * added for own, added in zip(self, other, strict=True)))
        limits.ELEMENTS.check(total.elements)
        limits.STROKES.check(total.subpaths)
        limits.POINTS.check(total.points)
        return total


class Document:
    """A parsed SVG. Tags have no SVG namespace, and no ``use`` leads back to itself.

    Attributes:
        root: The outermost ``svg`` element.
        omissions: What has been left out so far.
    """

    def __init__(self, data: bytes) -> None:
        self.omissions = Omissions()
        self._lines: dict[Element, int] = {}
        self.root = self._parse(_unpacked(data))
        if self.root.tag != "svg":
            name = self.root.tag.split()[-1][:40]
            raise Refusal(f"It is not an SVG: it starts with <{name}>. {_RESAVE}")
        self._by_id = {element.get("id"): element for element in reversed(self._lines)}
        self._sizes: dict[Element, Size] = {}
        self._open: set[Element] = set()
        self._cyclic: set[Element] = set()
        self.expanded_size(self.root)

    def describe(self, element: Element) -> str:
        """How a notice names an element."""
        name = f" #{element.get('id', '')[:30]}" if element.get("id") else ""
        return f"<{element.tag}>{name} on line {self._lines[element]}"

    def omit(self, kind: str, what: Element | str) -> None:
        """Report an element, or something else, that is left out."""
        self.omissions.add(kind, what if isinstance(what, str) else self.describe(what))

    def find(self, reference: str) -> Element | None:
        """The element that '#id' names. A reference to anything outside is only reported."""
        if reference.startswith("#"):
            return self._by_id.get(unquote(reference[1:]))
        if reference:
            self.omit(Omission.EXTERNAL, reference)
        return None

    def linked(self, element: Element) -> Element | None:
        """The element that another's ``href`` names."""
        reference = element.get("href", element.get(_XLINK_HREF, "")).strip()
        target = None if element in self._cyclic else self.find(reference)
        if target is None and element.tag == "use" and reference.startswith("#"):
            self.omit(Omission.BROKEN_USE, element)
        return target

    def expanded_size(self, element: Element, depth: int = 1) -> Size:
        """An element's size as if each ``use`` were a copy, without making the copies."""
        if element in self._sizes:
            return self._sizes[element]
        limits.NESTING.check(depth)
        self._open.add(element)
        parts = [child for child in element if child.tag not in DEFINITIONS]
        if element.tag == "use":
            target = self.linked(element)
            parts = [] if target is None else [target]
            if target is not None and (target in self._open or self._holds_open(target)):
                self._cyclic.add(element)
                parts = []
        data = element.get("d") or element.get("points") or ""
        subpaths = max(data.count("M") + data.count("m"), element.tag in SHAPE_TAGS)
        size = Size(1, subpaths, _count_points(data))
        for part in parts:
            size = size.plus(self.expanded_size(part, depth + 1))
        self._open.remove(element)
        self._sizes[element] = size
        return size

    def _holds_open(self, element: Element) -> bool:
        return element not in self._sizes and not self._open.isdisjoint(element.iter())

    def _parse(self, data: bytes) -> Element:
        limits.ELEMENTS.check(data.count(b"<") - data.count(b"</") - data.count(b"<!"))
        # Expat reads nothing but these bytes unless it is given a handler for external entities.
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = parser.specified_attributes = True
        builder = TreeBuilder()
        references = data.count(b"&")
        depth = 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            limits.NESTING.check(depth)
            limits.ELEMENTS.check(len(self._lines) + 1)
            element = builder.start(tag.removeprefix(_SVG), attributes)
            self._lines[element] = parser.CurrentLineNumber

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            builder.end(tag.removeprefix(_SVG))

        def declare_entity(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
            if value is None:
                self.omit(Omission.EXTERNAL, f"the entity {name}")
            elif re.search(r"&(?!#|(amp|lt|gt|quot|apos);)", value):
                raise Refusal(f"The entity {name[:40]} is made of other entities. {_RESAVE}")
            else:
                limits.FILE_BYTES.check(len(value) * references)

        def instruct(target: str, _data: str) -> None:
            if target == "xml-stylesheet":
                self.omit(Omission.EXTERNAL, "an xml-stylesheet")

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = builder.data
        parser.EntityDeclHandler = declare_entity
        parser.ProcessingInstructionHandler = instruct
        try:
            parser.Parse(data.lstrip(), True)
        except Refusal:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise Refusal(f"It is not well-formed XML: {error}. {_RESAVE}") from None
        return builder.close()


def passes_conditions(element: Element) -> bool:
    """Whether a browser set to English would show an element that may state conditions."""
    languages = element.get("systemLanguage", "en").split(",")
    return element.get("requiredExtensions", _XHTML) == _XHTML and any(
        language.strip().split("-")[0] == "en" for language in languages
    )


def _unpacked(data: bytes) -> bytes:
    if not data.strip():
        raise Refusal("It is empty. Save the drawing again.")
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES.most + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Refusal(f"It is compressed, and damaged: {error}. Save it again.") from None
    limits.FILE_BYTES.check(len(data))
    return data


def _count_points(data: str) -> int:
    """About how many points path data holds, without parsing it."""
    if not data:
        return 0
    numbers = (b" " + data.encode().translate(_DIGITS_AS_ZEROS)).count(b" 0")
    return (max(numbers, data.count(".")) + sum(map(data.count, "hHvVzZ"))) // 2
