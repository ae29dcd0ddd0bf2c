"""Accented and other Latin letters, built from a stroke font's ASCII ones.

Lengths are in Hershey's units, with y up from the baseline: a capital is 21 high, and an x is 14.
"""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import Points


@dataclass(frozen=True)
class Glyph:
    """A character's strokes, which start from x = 0, and how far it moves the pen on."""

    strokes: list[Points]
    width: float

    def plus(self, at: complex, *strokes: list[complex] | Points, wider: float = 0) -> "Glyph":
        """Return the glyph with more strokes, whose origin is ``at``."""
        return Glyph(self.strokes + [at + np.array(each) for each in strokes], self.width + wider)

    def span(self, low: float = -np.inf, high: float = np.inf) -> tuple[float, float]:
        """Return the least and the greatest x of its ink between two heights, or else of all."""
        points = np.concatenate([np.linspace(s[:-1], s[1:], 22).ravel() for s in self.strokes])
        between = points[(points.imag >= low) & (points.imag <= high)]
        x = (between if len(between) else points).real
        return float(x.min()), float(x.max())

    @property
    def top(self) -> float:
        return float(np.concatenate(self.strokes).imag.max())

    @property
    def bottom(self) -> float:
        return float(np.concatenate(self.strokes).imag.min())


def _arc(radius: float, start: float, end: float) -> Points:
    angles = np.radians(np.linspace(start, end, 2 + int(abs(end - start) / 15)))
    return (radius * np.exp(1j * angles)).round(12).astype(np.complex128)  # A ring closes exactly.


_DOT = np.array([0, 0.7 + 0.7j, 1.4j, -0.7 + 0.7j, 0])
_COMMA = np.array([0.7 + 4j, 0.7 + 2j, -0.7])
_ABOVE: dict[str, list[list[complex] | Points]] = {
    "\u0300": [[-2 + 4j, 1.5]],  # grave
    "\u0301": [[-1.5, 2 + 4j]],  # acute
    "\u0302": [[-3.5, 3.5j, 3.5]],  # circumflex
    "\u0303": [np.linspace(-4.5, 4.5, 17) + 1.2j * (1 + np.sin(np.linspace(-0.6, 6.9, 17)))],
    "\u0304": [[-4 + 1j, 4 + 1j]],  # macron
    "\u0306": [3.5j + _arc(3.5, 185, 355)],  # breve
    "\u0307": [_DOT + 1j],
    "\u0308": [_DOT - 3 + 1j, _DOT + 3 + 1j],
    "\u0309": [np.append(3j + _arc(1.6, 160, -90), 0)],  # hook
    "\u030a": [2j + _arc(2, 270, -90)],  # ring
    "\u030b": [[-3, -0.5 + 4j], [1.5, 4 + 4j]],  # double acute
    "\u030c": [[-3.5 + 3.5j, 0, 3.5 + 3.5j]],  # caron
    "\u030f": [[3, 0.5 + 4j], [-1.5, -4 + 4j]],  # double grave
    "\u0311": [_arc(3.5, 175, 5)],  # inverted breve
    "\u0312": [4j - _COMMA],  # turned comma
}
_BELOW: dict[str, list[list[complex] | Points]] = {
    "\u0323": [_DOT - 4.5j],
    "\u0324": [_DOT - 3 - 4.5j, _DOT + 3 - 4.5j],
    "\u0326": [_COMMA - 6.5j],
    "\u0327": [np.append(0, -0.3 - 4j + _arc(2, 100, -140))],  # cedilla
    "\u0331": [[-4 - 3j, 4 - 3j]],  # line
}
_OGONEK, _HORN = "\u0328", "\u031b"
_GAP = 2.5  # between a letter and its accent
# Unicode names these marks as carons and cedillas, but their languages write them as commas.
_AS_WRITTEN = {"ģ": "g\u0312"} | {
    letter: unicodedata.normalize("NFD", letter)[0] + "\u0326" for letter in "ĢĶķĻļŅņŖŗ"
}


def build(letter: str, plain: Mapping[str, Glyph]) -> Glyph | None:
    """Return the glyph of a letter with any marks, or None if it cannot be made from ``plain``."""
    base, *marks = list(_AS_WRITTEN.get(letter) or unicodedata.normalize("NFD", letter))
    if letter in _BUILT:
        base, marks = letter, []
    if any(mark in _ABOVE for mark in marks):
        base = {"i": "ı", "j": "ȷ"}.get(base, base)
    glyph = _BUILT[base](plain) if base in _BUILT else plain.get(base)
    for mark in marks:
        glyph = _marked(glyph, mark) if glyph and glyph.strokes else None
    return glyph


def _marked(glyph: Glyph, mark: str) -> Glyph | None:
    left, right = glyph.span(low=glyph.top - 3)
    if mark in _ABOVE:
        return glyph.plus((left + right) / 2 + 1j * (glyph.top + _GAP), *_ABOVE[mark])
    if mark == _HORN:
        corner = glyph.span(low=glyph.top - 4)[1] + 1j * (glyph.top - 3)
        return glyph.plus(corner, 3j + _arc(3, -90, 30), wider=2)
    left, right = glyph.span(high=glyph.bottom + 2)
    if mark in _BELOW:
        return glyph.plus((left + right) / 2 + 1j * glyph.bottom, *_BELOW[mark])
    if mark == _OGONEK:
        foot = glyph.span(high=glyph.bottom + 0.5)[1] + 1j * glyph.bottom
        return glyph.plus(foot, np.append(0, -0.5 - 4j + _arc(2, 140, 320)))
    return None


def _dotless(glyph: Glyph) -> Glyph:
    return Glyph([s for s in glyph.strokes if s.imag.min() < 15] or glyph.strokes, glyph.width)


def _barred(glyph: Glyph, height: float, rise: float = 0, stem: int = 0) -> Glyph:
    """Cross the leftmost stem, or with ``stem`` 1 the rightmost, at a height."""
    x = glyph.span(height - 0.5, height + 0.5)[stem]
    return glyph.plus(x + 1j * height, [-3 - 1j * rise, 3.5 + 1j * rise])


def _crossed(glyph: Glyph, height: float) -> Glyph:
    left, right = glyph.span()
    return glyph.plus(1j * height, [left - 2, right + 2])


def _slashed(glyph: Glyph) -> Glyph:
    left, right = glyph.span()
    return glyph.plus(0, [left + 1j * (glyph.bottom - 1.5), right + 1j * (glyph.top + 1.5)])


def _with_apostrophe(glyph: Glyph, wider: float) -> Glyph:
    return glyph.plus(glyph.span(low=17)[1] + 3 + 17.5j, _COMMA, wider=wider)


def _ligature(first: Glyph, second: Glyph) -> Glyph:
    shift = first.span()[1] - second.span()[0]
    return first.plus(shift, *second.strokes, wider=shift + second.width - first.width)


def _turned(glyph: Glyph, height: float) -> Glyph:
    return Glyph([glyph.width + 1j * height - stroke for stroke in glyph.strokes], glyph.width)


def _enlarged(glyph: Glyph, scale: float) -> Glyph:
    return Glyph([scale * stroke for stroke in glyph.strokes], scale * glyph.width)


def _own(width: float, *strokes: list[complex] | Points) -> Callable[[Mapping[str, Glyph]], Glyph]:
    return lambda _: Glyph([], width).plus(0, *strokes)


_SHARP_S = np.concatenate([[4], 8.5 + 16.5j + _arc(4.5, 180, -90), 9.5 + 6j + _arc(6, 90, -115)])
_HOOK = np.append(1j, -3 - 3j + _arc(3, 0, -110))
_BUILT: dict[str, Callable[[Mapping[str, Glyph]], Glyph]] = {
    "ı": lambda font: _dotless(font["i"]),
    "ȷ": lambda font: _dotless(font["j"]),
    "ł": lambda font: _barred(font["l"], 11, 2),
    "Ł": lambda font: _barred(font["L"], 10, 2.5),
    "đ": lambda font: _barred(font["d"], 17.5, stem=1),
    "Đ": lambda font: _barred(font["D"], 10.5),
    "Ð": lambda font: _barred(font["D"], 10.5),
    "ħ": lambda font: _barred(font["h"], 17.5),
    "Ħ": lambda font: _crossed(font["H"], 16.5),
    "ŧ": lambda font: _barred(font["t"], 8),
    "Ŧ": lambda font: _barred(font["T"], 10.5),
    "ø": lambda font: _slashed(font["o"]),
    "Ø": lambda font: _slashed(font["O"]),
    "ď": lambda font: _with_apostrophe(font["d"], 3),
    "ľ": lambda font: _with_apostrophe(font["l"], 3),
    "ť": lambda font: _with_apostrophe(font["t"], 1),
    "Ľ": lambda font: _with_apostrophe(font["L"], 0),
    "ŀ": lambda font: font["l"].plus(font["l"].width + 10j, _DOT, wider=3),
    "Ŀ": lambda font: font["L"].plus(0.7 * font["L"].width + 10j, _DOT),
    "ŋ": lambda font: font["n"].plus(font["n"].span(4, 8)[1], _HOOK),
    "Ŋ": lambda font: font["N"].plus(font["N"].span(0, 3)[1], _HOOK),
    "æ": lambda font: _ligature(font["a"], font["e"]),
    "œ": lambda font: _ligature(font["o"], font["e"]),
    "Œ": lambda font: _ligature(font["O"], font["E"]),
    "ə": lambda font: _turned(font["e"], 14),
    "¡": lambda font: _turned(font["!"], 14),
    "¿": lambda font: _turned(font["?"], 14),
    "Æ": _own(
        26, [1, 13 + 21j, 24 + 21j], [13 + 21j, 13, 24], [5 + 7j, 13 + 7j], [13 + 11j, 21 + 11j]
    ),
    "Ə": lambda font: _enlarged(_turned(font["e"], 14), 1.5),
    "ß": _own(19, _SHARP_S),
    "ẞ": _own(19, _SHARP_S),
    "þ": _own(19, [4 + 21j, 4 - 7j], 9.3 + 7j + _arc(7, 139, -139)),
    "Þ": _own(
        20, [4 + 21j, 4], np.concatenate([[4 + 16j], 11 + 10.5j + _arc(5.5, 90, -90), [4 + 5j]])
    ),
    "ð": _own(
        19,
        np.append(9.5 + 6.5j + _arc(6.5, 0, 360), 1 + 6.5j + _arc(15, 0, 72)),
        [7 + 15.5j, 14 + 20j],
    ),
    "°": _own(12, 6 + 18j + _arc(3, 0, 360)),
    "·": _own(8, 4 + 10j + _DOT),
}
