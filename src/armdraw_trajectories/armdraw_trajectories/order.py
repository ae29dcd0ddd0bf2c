"""What a client asks of the drawing server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.options import LIFTING, DrawingOptions

Command = Callable[[Array, Array], Array]
"""Gives the tips to command, from a path's times (n,), s, and its planned tips (n, 3), m."""


@dataclass(frozen=True)
class Order:
    """A placed and ordered drawing, and how to draw it.

    Attributes:
        what: The drawing's title.
        out: The run folder, or empty for a new one.
        ask_for_pen: Pause before the first stroke too, until its pen is put in.
        command: Corrects the command, as learning would. No goal can carry it.
    """

    what: str
    drawing: Drawing
    options: DrawingOptions
    out: str = ""
    ask_for_pen: bool = False
    command: Command | None = None

    @property
    def corrects(self) -> bool:
        """Whether the arm may be commanded otherwise than it is to move."""
        return self.options.learns or self.command is not None

    def record(self, graph_settings: Mapping[str, Any], cell: Cell) -> dict[str, Any]:
        """Return what summary.json says of the settings, given what it says of the graph.

        Raises:
            Refusal: That graph cannot draw this order.
        """
        if self.drawing.heights is not None and graph_settings.get("force"):
            raise Refusal("--force keeps the pen on the paper. Leave it out, or give a Z of 0.")
        own = self.options.in_effect(self.drawing.sources)
        own = {name: unit for name, unit in own.items() if cell.can_lift or name not in LIFTING}
        in_effect = own | graph_settings.get("in_effect", {})
        options = self.options.with_poses(cell) if "start_pose" in own else self.options
        settings = {"what": self.what or "strokes", **options.model_dump(), **graph_settings}
        return settings | self.drawing.record() | {"in_effect": in_effect}
