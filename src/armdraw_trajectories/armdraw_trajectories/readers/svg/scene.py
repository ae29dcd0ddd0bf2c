"""What an SVG paints, with its structure and styles resolved but its curves still exact."""

from dataclasses import dataclass, field

from armdraw_model.arrays import Array
from armdraw_trajectories.geometry.line_patterns import Dashes
from armdraw_trajectories.geometry.outline import Outline
from armdraw_trajectories.geometry.plane import Box


@dataclass(frozen=True)
class Paint:
    """A colour, '#rrggbb', and whether it hides what is under it."""

    color: str
    is_opaque: bool


@dataclass(eq=False)
class Clip:
    """The union of some shapes' insides. Nothing shows through a clip with no shapes."""

    shapes: list["Shape"] = field(default_factory=list)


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


@dataclass(frozen=True)
class Scene:
    """A page of shapes, the lowest first, in px.

    Attributes:
        page: The width and height; infinite where the file gives none.
        canvas: The part of the page that a background has to cover.
        background: The page's own colour.
    """

    shapes: list[Shape]
    page: tuple[float, float]
    canvas: Box
    background: str
