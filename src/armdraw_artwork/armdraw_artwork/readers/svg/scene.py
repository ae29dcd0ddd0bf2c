"""What an SVG paints, with its structure and styles resolved but its curves still exact."""

from dataclasses import dataclass, field

from armdraw_artwork.geometry.line_patterns import Dashes
from armdraw_artwork.geometry.outline import Outline
from armdraw_artwork.geometry.plane import Box
from armdraw_common.arrays import Array

_NEARLY = 0.03  # this near to black or to white counts as it


@dataclass(frozen=True)
class Paint:
    """A colour, '#rrggbb', whether it hides what is under it, and whether it is even."""

    color: str
    is_opaque: bool
    is_plain: bool = True

    @property
    def luminance(self) -> float:
        """From 0 for black to 1 for white. A colour that is not sRGB counts as grey."""
        channels = bytes.fromhex(self.color[1:]) if self.color.startswith("#") else b"\x80" * 3
        return (0.2125 * channels[0] + 0.7154 * channels[1] + 0.0721 * channels[2]) / 255

    def lets_through(self, by_alpha: bool) -> bool:
        """Whether, in a mask, it shows what is masked. A pen draws a line or it does not."""
        return by_alpha or not self.is_plain or self.luminance > _NEARLY

    def fades(self, by_alpha: bool) -> bool:
        """Whether, in a mask, it is a shade between showing and hiding."""
        is_black_or_white = self.is_plain and abs(self.luminance - 0.5) > 0.5 - _NEARLY
        return not (self.is_opaque and (by_alpha or is_black_or_white))


@dataclass(eq=False)
class Clip:
    """The union of some shapes' insides. Nothing shows through a clip with no shapes.

    A mask's shapes are painted in turn, and their ``luminance`` or ``alpha`` lets things through.
    """

    shapes: list["Shape"] = field(default_factory=list)
    mask_type: str = ""


@dataclass(frozen=True, eq=False)
class Shape:
    """An outline, with the transform that puts it on the page, and the clips that it is inside."""

    outline: Outline
    matrix: Array
    clips: tuple[Clip, ...] = ()
    is_even_odd: bool = False
    fill: Paint | None = None
    stroke: Paint | None = None
    dashes: Dashes | None = None
    has_caps: bool = False
    layer: str = ""
    stroke_width: float = 0.0  # before the transform
    veils: tuple[object, ...] = ()  # one for each see-through element that it is in, or is
    is_solid: bool = False  # whether its fill would be opaque without them

    def hides(self, other: "Shape") -> bool:
        """Whether its fill hides a shape under it. A group is painted whole before it is faded."""
        if self.veils:
            return self.is_solid and self.veils[-1] in other.veils
        return bool(self.fill and self.fill.is_opaque)


@dataclass(frozen=True)
class Scene:
    """A page of shapes, the lowest first, in px.

    Attributes:
        page: The width and height; infinite where the file gives none.
        canvas: The part of the page that a background has to cover.
        background: The page's own colour.
        states_size: Whether the file says how large its px are.
        px: The size of one px, m.
    """

    shapes: list[Shape]
    page: tuple[float, float]
    canvas: Box
    background: str
    states_size: bool
    px: float
