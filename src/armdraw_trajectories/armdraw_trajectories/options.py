"""The options of one drawing, described once for the command line, launch files and /draw."""

import math
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.shapes import POSES
from armdraw_common.errors import Refusal
from armdraw_common.options import option
from armdraw_common.validation import flag_of
from armdraw_core.correction import PLAN_CAP_SHARE
from armdraw_model.cell import Cell

Own = TypeVar("Own", bound="DrawingOptions")

LIFTING = ("air", "learn", "learnt", "lift", "park", "ramp")
"""The options that need an arm which can lift its pen."""

LEARNING_TOLERANCE = 0.02
"""The default tolerance when learning, mm. With the usual one, the plan would be the main error."""

motion = partial(option, group="Motion")


class DrawingOptions(ArtworkOptions):
    """An artwork's options, and how the pen moves through it."""

    timing: Literal["optimal", "quintic", "cubic"] = motion(
        "optimal", "As fast as the limits allow, or a stop at every corner."
    )
    speed: float = motion(
        50,
        "Inking speed limit. Default: 50, or the cell's speed cap if lower.",
        unit="mm/s",
        ge=0.1,
        le=2000,
    )
    accel: float = motion(500, "Inking acceleration limit.", unit="mm/s²", ge=1, le=20000)
    lift: float = motion(3, "The least height at which the pen travels.", unit="mm", ge=1, le=100)
    park: float = motion(
        0, "End so high above the paper. That helps to change the sheet.", unit="mm", ge=0, le=300
    )
    air: bool = motion(False, "Rehearse 20 mm above the paper.")
    learn: int = motion(
        0, "First rehearse in the air so often, and learn the command from the errors.", ge=0, le=50
    )
    learnt: str = motion("", "Reuse the command that this run folder's rehearsals learnt.")
    ramp: bool = motion(
        False, "Press from 0 at the sheet's left edge to the press depth at its right."
    )

    @property
    def learns(self) -> bool:
        """Whether the command is corrected by rehearsals, of this run or of an earlier one."""
        return bool(self.learn or self.learnt)

    def top_speed(self, cell: Cell) -> float:
        """Return how fast the plan may move the tip under the cell's cap, m/s."""
        return (cell.safety.speed_cap or math.inf) * (PLAN_CAP_SHARE if self.learns else 1)

    def with_poses(self: Own, cell: Cell | None) -> Own:
        """Fill in the poses that were not given, with those that the cell was taught, if any."""
        poses = dict(POSES)
        for name, (position, rpy) in cell.poses.items() if cell else ():
            numbers = (*(1000 * each for each in position), *map(math.degrees, rpy))
            poses[f"{name}_pose"] = ",".join(f"{round(each, 4) + 0.0:.10g}" for each in numbers)
        return self.model_copy(update={k: v for k, v in poses.items() if not getattr(self, k)})

    def for_cell(self: Own, cell: Cell) -> Own:
        """Return the options as they apply to a cell: a speed that nobody gave yields to its cap.

        Call this before options are sent or recorded, as they then forget which were given.

        Raises:
            Refusal: If an option that was given does not suit the cell.
        """
        for name in () if cell.can_lift else set(LIFTING) & set(self.unusual):
            raise Refusal(f"{cell.arm.name} cannot lift its pen. Leave out {flag_of(name)}.")
        return self._for_learning()._under_cap(cell)

    def _for_learning(self: Own) -> Own:
        changes: dict[str, object] = {}
        if self.learns and "tolerance" not in self.model_fields_set:
            changes["tolerance"] = LEARNING_TOLERANCE
        if self.learnt:  # Another process reads it.
            changes["learnt"] = str(Path(self.learnt).expanduser().absolute())
        return self.model_copy(update=changes)

    def _under_cap(self: Own, cell: Cell) -> Own:
        most = round(1000 * self.top_speed(cell), 10)
        if self.speed <= most * (1 + 1e-9):
            return self
        if "speed" in self.model_fields_set:
            room = f"the {most:g} mm/s that leave a learnt command room under " * self.learns
            raise Refusal(
                f"--speed {self.speed:g} is above {room}this cell's speed cap of "
                f"{1000 * (cell.safety.speed_cap or 0):g} mm/s. Lower --speed, or raise the cap in "
                "the cell file's safety section."
            )
        return self.model_copy(update={"speed": most})
