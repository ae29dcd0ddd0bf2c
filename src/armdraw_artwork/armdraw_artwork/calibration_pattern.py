"""The pattern that ``armdraw calibrate`` reads: marks, each with the pen held its own way.

An error of the sheet moves all marks alike. An error of the pen's tip turns with the pen.
"""

import itertools

import numpy as np

from armdraw_artwork.artwork import PaperSize
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.shapes import PEN
from armdraw_common.errors import Refusal

TURNS = (90, 0, -90)
TILTS = ((20, 0), (0, 20), (-20, 0), (0, -20))
"""The pen's turn about its axis, and then its roll and pitch, in degrees."""

PLACES = ((0, 9, 6, 11), (2, 7, 8, 1), (3, 4, 5, 10))
"""Each one's cell in a grid of 4 by 3. They are mixed, so that no stretch looks like a bent pen."""

SHARE, LARGEST, SMALLEST = 0.7, (0.2, 0.14), (0.1, 0.06)
"""The grid takes this share of the sheet's sides, within these lengths, m."""

MARK = np.array([[-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])
"""An L, which also tells which way up the sheet is."""


def calibration_pattern(paper_size: PaperSize) -> Drawing:
    """Return the pattern, in the middle of a sheet."""
    from scipy.spatial.transform import Rotation  # The other shapes start without SciPy.

    size = np.minimum(SHARE * np.sort(paper_size)[::-1], LARGEST)
    if (size < SMALLEST).any():
        raise Refusal("The sheet is too small for the calibration pattern. Use A6 or larger.")
    pitch = size / (4, 3)
    rows, columns = np.divmod(np.ravel(PLACES), 4)
    centres = np.column_stack([columns - 1.5, rows - 1]) * pitch
    if paper_size[1] > paper_size[0]:
        centres = centres[:, ::-1]
    angles = [(turn, *tilt) for turn, tilt in itertools.product(TURNS, TILTS)]
    rotations = Rotation.from_euler("zxy", angles, degrees=True).as_rotvec().repeat(2, axis=0)
    strokes = [centre + 0.4 * pitch.min() * MARK for centre in centres]
    return Drawing(strokes, [PEN] * len(strokes), rotations=rotations)
