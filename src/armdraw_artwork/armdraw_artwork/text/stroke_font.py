"""Hershey's fonts, whose letters are lines with no width."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.text import accents
from armdraw_artwork.text.accents import Glyph
from armdraw_common.errors import Refusal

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

    def set_line(self, words: str) -> tuple[list[Points], float]:
        """Return a line's strokes, and its width."""
        letters: list[str] = []  # each with the marks that follow it
        for key in unicodedata.normalize("NFKC", words).translate(_PLAIN):
            if letters and unicodedata.combining(key):
                letters[-1] += key
            elif unicodedata.category(key) != "Cf":  # Those are invisible, such as a soft hyphen.
                letters.append(key)
        glyphs = {letter: accents.build(letter, self._plain) for letter in dict.fromkeys(letters)}
        strokes, x = [], 0.0
        for letter in letters:
            if (glyph := glyphs[letter]) is None:
                missing = "".join(letter for letter, glyph in glyphs.items() if glyph is None)
                raise no_glyph(self._name, missing)
            strokes += [(x + stroke) / _CAPITAL_HEIGHT for stroke in glyph.strokes]
            x += glyph.width
        return strokes, x / _CAPITAL_HEIGHT


load = cache(StrokeFont)
"""Gives the font of a name. Each is read once."""


def no_glyph(font: str, missing: str) -> Refusal:
    """Return the refusal for characters that a font lacks."""
    named = ", ".join(f"{key!r} (U+{ord(key):04X})" for key in list(dict.fromkeys(missing))[:20])
    return Refusal(
        f"The font {font} has no glyph for {named}. Give --font a TrueType or OpenType file "
        "that has them."
    )
