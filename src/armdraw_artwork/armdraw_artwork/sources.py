"""From what the user names to a drawing that is placed on the paper and ordered.

Each reader is imported when it is needed, so that a built-in shape starts quickly.
"""

import difflib
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize, Picture
from armdraw_artwork.calibration_pattern import calibration_pattern
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.formats import BY_SUFFIX, FORMATS, TEXT_PREFIX, format_of, source_kind
from armdraw_artwork.layout import placing
from armdraw_artwork.layout.sheet import lay_out
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.pace import Pace
from armdraw_artwork.pictures.budget import fit_to_minutes
from armdraw_artwork.shapes import SHAPES
from armdraw_artwork.source_file import SourceFile
from armdraw_artwork.text.typesetting import read_text
from armdraw_common import text_file
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal


def drawing_of(
    what: str | SourceFile, options: ArtworkOptions, paper_size: PaperSize, pace: Pace
) -> Drawing:
    """Read a shape, ``text:WORDS``, or a file, then place and order it."""
    on_sheet = partial(lay_out, options=options, paper_size=paper_size, pace=pace)
    if isinstance(what, SourceFile):
        lines = what.read(options, paper_size)
        if isinstance(lines, Picture):
            return fit_to_minutes(lines, on_sheet, options, pace)
        return on_sheet(lines)
    kind = source_kind(what)
    if kind == "place-and-draw":
        return SHAPES[what](options)
    if kind == "calibration":
        return calibration_pattern(paper_size)
    if kind == "shape":
        return on_sheet(replace(Artwork.of(SHAPES[what](options)), retraces=frozenset({0})))
    if kind == "text":
        scale_for = partial(placing.scale_for, options=options, paper_size=paper_size)
        return on_sheet(Artwork.of(read_text(what[len(TEXT_PREFIX) :], options, scale_for)))
    return drawing_of(_open_file(what), options, paper_size, pace)


def artwork_of(strokes: list[Array], pens: list[str]) -> Artwork:
    """Check a program's own strokes, each (n, 2) in m, with the name of each one's pen."""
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
    return Artwork(strokes, dict(enumerate(pens)), [], (0, 0))


def _open_file(what: str) -> SourceFile:
    path = Path(os.path.expanduser(what.replace("\0", "")))  # noqa: PTH111 (never raises)
    try:
        if what and path.is_dir():
            raise Refusal(f"{what} is a directory. Name a file in it.")
        if not path.is_file():
            raise Refusal(_not_found(what, path))
    except OSError as error:
        raise Refusal(f"Cannot open {what[:200]}: {error.strerror}. Check the path.") from None
    format_of(what)  # A film is refused for what it is, and not for its size.
    try:
        return SourceFile(path.name, text_file.read_bytes(path, limits.FILE_BYTES.most))
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def _not_found(what: str, path: Path) -> str:
    known = {name: name for name in (*SHAPES, "calibration")}
    if path.parent.is_dir():
        known |= {
            file.name.lower(): str(file)
            for file in path.parent.iterdir()
            if file.suffix.lower() in BY_SUFFIX and file.is_file()
        }
    near = difflib.get_close_matches(path.name.lower(), known, n=1)
    kinds = ", ".join(kind.name for kind in FORMATS)
    hint = f" Did you mean {known[near[0]]}?" if near else ""
    return (
        f"There is no shape or file named {what!r}.{hint} "
        f"Give {', '.join(SHAPES)}, text:WORDS, or the path of a file ({kinds})."
    )
