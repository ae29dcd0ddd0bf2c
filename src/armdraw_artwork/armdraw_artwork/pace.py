"""What ordering and pictures need to know of whatever will draw: how long things take."""

from typing import Protocol

from armdraw_artwork.drawing import Drawing
from armdraw_common.arrays import Array


class Pace(Protocol):
    """The timing of a pen. Strokes are each (n, 2) on the paper, m."""

    @property
    def speed(self) -> float:
        """The most speed along a line, m/s."""

    def move_times(self, gaps: Array) -> Array:
        """Return how long pen-up moves over ``gaps``, m, take, s."""

    def refuse_too_long(self, strokes: list[Array]) -> None:
        """Refuse one pen's strokes if they would take too long in any order."""

    def duration(self, drawing: Drawing) -> float:
        """Return the time from a drawing's first ink to its last, s."""
