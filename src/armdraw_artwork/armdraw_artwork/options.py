"""The options that say how a drawing is read, placed and ordered."""

from functools import partial
from typing import Literal

from pydantic import field_validator

from armdraw_common.options import Need, Options, option

Side = Literal[
    "top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right"
]

USUAL_PENS = "red,orange,yellow,green,blue"
"""A picture in colour gets black and three of these, unless ``--colors`` names its pens."""


def side_of(place: str) -> tuple[int, int]:
    """The way to a side or a corner from the centre: -1, 0 or 1 in x and in y."""
    return ("right" in place) - ("left" in place), ("top" in place) - ("bottom" in place)


def _for(what: str, *kinds: str) -> Need:
    return Need(what, lambda _, source: source in kinds)


def _has_words(options: "ArtworkOptions", source: str) -> bool:
    return source == "text" or bool(CAPTIONED.holds(options, source))


def _has_areas(options: "ArtworkOptions", source: str) -> bool:
    font_is_a_file = bool(set(options.font) & set("./"))
    return source in ("SVG", "DXF", "HPGL") or (font_is_a_file and _has_words(options, source))


def _has_pens(options: "ArtworkOptions", source: str) -> bool:
    by = {"layer": LAYERED, "color": COLOURED}.get(options.pens)
    return bool(by.holds(options, source)) if by else options.pens == "one"


PLACED = Need(
    "any drawing but place-and-draw and calibration",
    lambda _, source: source not in ("place-and-draw", "calibration"),
)
CAPTIONED = Need("a --caption", lambda o, source: o.caption and PLACED.holds(o, source))
WORDS = Need("text or a --caption", _has_words)
AREAS = Need("SVG, DXF and HPGL files, and text in a font file", _has_areas)
HATCHED = Need("--hatch", lambda o, source: o.hatch and _has_areas(o, source))
PENS = Need("a file with layers or colours to choose pens by", _has_pens)
LAYERED = _for("SVG, DXF, HPGL and G-code files", "SVG", "DXF", "HPGL", "G-code")
COLOURED = _for("SVG and DXF files, and pictures", "SVG", "DXF", "picture")
MEASURED = ("SVG", "DXF", "G-code", "CSV", "strokes")
PICTURE = _for("a photograph or a scan", "picture")
POSES = _for("place-and-draw", "place-and-draw")

layout = partial(option, group="Layout", inherited_by=["rerun"], needs=PLACED)


class ArtworkOptions(Options):
    """How to read, place and order a drawing."""

    tolerance: float = option(
        0.05,
        "How far the path may leave the drawing. Default: 0.05, or 0.02 when learning.",
        unit="mm",
        ge=0.001,
        le=5,
        group="Motion",
    )
    size: float | None = layout(
        None, "The drawing's longer side. Default: its own size.", unit="mm", gt=0
    )
    rotate: float = layout(0, "Turn the drawing anticlockwise.", unit="degrees")
    margin: float = layout(10, "The paper's empty border.", unit="mm", ge=0)
    place: Literal["center", "page", Side] = layout(
        "center", "Where on the paper: an edge, a corner, or where the file's page has it."
    )
    offset: str = layout("", "Move the drawing from its place by X,Y.", unit="mm")
    caption: str = layout("", "Words to write beside the drawing, in --font.")
    caption_place: Side = layout(
        "bottom", "The caption's side of the drawing. A signature: bottom-right.", needs=CAPTIONED
    )
    caption_height: float = layout(
        8, "The height of a capital in the caption.", unit="mm", ge=0.5, le=1000, needs=CAPTIONED
    )
    units: Literal["mm", "cm", "m", "um", "in", "ft", "pt", "px"] | None = layout(
        None,
        "The unit of a file's numbers, whichever it states itself.",
        needs=_for("SVG, DXF, G-code and CSV files, and arrays", *MEASURED),
    )
    dpi: float | None = layout(
        None,
        "Pixels to the inch, whatever the file states.",
        ge=0.01,
        le=1e6,
        needs=_for("pictures, and whatever takes --units", "picture", *MEASURED),
    )
    pen_down: str = layout(
        "",
        "G-code: what lowers the pen, such as M5, 'M300 S30', Z-42 or G1. "
        "Default: what the file's moves show.",
        needs=_for("G-code files", "G-code"),
    )
    keep_order: bool = layout(False, "Draw the strokes as the file has them, even twice.")
    hatch: float | None = layout(
        None, "Fill filled shapes with lines so far apart.", unit="mm", ge=0.05, needs=AREAS
    )
    hatch_angle: float = layout(
        45, "The hatching's angle from the paper's x axis.", unit="degrees", needs=HATCHED
    )
    see_through: bool = layout(
        False, "SVG: also draw the lines that filled shapes cover.", needs=_for("SVG files", "SVG")
    )
    layers: str = layout(
        "", "Draw only these layers, by name or number: 'sky,3', or all.", needs=LAYERED
    )
    colors: str = layout(
        "",
        "Draw only these colours: 'red,#0050a0', or all. "
        "Picture: the pens to mix its colours from. With --pens color: "
        f"black, and the best three of {USUAL_PENS}.",
        needs=COLOURED,
    )
    pens: Literal["auto", "one", "layer", "color"] = layout(
        "auto",
        "Pause for another pen at each layer or colour, or use one pen. "
        "auto: one pen, unless layers or colours are chosen.",
        needs=PENS,
    )
    text_height: float = layout(
        20, "Text: a capital's height.", unit="mm", gt=0, needs=_for("text:WORDS", "text")
    )
    font: str = layout(
        "futural",
        "Text: a stroke font, such as futural, scripts or timesr; or a TrueType or OpenType file.",
        needs=WORDS,
    )
    align: Literal["left", "center", "right"] = layout(
        "center", "Text: how lines are aligned.", needs=WORDS
    )
    line_spacing: float = layout(
        1.6, "Text: from line to line.", unit="capital heights", gt=0, le=100, needs=WORDS
    )
    style: Literal["auto", "portrait", "both", "shade", "lines"] = layout(
        "auto",
        "Picture: the heads and shoulders in it, its tones as hatching, its lines, or both. "
        "auto: portrait if a face is found, else both.",
        needs=PICTURE,
    )
    minutes: float | None = layout(
        None,
        "Picture: the most time to spend. Default: 15, and no limit for a scan.",
        gt=0,
        le=600,
        needs=PICTURE,
    )
    pen_width: float = layout(
        0.5, "Picture: the width of the pen's line.", unit="mm", ge=0.1, le=10, needs=PICTURE
    )
    start_pose: str = layout(
        "",
        "place-and-draw: the first pose, X,Y,Z,ROLL,PITCH,YAW on the paper, mm and degrees. Z may "
        "be left out. Default: the one that was taught, else -50,30,0,0,0,0.",
        needs=POSES,
    )
    target_pose: str = layout(
        "", "place-and-draw: the last pose, likewise. Default: 50,-30,0,10,0,30.", needs=POSES
    )

    @field_validator("offset", mode="before")
    @classmethod
    def _pair_as_text(cls, value: object) -> object:
        """Python and YAML may give X and Y as a list."""
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else value
