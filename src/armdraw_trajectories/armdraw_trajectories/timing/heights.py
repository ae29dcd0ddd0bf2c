"""Every height that the planner gives the tip."""

from dataclasses import dataclass

from armdraw_core.correction import AIR_HEIGHT
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions

REST_HEIGHT = 0.02
"""Where the path starts and ends, m above the surface, unless the pen travels higher."""

GENTLE_HEIGHT = 0.0016
"""Below this height above the surface, m, the limits for inking hold."""


@dataclass(frozen=True)
class Heights:
    """The heights of one plan, m.

    Attributes:
        surface: The z in ``paper`` of the sheet, or of the plane that stands for it in a rehearsal.
        press: How far below the surface the tip draws.
        lift: How far above the surface it travels, at least.
        park: How far above the surface it ends, at least.
    """

    surface: float
    press: float
    lift: float
    park: float = 0.0

    @classmethod
    def of(cls, options: DrawingOptions, cell: Cell | None = None) -> "Heights":
        """Take the heights from the options and the cell. Without a cell, the pen is rigid."""
        if cell and not cell.can_lift:
            return cls(0.0, 0.0, 0.0)
        press = cell.press_depth if cell else 0.0
        surface = AIR_HEIGHT if options.air else 0.0
        return cls(surface, press, options.lift / 1000, options.park / 1000)

    @property
    def drawing(self) -> float:
        """The tip's z while it draws."""
        return self.surface - self.press
