"""What is on a sheet: the strokes to draw, their pens, and the ink of earlier runs."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.lines import NO_LINES, Lines
from armdraw_metrics.recording.display import shown_segments
from armdraw_metrics.reports.pens import Pens
from armdraw_metrics.reports.report import name_of
from armdraw_metrics.storage.run import load_run, read_strokes
from armdraw_metrics.storage.summary import pens_of, read_summary
from armdraw_model.arrays import Array
from armdraw_viewer.colour_names import in_words

Colours = NDArray[np.uint8]


class Sheet:
    """Strokes, each (n, 2) in the ``paper`` frame, m. Making one may be slow.

    Args:
        remainder_of: The folder of the run that these strokes finish, if any.

    Attributes:
        plan: The strokes as segments, (k, 2, 3).
        earlier: Likewise, the ink of that run and of those that it finished.
    """

    def __init__(
        self,
        title: str = "",
        strokes: Sequence[Array] = (),
        pens: Sequence[str] = (),
        remainder_of: str = "",
        pen_colors: Mapping[str, str] | None = None,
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
        self.pens = Pens(Lines.from_strokes(strokes), pens, pen_colors)

    @classmethod
    def of_run(cls, folder: Path) -> "Sheet":
        """Read the sheet of a run, which may still be under way."""
        summary, strokes = read_summary(folder), read_strokes(folder)
        pens = pens_of(summary, len(strokes))
        earlier, colors = summary.get("remainder_of", ""), summary.get("pen_colors")
        return cls(name_of(summary), strokes, pens, earlier, colors)

    def colours_for(self, segments: Array) -> Colours:
        """Colour segments (k, 2, 3) by pen, (k, 3). Each unbroken line has one pen."""
        flat = segments[..., :2]
        apart = np.abs(flat[:, 0] - np.roll(flat[:, 1], 1, axis=0)).max(axis=1) > 1e-9
        apart[:1] = True
        ink = Lines(flat.reshape(-1, 2), np.column_stack([apart, np.zeros_like(apart)]).ravel())
        rgb = np.array([*map(ImageColor.getrgb, self.pens.colours)], dtype=np.uint8)
        return rgb[self.pens.of_lines(ink)[ink.numbers[::2]]]

    def key(self) -> list[dict[str, str]]:
        """List the pens for the page, each with its colour."""
        pens = zip(self.pens.names, self.pens.colours, strict=True)
        return [{"name": in_words(pen) or "Ink", "colour": colour} for pen, colour in pens]
