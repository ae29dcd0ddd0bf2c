"""The options of one drawing, described once for the command line, launch files and /draw."""

from typing import Literal, TypeVar

from pydantic import Field

from armdraw_artwork.options import ArtworkOptions
from armdraw_common.errors import Refusal
from armdraw_model.cell import Cell

Options = TypeVar("Options", bound="DrawingOptions")


class DrawingOptions(ArtworkOptions):
    """An artwork's options, and how the pen moves through it."""

    timing: Literal["optimal", "quintic", "cubic"] = Field(
        default="optimal",
        description="As fast as the limits allow, or a stop at every corner.",
    )
    speed: float = Field(
        default=50,
        ge=0.1,
        le=2000,
        description="Inking speed limit, mm/s. Default: 50, or the cell's speed cap if lower.",
    )
    accel: float = Field(
        default=500, ge=1, le=20000, description="Inking acceleration limit, mm/s²."
    )
    lift: float = Field(
        default=3, ge=1, le=100, description="The least height at which the pen travels, mm."
    )
    park: float = Field(
        default=0, ge=0, le=300, description="End so high above the paper, mm, to change the sheet."
    )
    air: bool = Field(default=False, description="Rehearse 20 mm above the paper.")
    ramp: bool = Field(
        default=False,
        description="Press from 0 at the sheet's left edge to the press depth at its right.",
    )

    def for_cell(self: Options, cell: Cell) -> Options:
        """Return the options as they apply to a cell: a speed that nobody gave yields to its cap.

        Call this before options are sent or recorded, as they then forget which were given.

        Raises:
            Refusal: If an option that was given does not suit the cell.
        """
        if self.air and not cell.can_lift:
            raise Refusal(
                f"{cell.arm.name} cannot lift its pen, so it cannot rehearse. Leave out --air."
            )
        cap = cell.safety.speed_cap
        if cap is None or self.speed / 1000 <= cap * (1 + 1e-9):
            return self
        if "speed" in self.model_fields_set:
            raise Refusal(
                f"--speed {self.speed:g} is above this cell's speed cap of {cap * 1000:g} mm/s. "
                "Lower --speed, or raise the cap in the cell file's safety section."
            )
        return self.model_copy(update={"speed": round(1000 * cap, 10)})
