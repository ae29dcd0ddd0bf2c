"""CSS: which value each property has on each element."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from armdraw_artwork import limits
from armdraw_artwork.readers.colors import css_color
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.document import Document
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_common.errors import Refusal

Style = dict[str, str]
_Declarations = tuple[Style, Style]  # the normal ones, and the !important ones

INITIAL: Style = {
    "color": "black",
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "clip-rule": "nonzero",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-linecap": "butt",
    "stroke-dasharray": "none",
    "stroke-dashoffset": "0",
    "marker-start": "none",
    "marker-mid": "none",
    "marker-end": "none",
    "paint-order": "normal",
    "visibility": "visible",
    "font-size": "16",
}
"""The inherited properties that matter to a pen, with their values on the root."""

ROOT_FONT_SIZE = "-root-font-size"  # inherited like a variable; it is the size of a rem
RULER = "-ruler"  # likewise; the factor for lengths such as 8mm, where a px is not 1/96 inch
_KEYWORDS = {
    "fill-rule": {"nonzero", "evenodd"},
    "clip-rule": {"nonzero", "evenodd"},
    "stroke-linecap": {"butt", "round", "square"},
    "visibility": {"visible", "hidden", "collapse"},
}
_OPACITIES = {"opacity", "fill-opacity", "stroke-opacity", "stop-opacity"}
_CSS_WIDE = {"inherit", "initial", "unset", "revert"}
_PROPERTIES = {*INITIAL, *_OPACITIES, "display", "overflow", "clip-path", "mask", "filter"}
_PROPERTIES |= {"transform", "transform-origin", "stop-color", "vector-effect", "mask-type"}
_GEOMETRY = {"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"}
_PROPERTIES |= _GEOMETRY
_CSS_ONLY = {"transform-box", "background", "background-color", "mask-image", "d"}
_CSS_ONLY |= {"mix-blend-mode"}
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_EMBEDDED_FILE = re.compile(r"base64,[\w+/=\s]*")
_LONGEST_VARIABLE = 1000  # characters


class Cascade:
    """A document's style sheets, matched against its elements."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.ruler = "1"
        self._matched: dict[Element, list[_Declarations]] = {}
        self._declared: dict[Element, Style] = {}
        sheets = [
            _EMBEDDED_FILE.sub("", "".join(sheet.itertext()))
            for sheet in document.root.iter("style")
            if sheet.get("type", "text/css") in ("text/css", "")
            and _is_for_screens(sheet.get("media", ""))
        ]
        limits.STYLE_BYTES.check(sum(map(len, sheets)))
        if sheets:
            try:
                self._match([r for s in sheets for r in self._rules(tinycss2.parse_stylesheet(s))])
            except (RecursionError, SyntaxError, MemoryError):
                raise Refusal("Its style sheet is nested too deeply. Use inline styles.") from None

    def computed(self, element: Element, parent: Style) -> Style:
        """An element's style, given that of its parent, or of the ``use`` that copies it."""
        style = {name: parent[name] for name in parent if name in INITIAL or name[0] == "-"}
        for name, value in self._declared_on(element).items():
            if "var(" in value:
                value = _normalised(name, _substituted(value, style)) or "unset"
            if value not in _CSS_WIDE:
                style[name] = value
            elif value == "initial" and name in INITIAL:
                style[name] = INITIAL[name]
            elif value == "inherit" and name in parent:
                style[name] = parent[name]
            elif name == "overflow" and value != "revert":
                style[name] = "visible"
        if style["color"] == "currentcolor":
            style["color"] = parent["color"]
        if style["font-size"] != parent["font-size"]:
            inherited = float(parent["font-size"])
            size = values.length(style["font-size"], inherited, inherited)
            style["font-size"] = str(inherited if size is None else size)
        style.setdefault(ROOT_FONT_SIZE, style["font-size"])
        style[RULER] = self.ruler
        return style

    def _declared_on(self, element: Element) -> Style:
        if element not in self._declared:
            declared = {
                name: value
                for name, text in element.attrib.items()
                if name in _PROPERTIES
                and (value := _normalised(name, text))
                and not (name in _GEOMETRY and element.tag == "g")
            }
            blocks = [*self._matched.get(element, ()), _inline(element.get("style", ""))]
            for importance in (0, 1):
                for block in blocks:
                    declared.update(block[importance])
            # Variables come first, as the element's other properties may use them.
            self._declared[element] = dict(sorted(declared.items(), key=lambda d: d[0][0] != "-"))
        return self._declared[element]

    def _rules(self, rules: list[Any]) -> Iterator[tuple[Any, _Declarations]]:
        for rule in rules:
            if rule.type == "qualified-rule":
                declarations = _declarations(rule.content)
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude)
                except cssselect2.SelectorError:
                    continue
                yield from ((one, declarations) for one in selectors if not one.pseudo_element)
            elif rule.type == "at-rule":
                prelude = tinycss2.serialize(rule.prelude).strip()
                if rule.lower_at_keyword == "import":
                    self._document.omit(Omission.EXTERNAL, f"@import {prelude}")
                elif rule.content and (
                    rule.lower_at_keyword in ("layer", "supports")
                    or (rule.lower_at_keyword == "media" and _is_for_screens(prelude))
                ):
                    yield from self._rules(tinycss2.parse_rule_list(rule.content))

    def _match(self, rules: list[tuple[Any, _Declarations]]) -> None:
        steps = 0

        def charge(count: int) -> None:
            nonlocal steps
            steps += count
            limits.STYLE_STEPS.check(steps)

        class Counted(cssselect2.ElementWrapper):
            """Counts the visits that selectors make: some take exponential time."""

            def __init__(self, *arguments: Any, **keywords: Any) -> None:
                charge(1)
                super().__init__(*arguments, **keywords)

            def _along(self, link: str) -> Iterator[Any]:
                node = self
                while (node := getattr(node, link)) is not None:
                    charge(1)
                    yield node

            ancestors = property(lambda self: self._along("parent"))
            previous_siblings = property(lambda self: self._along("previous"))

        class CountedMatcher(cssselect2.Matcher):
            def add_relevant_selectors(self, element: Any, selectors: Any, found: Any) -> None:
                charge(len(selectors))
                super().add_relevant_selectors(element, selectors, found)

        matcher = CountedMatcher()
        for selector, declarations in rules:
            if any(declarations):
                matcher.add_selector(selector, declarations)
        for node in Counted.from_xml_root(self._document.root).iter_subtree():
            self._matched[node.etree_element] = [match[-1] for match in matcher.match(node)]


def _is_for_screens(media: str) -> bool:
    plain = {"", "all", "screen", "onlyscreen", "notprint", "(prefers-color-scheme:light)"}
    return not plain.isdisjoint("".join(media.lower().split()).split(","))


@lru_cache(maxsize=1024)
def _inline(style: str) -> _Declarations:
    limits.STYLE_BYTES.check(len(style))
    limits.NESTING.check(sum(map(style.count, "([{")))
    return _declarations(style)


def _declarations(source: Any) -> _Declarations:
    blocks: _Declarations = {}, {}
    for item in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True):
        if item.type != "declaration":
            continue
        name = item.name if item.name.startswith("--") else item.lower_name
        names = ("marker-start", "marker-mid", "marker-end") if name == "marker" else (name,)
        if names[0] in _PROPERTIES or name in _CSS_ONLY or name.startswith("--"):
            text = tinycss2.serialize(token for token in item.value if token.type != "comment")
            if value := _normalised(name, text):
                blocks[item.important].update(dict.fromkeys(names, value))
    return blocks


@lru_cache(maxsize=4096)
def _normalised(name: str, text: str) -> str:
    """A value with its keywords in lower case, or '' if it is wrong: then an earlier one holds."""
    text = text.strip()
    if "var(" in text or values.url(text) or name == "d":
        return text
    text = text.lower()
    is_valid = True
    if name in _KEYWORDS:
        is_valid = text in _KEYWORDS[name]
    elif name in ("fill", "stroke"):
        special = ("none", "currentcolor", "context-fill", "context-stroke")
        is_valid = text in special or css_color(text) is not None
    elif name in ("color", "stop-color"):
        is_valid = text == "currentcolor" or css_color(text) is not None
    elif name == "paint-order":
        is_valid = set(text.split()) <= {"normal", "fill", "stroke", "markers"}
    elif name in _OPACITIES or name == "stroke-width":
        value = values.length(text)
        is_valid = value is not None and (value >= 0 or name in _OPACITIES)
    return text if is_valid or text in _CSS_WIDE else ""


def _substituted(value: str, style: Style) -> str:
    for _ in range(4):
        if len(value) > _LONGEST_VARIABLE:
            return ""
        value = _VARIABLE.sub(lambda match: style.get(match[1], match[2] or ""), value)
    return "" if "var(" in value or len(value) > _LONGEST_VARIABLE else value
