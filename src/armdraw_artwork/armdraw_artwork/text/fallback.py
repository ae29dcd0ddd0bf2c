"""Finding installed fonts for letters that the stroke fonts lack."""

import unicodedata
from pathlib import Path

import matplotlib as mpl
import uharfbuzz as hb
from matplotlib import font_manager

_SPECIAL = ("bold", "black", "italic", "oblique", "mono", "condensed", "narrow", "math", "thin")


def fonts_with(words: str) -> tuple[list[Path], str]:
    """Return the fewest and plainest fonts for some words, and the letters that all fonts lack."""
    letters = {key for key in words if unicodedata.category(key)[0] in "LNPS"}
    # Matplotlib's own font has Greek, Cyrillic, Hebrew and Arabic, where no font is installed.
    always = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    paths = [*sorted(map(Path, font_manager.findSystemFonts())), always]
    offered = {path: _outlined_in(path, letters) for path in sorted(paths, key=_oddness)}
    chosen = []
    while any(own & letters for own in offered.values()):
        chosen.append(max(offered, key=lambda path: len(offered[path] & letters)))
        letters -= offered[chosen[-1]]
    return chosen, "".join(key for key in words if key in letters)


def _oddness(path: Path) -> tuple[int, bool, int]:
    name = path.stem.lower()
    return sum(word in name for word in _SPECIAL), "sans" not in name, len(name)


def _outlined_in(path: Path, letters: set[str]) -> set[str]:
    try:
        font = hb.Font(face := hb.Face(hb.Blob.from_file_path(path)))
    except hb.HarfBuzzError:  # It cannot be read.
        return set()
    is_outlined = {"glyf", "CFF ", "CFF2"} & set(face.table_tags) and not face.has_color_paint
    return {key for key in letters if is_outlined and font.get_nominal_glyph(ord(key))}
