"""The kinds of source that can be drawn, and the format that each suffix of a file means."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from armdraw_artwork.shapes import SHAPES
from armdraw_common.errors import Refusal

SourceKind = Literal[
    "shape",
    "place-and-draw",
    "calibration",
    "text",
    "strokes",
    "SVG",
    "DXF",
    "HPGL",
    "G-code",
    "CSV",
    "picture",
]
"""``strokes`` are arrays, or a goal's own points. They have no name for ``source_kind``."""

TEXT_PREFIX = "text:"


@dataclass(frozen=True)
class Format:
    """A kind of file.

    Attributes:
        suffixes: In lower case, with spaces between them.
        reader: Its ``Reader``, as module:function within this package.
    """

    name: SourceKind
    suffixes: str
    reader: str


FORMATS = (
    Format("SVG", ".svg .svgz", "readers.svg.reader:read_svg"),
    Format("DXF", ".dxf", "readers.dxf.reader:read_dxf"),
    Format("HPGL", ".hpgl .plt .hpg .hgl", "readers.hpgl.reader:read_hpgl"),
    Format("G-code", ".gcode .nc .ngc .gc .tap", "readers.gcode.reader:read_gcode"),
    Format("CSV", ".csv .tsv .txt .dat", "readers.csv_points:read_table"),
    Format("picture", ".png .jpg .jpeg .jfif .heic .heif .webp", "pictures.reader:read_picture"),
)
BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}


def format_of(file: str) -> Format:
    """Return the format that a file's name gives it, or raise ``Refusal``."""
    if found := BY_SUFFIX.get(PurePath(file).suffix.lower()):
        return found
    raise Refusal(
        f"{file} is not named as a file that can be drawn ({' '.join(BY_SUFFIX)}). Save a "
        "drawing as SVG and a table as CSV."
    )


def source_kind(what: str) -> SourceKind | None:
    """Name the kind of a source, as on the command line, without opening it. None if unknown."""
    if what == "calibration":
        return "calibration"
    if what in SHAPES:
        return "place-and-draw" if what == "place-and-draw" else "shape"
    if what.lower().startswith(TEXT_PREFIX):
        return "text"
    found = BY_SUFFIX.get(PurePath(what).suffix.lower())
    return found.name if found else None
