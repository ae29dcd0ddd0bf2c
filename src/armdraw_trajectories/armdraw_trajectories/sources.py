"""From what the user names to a drawing that is placed on the paper and ordered.

Each reader is imported when it is needed, so that a built-in shape starts quickly.
"""

import difflib
import os
import pkgutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from armdraw_common import progress
from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell, load_cell
from armdraw_trajectories import layout, limits
from armdraw_trajectories.artwork import Artwork, PaperSize, Picture, Reader
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.geometry import overlaps
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.shapes import SHAPES
from armdraw_trajectories.timing.estimates import refuse_too_long


@dataclass(frozen=True)
class Format:
    """A kind of file.

    Attributes:
        suffixes: In lower case, with spaces between them.
        reader: Its ``Reader``, as module:function within this package.
        options: The options that act on it, among those that do not act on every format.
    """

    name: str
    suffixes: str
    reader: str
    options: str = ""


FORMATS = (
    Format(
        "SVG",
        ".svg .svgz",
        "readers.svg.reader:read_svg",
        "hatch layers colors units dpi see_through",
    ),
    Format("DXF", ".dxf", "readers.dxf.reader:read_dxf", "hatch layers colors units dpi"),
    Format("HPGL", ".hpgl .plt .hpg .hgl", "readers.hpgl.reader:read_hpgl", "hatch layers"),
    Format(
        "G-code", ".gcode .nc .ngc .gc .tap", "readers.gcode.reader:read_gcode", "layers units dpi"
    ),
    Format("CSV", ".csv .tsv .txt .dat", "readers.csv_points:read_table", "units dpi"),
    Format("PNG", ".png", "pictures.reader:read_picture", "style minutes pen_width dpi"),
    Format("JPEG", ".jpg .jpeg", "pictures.reader:read_picture", "style minutes pen_width dpi"),
)
_TEXT_OPTIONS = "hatch"  # as in Format.options
_SAME_LINE = 2e-5  # m; lines this close lie on each other, unless --tolerance is finer
_BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}
_KINDS = ", ".join(kind.name for kind in FORMATS)


def load_drawing(
    what: str, options: DrawingOptions, paper_size: PaperSize, cell: Cell | None = None
) -> Drawing:
    """Read a shape, ``text:WORDS``, or a file of one of the ``FORMATS``, then place and order it.

    Args:
        what: As on the command line.
        options: How to read, place and order it.
        paper_size: The sheet's width and height, m.
        cell: Whose plan must keep to a picture's ``--minutes``. Default: the simulator's.
    """
    artwork: Artwork | Picture
    if what in SHAPES:
        drawing = SHAPES[what](options)
        if drawing.rotations is not None:
            return drawing
        artwork, heeded = replace(Artwork.of(drawing), retraces=frozenset({0})), ""
    elif what.lower().startswith("text:"):
        from armdraw_trajectories.text import read_text

        words = read_text(what[len("text:") :], options, paper_size)
        artwork, heeded = Artwork.of(words), _TEXT_OPTIONS
    else:
        path = _find_file(what)
        kind = _BY_SUFFIX[path.suffix.lower()]
        read: Reader = pkgutil.resolve_name(f"{__package__}.{kind.reader}")
        try:
            with progress.stage("Reading the file"):
                artwork, heeded = read(_read_bytes(path), options, paper_size), kind.options
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from None
    if isinstance(artwork, Picture):
        from armdraw_trajectories.pictures.budget import fit_to_minutes

        drawing = fit_to_minutes(
            artwork, lambda lines: lay_out(lines, options, paper_size), options, cell or load_cell()
        )
    else:
        drawing = lay_out(artwork, options, paper_size)
    heeded += f" {_TEXT_OPTIONS}" if options.caption else ""
    return replace(drawing, notices=(*drawing.notices, *_ignored(options, heeded)))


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
    return lay_out(Artwork(strokes, dict(enumerate(pens)), [], (0, 0)), options, paper_size)


def lay_out(artwork: Artwork, options: DrawingOptions, paper_size: PaperSize) -> Drawing:
    """Place and order what a reader gave."""
    # All layers are placed together, so that those drawn in separate runs line up.
    placed, notices = layout.place(artwork.strokes, options, paper_size, artwork.page_centre)
    placed = layout.without_needless_points(placed, options.tolerance / 1000 / 50)
    caption = range(len(artwork.strokes), len(placed))
    pens = artwork.pens | dict.fromkeys(caption, list(artwork.pens.values())[-1])
    parts = {index: [placed[index]] for index in pens}
    if not options.keep_order:
        once = {index: pen for index, pen in pens.items() if index not in artwork.retraces}
        notices += _cut_overlaps(parts, once, options)
    strokes = [stroke for own in parts.values() for stroke in own]
    names = [pens[index] for index, own in parts.items() for _ in own]
    return _ordered(strokes, names, artwork.notices + notices, options, paper_size)


def _cut_overlaps(
    parts: dict[int, list[Array]], pens: dict[int, str], options: DrawingOptions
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


def _ignored(options: DrawingOptions, heeded: str) -> list[str]:
    """A notice for each option that is given, but is for other formats."""
    notices = []
    for name, field in DrawingOptions.model_fields.items():
        kinds = ", ".join(kind.name for kind in FORMATS if name in kind.options.split())
        if kinds and name not in heeded.split() and getattr(options, name) != field.default:
            notices.append(f"--{name.replace('_', '-')} is ignored: it is for {kinds} files.")
    return notices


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
    for stroke, pen in zip(strokes, pens, strict=True):
        by_pen.setdefault(pen, []).append(stroke)
    pen_at = np.array([-paper_size[0], paper_size[1]]) / 2
    for own in by_pen.values():
        refuse_too_long(own, options)
    for pen, own in by_pen.items():
        if len(own) > 1 and not options.keep_order:
            from armdraw_trajectories.ordering import in_drawing_order

            ordered = in_drawing_order(own, options, pen_at)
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
            raise Refusal(f"{what} is a directory. Name a file in it.")
        if not path.is_file():
            raise Refusal(_not_found(what, path))
    except OSError as error:
        raise Refusal(f"Cannot open {what[:200]}: {error.strerror}. Check the path.") from None
    if path.suffix.lower() not in _BY_SUFFIX:
        raise Refusal(
            f"{what} is not named as a file that can be drawn ({' '.join(_BY_SUFFIX)}). Save a "
            "drawing as SVG and a table as CSV."
        )
    return path


def _not_found(what: str, path: Path) -> str:
    known = {name: name for name in SHAPES}
    if path.parent.is_dir():
        known |= {
            file.name.lower(): str(file)
            for file in path.parent.iterdir()
            if file.suffix.lower() in _BY_SUFFIX and file.is_file()
        }
    near = difflib.get_close_matches(path.name.lower(), known, n=1)
    hint = f" Did you mean {known[near[0]]}?" if near else ""
    return (
        f"There is no shape or file named {what!r}.{hint} "
        f"Give {', '.join(SHAPES)}, text:WORDS, or the path of a file ({_KINDS})."
    )


def _read_bytes(path: Path) -> bytes:
    try:
        limits.FILE_BYTES.check(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}. Check its permissions.") from None
