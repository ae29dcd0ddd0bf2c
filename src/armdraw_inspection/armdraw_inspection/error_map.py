"""The report's map of a picture's ink: coloured by its error, over the strokes and their gaps."""

import itertools

import numpy as np

from armdraw_inspection.comparison import Comparison
from armdraw_inspection.outline import Points
from armdraw_inspection.strokes import pairs
from armdraw_metrics.measuring.lines import Flags, Lines
from armdraw_metrics.reports.chart import Chart, Curve
from armdraw_metrics.reports.plots import LIMIT_COLOUR, STROKE_COLOUR, sheet_curve, sheet_panel

BANDS = (0.2, 0.5, 1.0, 2.0)
"""The errors at which the colour changes, mm."""

COLOURS = ("#0b62a4", "#1a8f5f", "#c79100", "#d9541e", "#8b1a4f")
GAP_COLOUR = "#ff9de2"

GRAIN = 4e-4
"""Each square of this size shows one point of ink, its worst, m."""


def error_map(ink: Comparison) -> Chart:
    """Make the map."""
    curves = [
        sheet_curve(_strokes(ink, np.ones_like(ink.inked)), STROKE_COLOUR, "asked for", 1.3),
        sheet_curve(_strokes(ink, ~ink.inked), GAP_COLOUR, "gap", 4),
    ]
    order = np.argsort(-ink.strays)
    shown = order[np.unique(np.round(ink.middles[order] / GRAIN), return_index=True)[1]]
    band = np.searchsorted(BANDS, 1e3 * ink.strays[shown])
    between = (f"{low:g} to {high:g} mm" for low, high in itertools.pairwise(BANDS))
    labels = (f"within {BANDS[0]:g} mm", *between, f"over {BANDS[-1]:g} mm")
    for number, (colour, label) in enumerate(zip(COLOURS, labels, strict=True)):
        curves.append(_dots(ink.middles[shown[band == number]], colour, label, 2))
    curves.append(_dots(ink.ignored[:200], "#566070", "ignored", 1, "cross"))
    places, errors = np.append(ink.middles, ink.strokes.points), np.append(ink.strays, ink.misses)
    curves.append(_dots(places[[errors.argmax()]], LIMIT_COLOUR, "largest error", 1.3, "ring"))
    return Chart([[sheet_panel([curve for curve in curves if len(curve.x)])]])


def _strokes(ink: Comparison, chosen: Flags) -> Lines:
    lines = Lines.from_samples(pairs(ink.strokes.points), chosen)
    return Lines(lines.points, lines.starts | (np.diff(ink.strokes.stroke[chosen], prepend=-1) > 0))


def _dots(points: Points, colour: str, label: str, width: float, style: str = "") -> Curve:
    x, y = 1e3 * np.insert(pairs(points), np.arange(len(points)), np.nan, axis=0).T
    return Curve(x, y, colour, label, width, style)
