"""TrueType and OpenType fonts. HarfBuzz shapes the text: kerning, ligatures, marks, joining."""

import unicodedata
from pathlib import Path

import numpy as np
import shapely
import uharfbuzz as hb

from armdraw_artwork import limits
from armdraw_artwork.geometry import regions
from armdraw_artwork.geometry.outline import Outline, Subpath, flatten
from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.text.stroke_font import listed
from armdraw_common.errors import Refusal

_USUAL_CAPITAL = 0.7  # of the em, for a font with no H


class FontFile:
    """The font in a file, or the first of a collection.

    Attributes:
        flatness: How far a polyline may be from its curve, in capital heights.
    """

    def __init__(self, path: Path) -> None:
        self._name, self.flatness = path.name, 1e-3
        try:
            limits.FONT_BYTES.check(path.stat().st_size)
            face = hb.Face(path.read_bytes())
        except OSError as error:
            raise Refusal(f"The font {path} cannot be read: {error.strerror}.") from None
        if not face.glyph_count:
            raise Refusal(
                f"{path.name} is not a TrueType or OpenType font. Give --font a .ttf, .otf or "
                ".ttc file; a web font (.woff) must be converted first."
            )
        self._font = hb.Font(face)
        capital = self._font.get_nominal_glyph(ord("H"))
        extents = self._font.get_glyph_extents(capital) if capital else None
        self._capital = (extents and extents.y_bearing) or _USUAL_CAPITAL * face.upem
        self._areas: dict[tuple[int, float], regions.Region] = {}

    def has(self, key: str) -> bool:
        """Tell whether it has a glyph for a character."""
        return bool(self._font.get_nominal_glyph(ord(key)))

    def set_run(self, run: str, direction: str, left: float) -> tuple[list[regions.Region], float]:
        """Return what each glyph paints, from ``left`` on, and where the run ends."""
        areas, pen, missing = [], complex(left * self._capital), ""
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(key) for key in run])
        buffer.direction = direction
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            area, key = self._area(info.codepoint), run[info.cluster]
            # A glyph that is a picture, as an emoji often is, has no outline.
            is_visible = place.x_advance and unicodedata.category(key)[0] in "LS"
            if not info.codepoint or (is_visible and area.is_empty):
                missing += key
            at = (pen + complex(place.x_offset, place.y_offset)) / self._capital
            areas.append(shapely.transform(area, np.array([at.real, at.imag]).__add__))
            pen += complex(place.x_advance, place.y_advance)
        if missing:
            raise Refusal(
                f"The font {self._name} has no glyph for {listed(missing)}. Give --font a "
                "TrueType or OpenType file that has them."
            )
        return areas, pen.real / self._capital

    def _area(self, glyph: int) -> regions.Region:
        if (glyph, self.flatness) not in self._areas:
            pen = _Pen()
            self._font.draw_glyph_with_pen(glyph, pen)
            outline, rings = Outline(pen.subpaths), list[Points]()
            if outline.subpaths:
                (rings,) = flatten([(outline, np.eye(3) / self._capital)], self.flatness)
            self._areas[glyph, self.flatness] = regions.inside(rings, is_even_odd=False)
        return self._areas[glyph, self.flatness]


def set_line(fonts: list[FontFile], words: str) -> tuple[regions.Region, float]:
    """Return the area that a line's letters paint, and the line's width, in capital heights."""
    areas, width = list[regions.Region](), 0.0
    for run, direction in _runs(words):
        for font, part in _by_font(fonts, run)[:: -1 if direction == "rtl" else 1]:
            painted, width = font.set_run(part, direction, width)
            areas += painted
    limits.POINTS.check(shapely.get_num_coordinates(areas).sum() if areas else 0)
    return shapely.union_all(areas), width


def _by_font(fonts: list[FontFile], run: str) -> list[tuple[FontFile, str]]:
    """Cut a run wherever the font so far lacks a character that another has."""
    parts = [(fonts[0], "")]
    for key in run:
        current, part = parts[-1]
        font = next((each for each in (current, *fonts) if each.has(key)), current)
        parts[-1:] = [(font, part + key)] if font is current else [parts[-1], (font, key)]
    return [part for part in parts if part[1]]


def _runs(words: str) -> list[tuple[str, str]]:
    """Cut a line where its direction changes. Returns the runs and directions, from the left.

    The first letter sets the line's direction. Digits run to the right, and spaces and punctuation
    go with the line unless the letters on both sides of them agree.
    """
    by_class = {"L": "ltr", "EN": "ltr", "AN": "ltr", "R": "rtl", "AL": "rtl"}
    classes = [unicodedata.bidirectional(key) for key in words]
    main = next((by_class[each] for each in classes if each in ("L", "R", "AL")), "ltr")
    runs, pending = [("", main)], ""
    for key, kind in zip(words, classes, strict=True):
        direction = runs[-1][1] if kind == "NSM" and not pending else by_class.get(kind)
        if direction is None:
            pending += key
            continue
        if direction == runs[-1][1]:
            runs[-1] = (runs[-1][0] + pending + key, direction)
        elif direction == main:
            runs.append((pending + key, direction))
        else:
            runs[-1:] = (runs[-1][0] + pending, main), (key, direction)
        pending = ""
    runs.append((pending, main))
    return [run for run in runs if run[0]][:: -1 if main == "rtl" else 1]


class _Pen:
    """Takes down a glyph's outline. HarfBuzz calls these methods, by fontTools' names."""

    def __init__(self) -> None:
        self.subpaths: list[Subpath] = []

    def moveTo(self, point: tuple[float, float]) -> None:
        self.subpaths.append(Subpath([complex(*point)]))

    def lineTo(self, point: tuple[float, float]) -> None:
        self.subpaths[-1].line_to(complex(*point))

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self.subpaths[-1].quadratic_to(*(complex(*point) for point in points))

    def curveTo(self, *points: tuple[float, float]) -> None:
        self.subpaths[-1].cubic_to(*(complex(*point) for point in points))

    def closePath(self) -> None:
        self.subpaths[-1].close()
