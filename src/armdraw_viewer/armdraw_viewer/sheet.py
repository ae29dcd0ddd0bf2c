"""What is on a sheet: the strokes to draw, their pens, and the ink of earlier runs."""

import base64
import contextlib
import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.lines import NO_LINES, Indices, Lines
from armdraw_metrics.recording.display import shown_segments
from armdraw_metrics.reports.pens import Pens
from armdraw_metrics.reports.report import name_of
from armdraw_metrics.storage.run import load_run, read_strokes
from armdraw_metrics.storage.summary import pens_of, read_summary
from armdraw_model.arrays import Array
from armdraw_viewer.colour_names import in_words

Coloured = dict[str, Array]
"""Segments (k, 2, 3) in the ``paper`` frame, m, by their CSS colour."""

NOTHING = np.empty((0, 2, 3))

THUMBNAIL = (240, 180)


class Sheet:
    """A drawing as the page shows it. Making one may be slow.

    Attributes:
        plan: Its strokes.
        earlier: The ink of the run that it finishes, and of those that that run finished.
    """

    def __init__(self, title: str = "", drawing: Drawing | None = None) -> None:
        drawing = drawing or Drawing([], [])
        self.title, strokes = title, Lines.from_strokes(drawing.strokes)
        ink, seen, before = NO_LINES, set(), drawing.remainder_of
        whole, names = strokes, drawing.pens
        with contextlib.suppress(Refusal):  # An earlier run's folder may be gone.
            while before and before not in seen:
                seen.add(before)
                run = load_run(before)
                ink, before = run.ink().then(ink), run.summary.get("remainder_of", "")
                whole, names = Lines.from_strokes(run.strokes), run.pens  # It keeps its colours.
        self.pens = Pens(whole, names, drawing.pen_colors)
        numbers = dict(zip(names, self.pens.of_strokes, strict=True))
        own = np.array([numbers.get(pen, 0) for pen in drawing.pens], dtype=np.intp)
        self.plan = self._thinned(strokes, own)
        self.earlier = self._thinned(ink, self.pens.of_lines(ink))

    @classmethod
    def of_run(cls, folder: Path) -> "Sheet":
        """Read the sheet of a run, which may still be under way."""
        summary, strokes = read_summary(folder), read_strokes(folder)
        kept = {key: summary[key] for key in ("remainder_of", "pen_colors") if key in summary}
        return cls(name_of(summary), Drawing(strokes, pens_of(summary, len(strokes)), **kept))

    def _thinned(self, lines: Lines, pens: Indices) -> Coloured:
        parts = (part for part in self.pens.sort(lines, pens) if len(part[2]))
        coloured: Coloured = {}
        for _, colour, own in parts:  # Where there are many pens, some share a colour.
            coloured[colour] = np.vstack([coloured.get(colour, NOTHING), shown_segments(own)])
        return coloured

    def by_pen(self, segments: Array) -> Coloured:
        """Sort the segments (k, 2, 3) of ink by their pens. Each unbroken line has one pen."""
        if not len(segments):
            return {}
        flat = segments[..., :2]
        apart = np.abs(flat[:, 0] - np.roll(flat[:, 1], 1, axis=0)).max(axis=1) > 1e-9
        apart[0] = True
        ink = Lines(flat.reshape(-1, 2), np.column_stack([apart, np.zeros_like(apart)]).ravel())
        colours = np.array(self.pens.colours)[self.pens.of_lines(ink)[ink.numbers[::2]]]
        return {colour: segments[colours == colour] for colour in self.pens.colours}

    def key(self) -> list[dict[str, str]]:
        """List the pens that have a name, each with its colour."""
        pens = zip(self.pens.names, self.pens.colours, strict=True)
        return [{"name": in_words(pen), "colour": colour} for pen, colour in pens if pen]

    def colour_of(self, pen: str) -> str:
        """Return a pen's colour, or nothing if the sheet has no such pen."""
        return dict(zip(self.pens.names, self.pens.colours, strict=True)).get(pen, "")

    def thumbnail(self) -> str:
        """Return a small picture of the strokes, as a data URI."""
        points, size = np.vstack(list(self.plan.values()))[..., :2], 2 * np.array(THUMBNAIL)
        low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
        scale = 0.86 * (size / np.maximum(high - low, 1e-3)).min() * np.array([1, -1])
        picture = Image.new("RGB", tuple(size), "white")
        pen = ImageDraw.Draw(picture)
        for colour, segments in self.plan.items():
            pixels = (segments[..., :2] - (low + high) / 2) * scale + size / 2
            for ends in pixels.reshape(-1, 4).tolist():
                pen.line(ends, colour, width=2 if len(points) > 1500 else 5)
        picture.reduce(2).save(data := io.BytesIO(), "PNG")
        return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"


def packed(lines: Coloured) -> list[tuple[str, str]]:
    """Give the page each colour with its segments' x and y, mm, as 32-bit floats in base64."""
    return [
        (colour, base64.b64encode((1e3 * segments[..., :2]).astype("<f4").tobytes()).decode())
        for colour, segments in lines.items()
    ]
