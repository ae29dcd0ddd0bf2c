"""What the readers of CAD and plotter files share: exact curves that become an ``Artwork``."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry import line_patterns, regions
from armdraw_artwork.geometry.line_patterns import Dashes
from armdraw_artwork.geometry.outline import FLATNESS, Outline, Subpath, flatten
from armdraw_artwork.geometry.plane import Box, Points, as_pairs
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers.omissions import NOTHING_TO_DRAW, Omissions
from armdraw_artwork.readers.pens import NO_LAYER, Trace, choose_pens, layer_colors
from armdraw_common.errors import Refusal

_SHORTEST_PERIOD = 0.0005  # m on the paper; a pen runs finer dashes together
_LARGEST = 1e12  # of a coordinate, in the file's unit


@dataclass(frozen=True)
class Figure:
    """One or more curves that belong together, in the file's unit, with y up the page.

    Attributes:
        is_filled: They enclose an area, by the even-odd rule, which ``--hatch`` fills.
        dashes: The lengths of dashes and gaps in turn, or none for a solid line.
        window: Only what lies in this box is drawn.
    """

    subpaths: list[Subpath]
    layer: str = NO_LAYER
    color: str = ""
    is_filled: bool = False
    dashes: tuple[float, ...] = ()
    window: Box | None = None


class Sketch:
    """Gathers a file's figures within the limits, and what had to be left out of them."""

    def __init__(self) -> None:
        self.figures: list[Figure] = []
        self.omissions = Omissions()
        self._strokes = self._points = 0

    def add(self, figure: Figure) -> None:
        drawn = [subpath for subpath in figure.subpaths if len(subpath.controls) > 1]
        self._strokes += len(drawn)
        self._points += sum(len(subpath.controls) // 3 for subpath in drawn)
        limits.STROKES.check(self._strokes)
        limits.POINTS.check(self._points)
        if drawn:
            self.figures.append(figure)

    def artwork(
        self, unit: float, notices: list[str], options: ArtworkOptions, paper_size: PaperSize
    ) -> Artwork:
        """Flatten the figures for their size on the paper. ``unit`` is the file's, m.

        The file's origin counts as the bottom left corner of its page.
        """
        notices = self.omissions.notices() + notices
        placed = [(Outline(figure.subpaths), np.diag([unit, unit, 1])) for figure in self.figures]
        controls = np.concatenate([[], *(outline.curves.ravel() for outline, _ in placed)])
        if not np.abs(controls).max(initial=0) < _LARGEST:
            raise Refusal("It has a coordinate that is too large, or is no number. Correct it.")
        centre = paper_size[0] / 2, paper_size[1] / 2
        extent = unit * float(np.abs(controls - controls[:1]).max(initial=0))
        rough = flatten(placed, 1e-4 * extent or 1)
        seen = []
        for figure, lines in zip(self.figures, rough, strict=True):
            seen += _in_window(lines, figure, unit)
        if not seen:
            raise Refusal(" ".join([NOTHING_TO_DRAW, *notices]))
        scale = placing.scale_for(as_pairs(np.concatenate(seen)), options, paper_size, centre)
        fine = flatten(placed, FLATNESS * options.tolerance / 1000 / scale)
        traces: list[Trace] = []
        for figure, lines in zip(self.figures, fine, strict=True):
            drawn = _in_window(_patterned(lines, figure, unit, scale, options), figure, unit)
            traces += (Trace(line, figure.layer, figure.color) for line in drawn)
            limits.STROKES.check(len(traces))
        strokes = [as_pairs(trace.points) for trace in traces]
        pens = choose_pens(traces, options)
        return Artwork(strokes, pens, notices, centre, pen_colors=layer_colors(traces, pens))


def _patterned(
    lines: list[Points], figure: Figure, unit: float, scale: float, options: ArtworkOptions
) -> list[Points]:
    """A figure's lines, m, with its dashes or its hatching."""
    if figure.is_filled and options.hatch:
        direction = math.radians((options.hatch_angle - options.rotate) % 180)
        area = regions.inside(lines, is_even_odd=True)
        return lines + line_patterns.hatched(area, options.hatch / 1000 / scale, direction)
    if sum(figure.dashes) * unit * scale > _SHORTEST_PERIOD:
        dashes = Dashes([unit * length for length in figure.dashes], 0, None, np.eye(3))
        return line_patterns.dashed(lines, dashes, has_caps=True)
    return lines


def _in_window(lines: list[Points], figure: Figure, unit: float) -> list[Points]:
    if figure.window is None:
        return lines
    x, y, width, height = (unit * length for length in figure.window)
    window = regions.Stencil(shapely.box(x, y, x + width, y + height), 1e-6 * unit)
    is_within = lines and window.region.covers(regions.box_around(np.concatenate(lines)))
    return lines if is_within else window.cut(lines)
