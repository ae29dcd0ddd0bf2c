"""What is on a sheet: the strokes to draw, their pens, and the ink of earlier runs."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor
from scipy.spatial import KDTree

from armdraw_common.errors import Refusal
from armdraw_metrics.display import shown_segments
from armdraw_metrics.lines import NO_LINES, Lines
from armdraw_metrics.report import name_of
from armdraw_metrics.run import load_run, read_strokes
from armdraw_metrics.summary import pens_of, read_summary
from armdraw_model.arrays import Array
from armdraw_viewer.pens import colours_of, in_words

Colours = NDArray[np.uint8]

SPACING = 5e-4
"""Ink is matched to points of the strokes that are this far apart, m."""

MOST_PENS_IN_KEY = 12


class Sheet:
    """Strokes, each (n, 2) in the ``paper`` frame, m. Making one may be slow.

    Args:
        remainder_of: The folder of the run that these strokes finish, if any.

    Attributes:
        plan: The strokes as segments, (k, 2, 3).
        earlier: Likewise, the ink of that run and of those that it finished.
        colours: The CSS colour of each pen.
    """

    def __init__(
        self,
        title: str = "",
        strokes: Sequence[Array] = (),
        pens: Sequence[str] = (),
        remainder_of: str = "",
    ) -> None:
        self.title, self.plan = title, shown_segments(Lines.from_strokes(strokes))
        ink, seen = NO_LINES, set()
        with contextlib.suppress(Refusal):  # An earlier run's folder may be gone.
            while remainder_of and remainder_of not in seen:
                seen.add(remainder_of)
                run = load_run(remainder_of)
                ink, remainder_of = run.ink().then(ink), run.summary.get("remainder_of", "")
                strokes, pens = run.strokes, run.pens  # The whole drawing keeps its colours.
        self.earlier = shown_segments(ink)
        self.colours = colours_of(pens) or colours_of([""])
        self._rgb = np.array([ImageColor.getrgb(c) for c in self.colours.values()], dtype=np.uint8)
        if len(self.colours) > 1:
            fine, _ = Lines.from_strokes(strokes).subdivided(SPACING)
            numbers = {pen: number for number, pen in enumerate(self.colours)}
            self._pens = np.array([numbers[pen] for pen in pens])[np.cumsum(fine.starts) - 1]
            self._points = KDTree(fine.points)

    @classmethod
    def of_run(cls, folder: Path) -> "Sheet":
        """Read the sheet of a run, which may still be under way."""
        summary, strokes = read_summary(folder), read_strokes(folder)
        pens = pens_of(summary, len(strokes))
        return cls(name_of(summary), strokes, pens, summary.get("remainder_of", ""))

    def colours_for(self, segments: Array) -> Colours:
        """Colour segments (k, 2, 3) by pen, (k, 3).

        Ink names no pen, so each unbroken line goes to the pen that most of it lies nearest to.
        """
        if len(self._rgb) == 1 or not len(segments):
            return self._rgb[np.zeros(len(segments), dtype=int)]
        flat = segments[..., :2]
        nearest = self._pens[self._points.query(flat.mean(axis=1))[1]]
        breaks = np.abs(flat[1:, 0] - flat[:-1, 1]).max(axis=1) > 1e-9
        line = np.append(0, np.cumsum(breaks))
        votes = np.zeros((line[-1] + 1, len(self._rgb)), dtype=np.int32)
        np.add.at(votes, (line, nearest), 1)
        return self._rgb[votes.argmax(axis=1)[line]]

    def key(self) -> list[dict[str, str]]:
        """List the pens for the page, each with its colour."""
        pens = list(self.colours.items())[:MOST_PENS_IN_KEY]
        return [{"name": in_words(pen) or "Ink", "colour": colour} for pen, colour in pens]
