"""The part of a run's report that shows what its rehearsals learnt."""

from collections.abc import Iterator

import numpy as np

from armdraw_metrics.reports.chart import Axis, Chart, Curve, Panel
from armdraw_metrics.reports.page import COLOURS, Section
from armdraw_metrics.storage.summary import Summary, error_of

TITLE = "The error by trial"
KINDS = {"max": "largest error", "rms": "RMS error"}


def learning_sections(summary: Summary) -> Iterator[Section]:
    """Yield the learning curve of a run that rehearsed, with the drawing as its last point."""
    if not (learning := summary.get("learning")):
        return
    trials, drawn = learning["trials"], error_of(summary)
    if not trials:
        yield Section("The command", learning["outcome"])
        return
    numbers, curves = np.arange(1.0, len(trials) + 2), []
    for (kind, label), colour in zip(KINDS.items(), COLOURS, strict=False):
        errors = np.array([trial[kind] for trial in trials] + [drawn.get(kind, np.nan)]).clip(1e-4)
        curves.append(Curve(numbers, errors, colour, label, 2))
        curves.append(Curve(numbers[-1:], errors[-1:], colour, style="ring"))
    decades = np.log10(np.concatenate([curve.y for curve in curves]))
    low, high = np.floor(np.nanmin(decades)), np.floor(np.nanmax(decades)) + 1
    x = Axis("trial; the ring is the drawing", 0.8, len(numbers) + 0.2, whole=True)
    panel = Panel(curves, x, Axis("path error, mm", 10**low, 10**high, log=True), height=220)
    rows = [[n, *(f"{trial[kind]:.3f}" for kind in KINDS)] for n, trial in enumerate(trials, 1)]
    if drawn:
        rows.append(["The drawing", *(f"{drawn[kind]:.3f}" for kind in KINDS)])
    text = (
        "Each trial ran in the air. Its error is from the drawing's strokes, over the places where "
        f"the pen would have inked. {learning['outcome']}"
    )
    yield Section(TITLE, text, Chart([[panel]]), [["Trial", "Largest, mm", "RMS, mm"], *rows])
