"""Sharing a photograph's time between its lines and its shading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import length
from armdraw_artwork.pictures.inks import Inked
from armdraw_common.arrays import Array

LIFT, TURN = 40, 8
"""The pen widths of line that take about as long as a lift, and as a sharp turn."""


@dataclass(frozen=True)
class Sharing:
    """All that may be drawn of a photograph. A cost is the length of line that takes as long.

    Attributes:
        lines: The most telling first.
        line_costs: Of the first 0, 1, 2... of them.
        essential: How many of them come before any shading.
        share: Of the time that is left, what the other lines get, unless the shading needs less.
        shading: Gives the shading at an effort.
        efforts: From 0 to the most.
        shading_costs: At those efforts.
    """

    lines: list[Inked]
    line_costs: Array
    essential: int
    share: float
    shading: Callable[[float], list[Inked]]
    efforts: Sequence[float]
    shading_costs: Array

    @property
    def is_blank(self) -> bool:
        return not self.lines and not self.shading_costs[-1]

    def at_detail(self, detail: float) -> list[Inked]:
        """Return lines that take about this share, 0 to 1, of the time that all detail takes."""
        time = detail * (self.line_costs[-1] + self.shading_costs[-1])
        first = min(time, self.line_costs[self.essential])
        for_lines = max(first + self.share * (time - first), time - self.shading_costs[-1])
        count = int(np.searchsorted(self.line_costs, for_lines + 1e-6, "right")) - 1
        effort = np.interp(time - self.line_costs[count], self.shading_costs, self.efforts)
        return self.lines[:count] + (self.shading(float(effort)) if effort > 0.01 else [])


def running_costs(lines: list[Inked], pen: float) -> Array:
    """Return the cost of the first 0, 1, 2... smooth lines, with a pen ``pen`` pixels wide."""
    return np.cumsum([0, *(length(line) + LIFT * pen for _, line in lines)])
