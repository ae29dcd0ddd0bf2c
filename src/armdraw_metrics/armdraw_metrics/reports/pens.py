"""A drawing's pens: the colour of each, and which of them drew a line."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from armdraw_metrics.measuring.lines import Indices, Lines
from armdraw_model.arrays import Array

MOST_PENS = 12
"""Pens after so many share the last one's colour and its entry in a key."""

SPACING = 2.5e-4
"""Ink is matched to points of the strokes that are this far apart, m."""

_PALETTE = ("#0b3a75", "#c2185b", "#1a8f5f", "#8b4fb3", "#b08000", "#2aa5c4", "#7a5238", "#607000")
_OWN_COLOUR = re.compile(
    r"(?:^|, )(#(?!(?:[ef].){3})[0-9a-f]{6}"
    r"|black|gray|red|green|lime|blue|orange|purple|magenta|cyan|brown|pink)$"
)
"""A pen that is named after a colour is shown in it, unless that would vanish on white."""


class Pens:
    """The pens of some strokes, given the name of each stroke's.

    Attributes:
        names: In the order of their first use. There is always one.
        colours: The CSS colour of each.
        of_strokes: The number of each stroke's pen.
    """

    def __init__(self, strokes: Lines, pens: Sequence[str]) -> None:
        numbers = {pen: min(n, MOST_PENS - 1) for n, pen in enumerate(dict.fromkeys(pens))}
        self.names = [*numbers][:MOST_PENS] or [""]
        if len(numbers) > MOST_PENS:
            self.names[-1] = f"{len(numbers) - MOST_PENS + 1} more pens"
        self.of_strokes = np.array([numbers[pen] for pen in pens], dtype=np.intp)
        spare = itertools.cycle(_PALETTE)
        self.colours: list[str] = []
        for own in map(_OWN_COLOUR.search, self.names):
            self.colours.append(own[1] if own and own[1] not in self.colours else next(spare))
        if len(self.names) > 1:
            from scipy.spatial import KDTree  # It is slow to import.

            fine, _ = strokes.subdivided(SPACING)
            self._tree, self._of_points = KDTree(fine.points), self.of_strokes[fine.numbers]

    def of_lines(self, points: Array, numbers: Indices) -> Indices:
        """Give each line the pen that most of it lies nearest to, as a trace names no pen.

        Args:
            points: (n, 2), m.
            numbers: Which line each point is on, counting up from 0.
        """
        votes = np.zeros((numbers.max(initial=-1) + 1, len(self.names)), dtype=np.int32)
        if len(self.names) > 1 and len(points):
            np.add.at(votes, (numbers, self._of_points[self._tree.query(points)[1]]), 1)
        return votes.argmax(axis=1)

    def sort(self, lines: Lines, pens: Indices) -> Iterator[tuple[str, str, Lines]]:
        """Yield each pen's name, colour and lines, given the number of each line's pen."""
        of_points = pens[lines.numbers]
        for number, (name, colour) in enumerate(zip(self.names, self.colours, strict=True)):
            own = of_points == number
            yield name, colour, Lines(lines.points[own], lines.starts[own])
