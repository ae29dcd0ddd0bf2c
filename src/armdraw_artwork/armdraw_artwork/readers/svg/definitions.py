"""Clips, masks and markers: defined in one place of a document, and drawn at others."""

from xml.etree.ElementTree import Element

from armdraw_artwork import limits
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.cascade import INITIAL, Cascade, Style
from armdraw_artwork.readers.svg.document import Document
from armdraw_artwork.readers.svg.geometry import rectangle
from armdraw_artwork.readers.svg.omissions import Omission
from armdraw_artwork.readers.svg.state import State


class Definitions:
    """Finds a document's clips, masks and markers, and keeps their copies within the limits."""

    def __init__(self, document: Document, cascade: Cascade) -> None:
        self._document, self._cascade = document, cascade
        self._parents = {child: parent for parent in document.root.iter() for child in parent}
        self._size = document.expanded_size(document.root)
        self._nested_elements = 0

    def enter(self, source: Element, user: State, box: Box | None) -> State:
        """The state in a clip or a mask. ``box`` is around what it acts on."""
        self.charge(source, user, 1)
        limits.NESTING.check(user.depth + 1)
        return State(
            self.style_in_place(source),
            user.viewport,
            user.matrix,
            shapes=[],
            geometry=[(rectangle(box), user.matrix)] if box else [],
            inside=(*user.inside, source),
            depth=user.depth + 1,
        )

    def referenced(self, state: State, name: str, tag: str) -> Element | None:
        """The definition that a property names, unless that one is being drawn already."""
        reference = values.url(state.style.get(name, ""))
        target = self._document.find(reference[0]) if reference else None
        if target is None or target.tag != tag:
            return None
        if target in state.inside:
            self._document.omit(Omission.RECURSION, target)
            return None
        return target

    def charge(self, definition: Element, state: State, copies: int) -> None:
        """Count copies of a definition against the limits, before they are made."""
        size = self._document.expanded_size(definition)
        self._size = self._size.plus(size, copies)
        self._nested_elements += copies * size.elements if state.inside else 0
        limits.NESTED_REFERENCES.check(self._nested_elements)

    def style_in_place(self, element: Element) -> Style:
        """Definitions inherit from where they are defined, not from where they are used."""
        parent = self._parents.get(element)
        inherited = INITIAL if parent is None else self.style_in_place(parent)
        return self._cascade.computed(element, inherited)
