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
    start_pose: str = Field(
        default="-50,30,0,0,0",
        description="place-and-draw: the first pose, X,Y,ROLL,PITCH,YAW on the paper, mm, degrees.",
    )
    target_pose: str = Field(
        default="50,-30,10,0,30", description="place-and-draw: the last pose, likewise."
    )
