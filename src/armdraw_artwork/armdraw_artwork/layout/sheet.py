"""From an artwork to a drawing: placed, with each line once, and in the order of least time."""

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
    placed = placing.without_needless_points(placed, options.tolerance / 1000 / 50)
    caption = range(len(artwork.strokes), len(placed))
    pens = artwork.pens | dict.fromkeys(caption, list(artwork.pens.values())[-1])
    parts = {index: [placed[index]] for index in pens}
    if not options.keep_order:
        once = {index: pen for index, pen in pens.items() if index not in artwork.retraces}
        notices += _cut_overlaps(parts, once, options)
    strokes = [stroke for own in parts.values() for stroke in own]
    names = [pens[index] for index, own in parts.items() for _ in own]
    return _ordered(strokes, names, artwork.notices + notices, options, paper_size, pace)


def _cut_overlaps(
    parts: dict[int, list[Array]], pens: dict[int, str], options: ArtworkOptions
) -> list[str]:
    """Cut from ``parts`` what the same pen has drawn before. Returns any notice."""
    by_pen: dict[str, list[int]] = {}
    for index, pen in pens.items():
        by_pen.setdefault(pen, []).append(index)
    reach = min(options.tolerance / 2000, _SAME_LINE)
    for indices in by_pen.values():
        strokes = [parts[index][0] for index in indices]
        try:
            parts.update(zip(indices, overlaps.without_overlaps(strokes, reach), strict=True))
        except overlaps.TooDense:
            return ["Too many lines lie close together to compare, so some may be drawn twice."]
    return []


def _ordered(
    strokes: list[Array],
    pens: list[str],
    notices: list[str],
    options: ArtworkOptions,
    paper_size: PaperSize,
    pace: Pace,
) -> Drawing:
    """Gather each pen's strokes, with the pens in the order of their first use, and order them."""
    tolerance = options.tolerance / 1000
    by_pen: dict[str, list[Array]] = {}
    for stroke, pen in zip(strokes, pens, strict=True):
        by_pen.setdefault(pen, []).append(stroke)
    pen_at = np.array([-paper_size[0], paper_size[1]]) / 2
    for own in by_pen.values():
        pace.refuse_too_long(own)
    for pen, own in by_pen.items():
        if len(own) > 1 and not options.keep_order:
            from armdraw_artwork.ordering.order import in_drawing_order  # It loads SciPy.

            ordered = in_drawing_order(own, options, pen_at, pace)
            by_pen[pen] = placing.without_needless_points(ordered, tolerance / 50)
        pen_at = by_pen[pen][-1][-1]
    return Drawing(
        strokes=[stroke for own in by_pen.values() for stroke in own],
        pens=[pen for pen, own in by_pen.items() for _ in own],
        notices=tuple(notices),
    )
