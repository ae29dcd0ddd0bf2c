"""The options of one drawing, described once for the command line, launch files and /draw."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class DrawingOptions(BaseModel):
    """How to place and time a drawing. Lengths are in mm and angles in degrees, as typed."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    timing: Literal["optimal", "quintic", "cubic"] = Field(
        default="optimal",
        description="As fast as the limits allow, or a stop at every corner.",
    )
    speed: float = Field(default=50, ge=0.1, le=2000, description="Inking speed limit, mm/s.")
    accel: float = Field(
        default=500, ge=1, le=20000, description="Inking acceleration limit, mm/s²."
    )
    tolerance: float = Field(
        default=0.05, ge=0.001, le=5, description="How far the path may leave the drawing, mm."
    )
    air: bool = Field(default=False, description="Rehearse 20 mm above the paper.")
    size: float | None = Field(
        default=None, gt=0, description="The drawing's longer side, mm. Default: its own size."
    )
    rotate: float = Field(default=0, description="Turn the drawing anticlockwise, degrees.")
    margin: float = Field(default=10, ge=0, description="The paper's empty border, mm.")
    keep_order: bool = Field(default=False, description="Draw the strokes as the file has them.")
    hatch: float | None = Field(
        default=None, ge=0.05, description="SVG: fill filled shapes with lines so far apart, mm."
    )
    hatch_angle: float = Field(
        default=45, description="SVG: the hatching's direction on the paper, degrees from x."
    )
    see_through: bool = Field(
        default=False, description="SVG: also draw the lines that filled shapes cover."
    )
    layers: str = Field(
        default="", description="SVG: draw only these layers, by name or number: 'sky,3', or all."
    )
    colors: str = Field(
        default="", description="SVG: draw only these colours: 'red,#0050a0', or all."
    )
    pens: Literal["auto", "one", "layer", "color"] = Field(
        default="auto",
        description="Pause for another pen at each layer or colour, or use one pen. "
        "auto: one pen, unless layers or colours are chosen.",
    )
    text_height: float = Field(default=20, gt=0, description="Text: a capital's height, mm.")
    font: str = Field(
        default="futural", description="Text: a Hershey font, such as futural, scripts or timesr."
    )
    align: Literal["left", "center", "right"] = Field(
        default="center", description="Text: how lines are aligned."
    )
    line_spacing: float = Field(
        default=1.6, gt=0, le=100, description="Text: from line to line, in capital heights."
    )
    start_pose: str = Field(
        default="-50,30,0,0,0",
        description="place-and-draw: the first pose, X,Y,ROLL,PITCH,YAW on the paper, mm, degrees.",
    )
    target_pose: str = Field(
        default="50,-30,10,0,30", description="place-and-draw: the last pose, likewise."
    )
