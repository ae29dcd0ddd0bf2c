"""A drawing's pens: the colour of each, and which of them drew a line."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from armdraw_metrics.measuring.lines import Indices, Lines

MOST_PENS = 12
"""Pens after so many share the last one's colour and its entry in a key."""

SPACING = 2.5e-4
"""Ink is matched to points of the strokes that are this far apart, m."""

SAMPLES = 9
"""A line of ink is judged at so many points, evenly along it."""

_PALETTE = ("#0b3a75", "#c2185b", "#1a8f5f", "#8b4fb3", "#b08000", "#2aa5c4", "#7a5238", "#607000")
_CODE = re.compile(r"#(?!(?:[ef].){3})[0-9a-f]{6}")
"""A colour that would not vanish on white."""
_OWN_COLOUR = re.compile(
    rf"(?:^|, )({_CODE.pattern}"
    r"|black|gray|red|green|lime|blue|yellow|orange|purple|magenta|cyan|brown|pink)$"
)
"""A pen that is named after a colour is shown in it."""


class Pens:
    """The pens of some strokes, given the name of each stroke's.

    Args:
        of_layers: The drawing's ``pen_colors``.

    Attributes:
        names: In the order of their first use. There is always one.
        colours: The CSS colour of each.
        of_strokes: The number of each stroke's pen.
    """

    def __init__(
        self, strokes: Lines, pens: Sequence[str], of_layers: Mapping[str, str] | None = None
    ) -> None:
        numbers = {pen: min(n, MOST_PENS - 1) for n, pen in enumerate(dict.fromkeys(pens))}
        self.names = [*numbers][:MOST_PENS] or [""]
        if len(numbers) > MOST_PENS:
            self.names[-1] = f"{len(numbers) - MOST_PENS + 1} more pens"
        self.of_strokes = np.array([numbers[pen] for pen in pens], dtype=np.intp)
        self._strokes, spare = strokes, itertools.cycle(_PALETTE)
        self.colours: list[str] = []
        for name in self.names:
            named = _OWN_COLOUR.search(name)
            own = named[1] if named else ""
            if _CODE.fullmatch(of_layer := str((of_layers or {}).get(name))):
                own = of_layer
            self.colours.append(own if own and own not in self.colours else next(spare))

    @functools.cached_property
    def _trees(self) -> list[Any]:
        from scipy.spatial import KDTree  # It is slow to import.

        fine, _ = self._strokes.subdivided(SPACING)
        return [KDTree(lines.points) for *_, lines in self.sort(fine, self.of_strokes)]

    def of_lines(self, ink: Lines) -> Indices:
        """Give each line the pen whose strokes it lies nearest to, as a trace names no pen.

        Where several pens have a stroke there, it has the pen of the line before or after it.
        """
        lines = np.arange(ink.starts.sum())
        if len(self.names) == 1 or not len(lines):
            return np.zeros_like(lines)
        lengths = ink.lengths() + ink.ends
        along = np.cumsum(lengths) - lengths
        places = np.linspace(along[ink.starts], along[ink.ends], SAMPLES)
        points = np.stack([np.interp(places, along, axis) for axis in ink.points.T], axis=-1)
        distances = np.column_stack([tree.query(points)[0].mean(axis=0) for tree in self._trees])
        possible = distances <= distances.min(axis=1, keepdims=True) + SPACING / 2
        pens, sure = distances.argmin(axis=1), possible.sum(axis=1) == 1
        before = np.maximum.accumulate(np.where(sure, lines, 0))
        after = np.minimum.accumulate(np.where(sure, lines, lines[-1])[::-1])[::-1]
        for neighbours in (pens[after], pens[before]):
            pens = np.where(possible[lines, neighbours], neighbours, pens)
        return pens

    def sort(self, lines: Lines, pens: Indices) -> Iterator[tuple[str, str, Lines]]:
        """Yield each pen's name, colour and lines, given the number of each line's pen."""
        of_points = pens[lines.numbers]
        for number, (name, colour) in enumerate(zip(self.names, self.colours, strict=True)):
            own = of_points == number
            yield name, colour, Lines(lines.points[own], lines.starts[own])
