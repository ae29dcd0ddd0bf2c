"""Hershey's fonts, whose letters are lines with no width."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.text import accents
from armdraw_artwork.text.accents import Glyph

_CAPITAL_HEIGHT, _BASELINE = 21, 9  # font units, in which y runs down
# What word processors and phones put in place of the characters that were typed.
_PLAIN = str.maketrans("‘’‚ʻʼ“”„«»‐‑–—−×", "'''''\"\"\"\"\"-----x")


def _library() -> Any:
    from HersheyFonts import HersheyFonts  # A drawing with no words starts without it.

    return HersheyFonts()


@cache
def names() -> list[str]:
    return sorted(_library().default_font_names)


class StrokeFont:
    """One of the fonts in ``names``."""

    def __init__(self, name: str) -> None:
        self._name = name
        font = _library()
        font.load_default_font(name)
        self._plain = {
            key: Glyph(
                [
                    np.array(stroke) @ [1, -1j] + complex(-glyph.left_offset, _BASELINE)
                    for stroke in glyph.strokes
                    if stroke
                ],
                glyph.char_width,
            )
            for key, glyph in font.all_glyphs.items()
            if " " <= key <= "~"
        }

    def lacks(self, words: str) -> str:
        """Return the characters of some words that it cannot draw."""
        letters = dict.fromkeys(_letters(words))
        return "".join(each for each in letters if accents.build(each, self._plain) is None)

    def set_line(self, words: str) -> tuple[list[Points], float]:
        """Return the strokes of a line of which it lacks nothing, and the line's width."""
        letters = _letters(words)
        glyphs = {letter: accents.build(letter, self._plain) for letter in dict.fromkeys(letters)}
        strokes, x = [], 0.0
        for glyph in filter(None, map(glyphs.get, letters)):
            strokes += [(x + stroke) / _CAPITAL_HEIGHT for stroke in glyph.strokes]
            x += glyph.width
        return strokes, x / _CAPITAL_HEIGHT


def _letters(words: str) -> list[str]:
    """Return each letter with the marks that follow it."""
    letters: list[str] = []
    for key in unicodedata.normalize("NFKC", words).translate(_PLAIN):
        if letters and unicodedata.combining(key):
            letters[-1] += key
        elif unicodedata.category(key) != "Cf":  # Those are invisible, such as a soft hyphen.
            letters.append(key)
    return letters


load = cache(StrokeFont)
"""Gives the font of a name. Each is read once."""


def listed(characters: str) -> str:
    """Name some characters for a message, as they may not show."""
    return ", ".join(f"{key!r} (U+{ord(key):04X})" for key in list(dict.fromkeys(characters))[:20])
