"""From an artwork to a drawing: placed, with each line once, and in the order of least time."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry import overlaps
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.pace import Pace
from armdraw_common.arrays import Array

_SAME_LINE = 2e-5  # m; lines this close lie on each other, unless --tolerance is finer


def lay_out(
    artwork: Artwork, options: ArtworkOptions, paper_size: PaperSize, pace: Pace
) -> Drawing:
    """Place and order what a reader gave."""
    # All layers are placed together, so that those drawn in separate runs line up.
    placed, notices = placing.place(artwork.strokes, options, paper_size, artwork.page_centre)
    deviation = options.tolerance / 1000 / 50
    placed = placing.without_needless_points(placed, deviation)
    caption = range(len(artwork.strokes), len(placed))
    pens = artwork.pens | dict.fromkeys(caption, list(artwork.pens.values())[-1])
    by_pen: dict[str, dict[int, list[Array]]] = {}  # in the order of the pens' first use
    for index, pen in pens.items():
        by_pen.setdefault(pen, {})[index] = [placed[index]]
    if not options.keep_order:
        notices += _cut_overlaps(by_pen.values(), artwork.retraces, options)
    strokes = {pen: list(chain(*parts.values())) for pen, parts in by_pen.items()}
    for own in strokes.values():
        pace.refuse_too_long(own)
    pen_at = np.array([-paper_size[0], paper_size[1]]) / 2
    for pen, own in strokes.items():
        if len(own) > 1 and not options.keep_order:
            from armdraw_artwork.ordering.order import in_drawing_order  # It loads SciPy.

            ordered = in_drawing_order(own, options, pen_at, pace)
            strokes[pen] = placing.without_needless_points(ordered, deviation)
        pen_at = strokes[pen][-1][-1]
    names = [pen for pen, own in strokes.items() for _ in own]
    told = (*artwork.notices, *notices)
    return Drawing(list(chain(*strokes.values())), names, told, pen_colors=artwork.pen_colors)


def _cut_overlaps(
    by_pen: Iterable[dict[int, list[Array]]], retraces: frozenset[int], options: ArtworkOptions
) -> list[str]:
    """Cut from each stroke's parts what the same pen has drawn before. Returns any notice."""
    reach = min(options.tolerance / 2000, _SAME_LINE)
    for parts in by_pen:
        once = [index for index in parts if index not in retraces]
        strokes = [parts[index][0] for index in once]
        try:
            kept = overlaps.without_overlaps(strokes, reach) if once else []
        except overlaps.TooDense:
            return ["Too many lines lie close together to compare, so some may be drawn twice."]
        parts.update(zip(once, kept, strict=True))
    return []
