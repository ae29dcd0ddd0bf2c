"""The options that say how a drawing is read, placed and ordered."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Side = Literal[
    "top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right"
]


def side_of(place: str) -> tuple[int, int]:
    """The way to a side or a corner from the centre: -1, 0 or 1 in x and in y."""
    return ("right" in place) - ("left" in place), ("top" in place) - ("bottom" in place)


class ArtworkOptions(BaseModel):
    """How to read, place and order a drawing. Lengths are in mm and angles in degrees, as typed."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    tolerance: float = Field(
        default=0.05, ge=0.001, le=5, description="How far the path may leave the drawing, mm."
    )
    size: float | None = Field(
        default=None, gt=0, description="The drawing's longer side, mm. Default: its own size."
    )
    rotate: float = Field(default=0, description="Turn the drawing anticlockwise, degrees.")
    margin: float = Field(default=10, ge=0, description="The paper's empty border, mm.")
    place: Literal["center", "page", Side] = Field(
        default="center",
        description="Where on the paper: an edge, a corner, or where the file's page has it.",
    )
    offset: str = Field(default="", description="Move the drawing from its place by X,Y mm.")
    caption: str = Field(default="", description="Words to write beside the drawing, in --font.")
    caption_place: Side = Field(
        default="bottom",
        description="The caption's side of the drawing. A signature: bottom-right.",
    )
    caption_height: float = Field(
        default=8, ge=0.5, le=1000, description="The height of a capital in the caption, mm."
    )
    units: Literal["mm", "cm", "m", "um", "in", "ft", "pt", "px"] | None = Field(
        default=None, description="The unit of a file's numbers, whichever it states itself."
    )
    dpi: float | None = Field(
        default=None, ge=0.01, le=1e6, description="Pixels to the inch, whatever the file states."
    )
    pen_down: str = Field(
        default="",
        description="G-code: what lowers the pen, such as M5, 'M300 S30', Z-42 or G1. "
        "Default: what the file's moves show.",
    )
    keep_order: bool = Field(
        default=False, description="Draw the strokes as the file has them, even twice."
    )
    hatch: float | None = Field(
        default=None, ge=0.05, description="Fill filled shapes with lines so far apart, mm."
    )
    hatch_angle: float = Field(
        default=45, description="The hatching's direction on the paper, degrees from x."
    )
    see_through: bool = Field(
        default=False, description="SVG: also draw the lines that filled shapes cover."
    )
    layers: str = Field(
        default="", description="Draw only these layers, by name or number: 'sky,3', or all."
    )
    colors: str = Field(default="", description="Draw only these colours: 'red,#0050a0', or all.")
    pens: Literal["auto", "one", "layer", "color"] = Field(
        default="auto",
        description="Pause for another pen at each layer or colour, or use one pen. "
        "auto: one pen, unless layers or colours are chosen.",
    )
    text_height: float = Field(default=20, gt=0, description="Text: a capital's height, mm.")
    font: str = Field(
        default="futural",
        description="Text: a stroke font, such as futural, scripts or timesr; or a TrueType or "
        "OpenType file.",
    )
    align: Literal["left", "center", "right"] = Field(
        default="center", description="Text: how lines are aligned."
    )
    line_spacing: float = Field(
        default=1.6, gt=0, le=100, description="Text: from line to line, in capital heights."
    )
    style: Literal["both", "shade", "lines"] = Field(
        default="both", description="Picture: its tones as hatching, its lines, or both."
    )
    minutes: float | None = Field(
        default=None,
        gt=0,
        le=600,
        description="Picture: the most time to spend. Default: 15, and no limit for a scan.",
    )
    pen_width: float = Field(
        default=0.5, ge=0.1, le=10, description="Picture: the width of the pen's line, mm."
    )
    start_pose: str = Field(
        default="-50,30,0,0,0",
        description="place-and-draw: the first pose, X,Y,ROLL,PITCH,YAW on the paper, mm, degrees.",
    )
    target_pose: str = Field(
        default="50,-30,10,0,30", description="place-and-draw: the last pose, likewise."
    )

    @field_validator("offset", mode="before")
    @classmethod
    def _pair_as_text(cls, value: object) -> object:
        """Python and YAML may give X and Y as a list."""
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else value
