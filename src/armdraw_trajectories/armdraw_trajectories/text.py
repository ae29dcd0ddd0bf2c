"""Words in Hershey's single-stroke fonts."""

import unicodedata

import numpy as np
from HersheyFonts import HersheyFonts

from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal
from armdraw_trajectories import limits
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions

_CAPITAL_HEIGHT = 21  # font units
_ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0}
# What word processors and phones put in place of the characters that were typed.
_PLAIN = str.maketrans("‘’‚“”„‐‑–—−×\u00a0\u202f", "'''\"\"\"-----x  ") | {
    ord("…"): "...",
    ord("\t"): "    ",
}


def read_text(words: str, options: DrawingOptions) -> Drawing:
    r"""Set words in lines, m. A line ends at a line break or at the two characters ``\n``."""
    limits.TEXT_CHARACTERS.check(len(words))
    font = HersheyFonts()
    name = options.font.strip().lower()
    if name not in font.default_font_names:
        fonts = ", ".join(sorted(font.default_font_names))
        raise Refusal(f"There is no font {options.font!r}. Give --font one of: {fonts}.")
    font.load_default_font(name)
    glyphs = {key: glyph for key, glyph in font.all_glyphs.items() if " " <= key <= "~"}

    lines = unicodedata.normalize("NFC", words).translate(_PLAIN).replace("\\n", "\n").splitlines()
    if missing := [key for key in dict.fromkeys("".join(lines)) if key not in glyphs]:
        named = ", ".join(f"{key!r} (U+{ord(key):04X})" for key in missing[:20])
        raise Refusal(
            f"The font {name} has no glyph for {named}. Use ASCII letters, or set the text in "
            "Inkscape, convert it (Path > Object to Path) and draw the SVG."
        )

    unit = options.text_height / 1000 / _CAPITAL_HEIGHT
    strokes: list[Array] = []
    for row, line in enumerate(lines):
        x = -_ALIGNMENT[options.align] * sum(glyphs[key].char_width for key in line)
        y = row * options.line_spacing * _CAPITAL_HEIGHT
        for glyph in (glyphs[key] for key in line):
            origin = np.array([x - glyph.left_offset, y])
            strokes += [(origin + stroke) * (unit, -unit) for stroke in glyph.strokes if stroke]
            x += glyph.char_width
    if not strokes:
        raise Refusal("There are no words after 'text:'. Try text:Hello.")
    return Drawing(strokes, [""] * len(strokes))
