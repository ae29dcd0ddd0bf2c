"""What a reader of files gives: lines at their own size, not yet placed or ordered."""

from collections.abc import Callable
from dataclasses import dataclass, field

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.options import ArtworkOptions
from armdraw_common.arrays import Array

PaperSize = tuple[float, float]
Point = tuple[float, float]


@dataclass(frozen=True)
class Artwork:
    """A file's lines.

    Attributes:
        strokes: Polylines, each (n, 2), m, with y up the page.
        pens: The pen of each stroke that is to be drawn, by the stroke's index. The others, such
            as layers that were not chosen, still count for the size and the position.
        notices: What was left out or assumed.
        page_centre: The point, m, that ``--place page`` puts on the paper's centre. With
            none, that is the centre of the strokes.
        retraces: The indices of strokes that run over other lines on purpose, to save a lift.
            All other lines that lie on each other are drawn once.
        pen_colors: As in ``Drawing``.
    """

    strokes: list[Array]
    pens: dict[int, str]
    notices: list[str]
    page_centre: Point | None = None
    retraces: frozenset[int] = frozenset()
    pen_colors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, drawing: Drawing) -> "Artwork":
        """The artwork in which all of a drawing's strokes are drawn."""
        return cls(drawing.strokes, dict(enumerate(drawing.pens)), list(drawing.notices))


@dataclass(frozen=True)
class Picture:
    """A photograph or a scan, whose detail is still to be chosen.

    Attributes:
        at_detail: Gives the lines that take about a share, 0 to 1, of the time of all its detail.
        minutes: The most time that it may take, or None for all its detail.
    """

    at_detail: Callable[[float], Artwork]
    minutes: float | None


Reader = Callable[[bytes, ArtworkOptions, PaperSize], Artwork | Picture]
"""Reads a file's bytes, or raises ``Refusal``.

A reader whose detail depends on the size on paper asks ``placing.scale_for`` for it.
"""
