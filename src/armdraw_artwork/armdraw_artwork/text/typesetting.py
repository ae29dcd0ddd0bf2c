"""Words set in lines, in a stroke font or in the outlines of a font file."""

import math
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry.outline import FLATNESS
from armdraw_artwork.geometry.plane import Points, as_pairs
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.text import stroke_font
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

ScaleFor = Callable[[Array], float]
"""Gives the factor by which points, (n, 2) in m, will be scaled."""

_ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0}


def read_text(words: str, options: ArtworkOptions, scale_for: ScaleFor | None = None) -> Drawing:
    r"""Set words in lines, m. A line ends at a line break or at the two characters ``\n``.

    With ``scale_for``, curves and hatching are made for the size that they will have on the paper.
    """
    limits.TEXT_CHARACTERS.check(len(words))
    rows = words.replace("\\n", "\n").replace("\t", "    ").splitlines()
    name = options.font.strip().lower()
    notices: tuple[str, ...] = ()
    if name not in stroke_font.names():
        lines = _outlined(rows, [_font_path(options.font)], options, scale_for)
    elif missing := (font := stroke_font.load(name)).lacks("".join(rows)):
        paths = _fallback(name, rows, missing)
        lines = _outlined(rows, paths, options, scale_for)
        files = " and ".join(path.name for path in paths)
        notices = (f"The font {name} lacks {missing[0]!r}, so the words are outlined in {files}.",)
    else:
        lines = []
        for row, (strokes, width) in enumerate(map(font.set_line, rows)):
            lines += [stroke + _origin(row, width, options) for stroke in strokes]
    if not lines and "".join(rows).strip():
        raise Refusal("The words have no letter that can be seen. Type them again.")
    if not lines:
        raise Refusal("There are no words after 'text:'. Try text:Hello.")
    metres = options.text_height / 1000
    return Drawing([metres * as_pairs(line) for line in lines], [""] * len(lines), notices)


def _origin(row: int, width: float, options: ArtworkOptions) -> complex:
    return complex(-_ALIGNMENT[options.align] * width, -row * options.line_spacing)


def _font_path(font: str) -> Path:
    if not os.path.isfile(path := os.path.expanduser(font)):  # noqa: PTH111, PTH113 (never raise)
        raise Refusal(
            f"There is no font or file {font[:200]!r}. Give --font the path of a TrueType or "
            f"OpenType file, or one of: {', '.join(stroke_font.names())}."
        )
    return Path(path)


def _fallback(name: str, rows: list[str], missing: str) -> list[Path]:
    from armdraw_artwork.text.fallback import fonts_with  # It loads Matplotlib.

    paths, lacking = fonts_with("".join(rows))
    if paths and not lacking:
        return paths
    raise Refusal(
        f"The font {name} has no glyph for {stroke_font.listed(lacking or missing)}, nor has any "
        "installed font. Leave those out, or install a font: on Ubuntu, fonts-noto-cjk has "
        "Chinese, Japanese and Korean, and fonts-noto-core most other scripts."
    )


def _outlined(
    rows: list[str], paths: list[Path], options: ArtworkOptions, scale_for: ScaleFor | None
) -> list[Points]:
    """Return the edge of what the letters paint, and any hatching, in capital heights."""
    import shapely

    from armdraw_artwork.geometry import line_patterns, regions
    from armdraw_artwork.text.font_file import FontFile, set_line

    fonts = [FontFile(path) for path in paths]

    def painted(flatness: float) -> regions.Region:
        for font in fonts:
            font.flatness = flatness
        areas = [
            shapely.transform(area, as_pairs(np.array(_origin(row, width, options))).__add__)
            for row, (area, width) in enumerate(set_line(fonts, words) for words in rows)
        ]
        return shapely.union_all(areas)

    if (area := painted(0.01)).is_empty:  # Roughly at first, to find the scale.
        return []
    height = options.text_height  # of a capital on the paper, mm
    if scale_for:
        height *= scale_for(shapely.get_coordinates(area) * height / 1000)
    area = painted(FLATNESS * options.tolerance / height)
    if not options.hatch:
        return regions.boundary(area)
    direction = math.radians(options.hatch_angle - options.rotate)
    return regions.boundary(area) + line_patterns.hatched(area, options.hatch / height, direction)
