"""From what the user names to a drawing that is placed on the paper and ordered.

Each reader is imported when it is needed, so that a built-in shape starts quickly.
"""

import difflib
import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal
from armdraw_trajectories import layout, limits
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.layout import PaperSize
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.shapes import SHAPES

_SVG_SUFFIXES = (".svg", ".svgz")
_CSV_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
_SVG_OPTIONS = ("hatch", "layers", "colors")


def load_drawing(what: str, options: DrawingOptions, paper_size: PaperSize) -> Drawing:
    """Read a shape, ``text:WORDS``, or an SVG or CSV file, then place and order it.

    Args:
        what: As on the command line.
        options: How to read, place and order it.
        paper_size: The sheet's width and height, m.
    """
    if what in SHAPES:
        drawing = SHAPES[what](options)
        if drawing.rotations is not None:
            return drawing
    elif what.lower().startswith("text:"):
        from armdraw_trajectories.text import read_text

        drawing = read_text(what[len("text:") :], options)
    else:
        path = _find_file(what)
        try:
            data = _read_bytes(path)
            if path.suffix.lower() in _SVG_SUFFIXES:
                return _load_svg(data, options, paper_size)
            from armdraw_trajectories.csv_points import read_csv

            drawing = read_csv(data)
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from None

    arranged = arrange(drawing.strokes, drawing.pens, options, paper_size)
    ignored = [
        f"--{name} is ignored: it applies to SVG files only."
        for name in _SVG_OPTIONS
        if getattr(options, name)
    ]
    return replace(arranged, notices=(*drawing.notices, *ignored, *arranged.notices))


def arrange(
    strokes: list[Array], pens: list[str], options: DrawingOptions, paper_size: PaperSize
) -> Drawing:
    """Place and order strokes, each (n, 2) in m, with the name of each one's pen."""
    if not strokes:
        raise Refusal("There is nothing to draw. Give at least one stroke.")
    if len(pens) != len(strokes):
        raise Refusal(f"There are {len(strokes)} strokes and {len(pens)} pens. Give one pen each.")
    limits.STROKES.check(len(strokes))
    limits.POINTS.check(sum(map(len, strokes)))
    strokes = [np.asarray(stroke, dtype=float) for stroke in strokes]
    for number, stroke in enumerate(strokes, start=1):
        if stroke.shape[1:] != (2,) or not stroke.size or not np.abs(stroke).max() < 1e15:
            raise Refusal(f"Stroke {number} needs one or more points, each a finite x and y in m.")
    placed, notices = layout.place(strokes, options, paper_size)
    return _ordered(placed, pens, notices, options, paper_size)


def _load_svg(data: bytes, options: DrawingOptions, paper_size: PaperSize) -> Drawing:
    from armdraw_trajectories.svg.reader import read_svg

    picture = read_svg(data, options, paper_size)
    # All layers are placed together, so that those drawn in separate runs line up.
    placed, notices = layout.place(picture.strokes, options, paper_size)
    strokes, pens = [placed[index] for index in picture.pens], list(picture.pens.values())
    return _ordered(strokes, pens, picture.notices + notices, options, paper_size)


def _ordered(
    strokes: list[Array],
    pens: list[str],
    notices: list[str],
    options: DrawingOptions,
    paper_size: PaperSize,
) -> Drawing:
    """Gather each pen's strokes, with the pens in the order of their first use, and order them."""
    tolerance = options.tolerance / 1000
    by_pen: dict[str, list[Array]] = {}
    strokes = layout.without_needless_points(strokes, tolerance / 50)
    for stroke, pen in zip(strokes, pens, strict=True):
        by_pen.setdefault(pen, []).append(stroke)
    pen_at = np.array([-paper_size[0], paper_size[1]]) / 2
    for pen, own in by_pen.items():
        if len(own) > 1 and not options.keep_order:
            from armdraw_trajectories.ordering import order_strokes

            ordered = order_strokes(own, tolerance, pen_at)
            by_pen[pen] = layout.without_needless_points(ordered, tolerance / 50)
        pen_at = by_pen[pen][-1][-1]
    return Drawing(
        strokes=[stroke for own in by_pen.values() for stroke in own],
        pens=[pen for pen, own in by_pen.items() for _ in own],
        notices=tuple(notices),
    )


def _find_file(what: str) -> Path:
    path = Path(os.path.expanduser(what.replace("\0", "")))  # noqa: PTH111 (never raises)
    try:
        if what and path.is_dir():
            raise Refusal(f"{what} is a directory. Name an SVG or CSV file in it.")
        if not path.is_file():
            raise Refusal(_not_found(what, path))
    except OSError as error:
        raise Refusal(f"Cannot open {what[:200]}: {error.strerror}. Check the path.") from None
    if path.suffix.lower() not in _SVG_SUFFIXES + _CSV_SUFFIXES:
        raise Refusal(
            f"{what} is not named as an SVG or CSV file (.svg, .svgz, .csv). Save a drawing as SVG "
            "and a table as CSV. Trace a photo first (in Inkscape: Path > Trace Bitmap)."
        )
    return path


def _not_found(what: str, path: Path) -> str:
    known = {name: name for name in SHAPES}
    if path.parent.is_dir():
        known |= {
            file.name.lower(): str(file)
            for file in path.parent.iterdir()
            if file.suffix.lower() in _SVG_SUFFIXES + _CSV_SUFFIXES and file.is_file()
        }
    near = difflib.get_close_matches(path.name.lower(), known, n=1)
    hint = f" Did you mean {known[near[0]]}?" if near else ""
    return (
        f"There is no shape or file named {what!r}.{hint} "
        f"Give {', '.join(SHAPES)}, text:WORDS, or the path of an SVG or CSV file."
    )


def _read_bytes(path: Path) -> bytes:
    try:
        limits.FILE_BYTES.check(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}. Check its permissions.") from None
