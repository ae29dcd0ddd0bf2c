"""Finding an installed font for letters that the stroke fonts lack."""

import unicodedata
from pathlib import Path

import matplotlib as mpl
import uharfbuzz as hb
from matplotlib import font_manager

_SPECIAL = ("bold", "black", "italic", "oblique", "mono", "condensed", "narrow", "math", "thin")


def font_with(words: str) -> Path | None:
    """Return the plainest font that has outlines for all of some words, if there is one."""
    letters = {ord(key) for key in words if unicodedata.category(key)[0] in "LNPS"}
    # Matplotlib's own font has Greek, Cyrillic, Hebrew and Arabic, where no font is installed.
    always = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    paths = [*sorted(map(Path, font_manager.findSystemFonts())), always]
    return next((path for path in sorted(paths, key=_oddness) if _has(path, letters)), None)


def _oddness(path: Path) -> tuple[int, bool, int]:
    name = path.stem.lower()
    return sum(word in name for word in _SPECIAL), "sans" not in name, len(name)


def _has(path: Path, letters: set[int]) -> bool:
    try:
        font = hb.Font(face := hb.Face(hb.Blob.from_file_path(path)))
    except hb.HarfBuzzError:  # It cannot be read.
        return False
    is_outlined = {"glyf", "CFF ", "CFF2"} & set(face.table_tags) and not face.has_color_paint
    return bool(is_outlined) and all(map(font.get_nominal_glyph, letters))
