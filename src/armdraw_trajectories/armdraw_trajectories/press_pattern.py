"""The test pattern for the press depth: lines across the sheet, over a ruler of depths."""

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.text.typesetting import read_text
from armdraw_common.errors import Refusal
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions

SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Where the ruler has its marks, as shares of the sheet's width, and so of the press depth."""

HEIGHTS = (0.35, 0.1, -0.15)
"""Where the lines lie, as shares of the sheet's height from its centre."""


def press_pattern(cell: Cell) -> Drawing:
    """Return the pattern for ``--ramp``. Each mark is labelled with its own depth, in mm."""
    if not cell.press_depth:
        raise Refusal(
            "The pattern presses from not at all to the cell's press depth, and there is none. Set "
            "press_depth_m under pen in the --cell file to the most that you want to try, such "
            "as 0.002, within the travel of the pen's spring."
        )
    width, height = cell.paper_size
    ends = width * np.array([-0.45, 0.45])
    strokes = [
        np.column_stack([ends[:: (-1) ** row], np.full(2, share * height)])
        for row, share in enumerate(HEIGHTS)
    ]
    size = min(width / 40, height / 12)
    for share in reversed(SHARES):
        top = np.array([(share - 0.5) * width, -0.25 * height])
        label = f"{1000 * share * cell.press_depth:.2f}"
        letters = read_text(label, DrawingOptions(text_height=1000 * size)).strokes
        strokes += [top - [[0, 0], [0, size]], *(top - (0, 2.5 * size) + each for each in letters)]
    return Drawing(strokes, [""] * len(strokes))
