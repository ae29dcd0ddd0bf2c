"""From what the user names to a drawing that is placed on the paper and ordered."""

from pathlib import Path

import numpy as np

from armdraw_model.arrays import Array
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions


def load_drawing(what: str, options: DrawingOptions, paper_size: tuple[float, float]) -> Drawing:
    """Read a shape or a CSV file and centre it on the paper."""
    from armdraw_trajectories.shapes import SHAPES

    if what in SHAPES:
        shape = SHAPES[what](options)
        if shape.rotations is not None:
            return shape
        return arrange(shape.strokes, shape.pens, options, paper_size)
    points = np.loadtxt(Path(what), delimiter=",", skiprows=1, ndmin=2) / 1000
    return arrange([points], [""], options, paper_size)


def arrange(
    strokes: list[Array], pens: list[str], options: DrawingOptions, paper_size: tuple[float, float]
) -> Drawing:
    """Centre a client's own strokes, m, on the paper."""
    points = np.concatenate(strokes)
    scale = options.size / 1000 / np.ptp(points, axis=0).max() if options.size else 1.0
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return Drawing([(stroke - centre) * scale for stroke in strokes], pens)
