"""A drawing: strokes on the paper, in the order in which they are drawn."""

from dataclasses import dataclass, field

import numpy as np

from armdraw_common.arrays import Array


@dataclass(frozen=True)
class Drawing:
    """What is to be drawn, before any timing.

    Attributes:
        strokes: Polylines, each (n, 2) in the ``paper`` frame, m. A dot has one point.
        pens: The name of each stroke's pen. The drawing pauses where the name changes.
        notices: What the user should know: things left out, a change of scale, an assumed unit.
        rotations: If the pen turns, its first and last rotation vector in each stroke,
            (2 * strokes, 3), as in ``PenPath.rotation``.
        remainder_of: The folder of the interrupted run that this drawing finishes, if any.
        sources: The kinds of source that it was read and laid out from.
        pen_colors: The colour, '#rrggbb', that the file gives each pen that is named after a layer.
        heights: If the tip leaves the paper, its first and last height in each stroke,
            (2 * strokes,), m. It climbs evenly in between.
    """

    strokes: list[Array]
    pens: list[str]
    notices: tuple[str, ...] = ()
    rotations: Array | None = None
    remainder_of: str = ""
    sources: tuple[str, ...] = ()
    pen_colors: dict[str, str] = field(default_factory=dict)
    heights: Array | None = None

    def record(self) -> dict[str, object]:
        """Return what summary.json keeps about the drawing, so that its report can repeat it."""
        kept: dict[str, object] = {"notices": list(self.notices), "remainder_of": self.remainder_of}
        kept["rotations"] = [] if self.rotations is None else self.rotations.tolist()
        kept["heights"] = [] if self.heights is None else self.heights.tolist()
        kept["sources"], kept["pen_colors"] = list(self.sources), self.pen_colors
        return {key: value for key, value in kept.items() if value}

    @property
    def pen_down_length(self) -> float:
        """The length of all strokes, m."""
        return float(sum(np.linalg.norm(np.diff(s, axis=0), axis=1).sum() for s in self.strokes))

    @property
    def pen_up_length(self) -> float:
        """The straight distance from the end of each stroke to the start of the next, m."""
        ends = np.array([(stroke[0], stroke[-1]) for stroke in self.strokes])
        return float(np.linalg.norm(ends[1:, 0] - ends[:-1, 1], axis=1).sum())
