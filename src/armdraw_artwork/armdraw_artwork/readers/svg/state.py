"""What an element takes from the elements around it while the document is walked."""

from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from armdraw_artwork.geometry.outline import Outline
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.pens import NO_LAYER
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.cascade import Style
from armdraw_artwork.readers.svg.geometry import rectangle
from armdraw_artwork.readers.svg.scene import Clip, Shape
from armdraw_common.arrays import Array


@dataclass(frozen=True)
class State:
    """The style, viewport (px), transform to the page and clips at one place in the tree."""

    style: Style
    viewport: tuple[float, float]
    matrix: Array
    shapes: list[Shape]  # where its shapes go: the scene's list, or a clip's
    geometry: list[tuple[Outline, Array]] = field(default_factory=list)  # painted or not
    clips: tuple[Clip, ...] = ()
    opacity: float = 1.0
    veils: tuple[object, ...] = ()  # one for each see-through element that it is in
    layer: str = NO_LAYER
    context: Style = field(default_factory=dict)
    inside: tuple[Element, ...] = ()  # the clips, masks and markers that are being drawn
    depth: int = 0

    @property
    def is_clipping(self) -> bool:
        return bool(self.inside) and self.inside[-1].tag == "clipPath"

    def moved(self, matrix: Array) -> "State":
        return replace(self, matrix=self.matrix @ matrix)

    def clipped(self, clip: Clip) -> "State":
        return replace(self, clips=(*self.clips, clip))

    def clipped_to(self, box: Box) -> "State":
        return self.clipped(Clip([Shape(rectangle(box), self.matrix)]))

    def in_viewport(
        self, element: Element, size: tuple[float, float], may_clip: bool = True
    ) -> "State | None":
        """The state inside an ``svg``, ``symbol`` or ``marker``, or None if that has no area."""
        box = values.view_box(element.get("viewBox")) or (0, 0, *size)
        if min(*size, *box[2:]) <= 0:
            return None
        is_clipped = may_clip and self.style.get("overflow") not in ("visible", "auto")
        inner = self.clipped_to((0, 0, *size)) if is_clipped else self
        fitted = values.fit_view_box(box, *size, element.get("preserveAspectRatio", ""))
        return replace(inner, matrix=self.matrix @ fitted, viewport=box[2:])
