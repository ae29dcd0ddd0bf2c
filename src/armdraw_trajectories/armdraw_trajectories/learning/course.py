"""One pen's path as the law sees it: its samples, its limits, and how well a trial drew it."""

import dataclasses
from functools import cached_property

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_core import correction
from armdraw_core.pen_path import INK_HEIGHT, PenPath
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

REST = 0.4
"""The pen rests for so long before and after its path, s. A correction fades in and out there."""

NEAR, IN_TRAVEL = 0.0012, 0.003
"""Higher than ``NEAR`` over the paper, m, the square of an error counts only by ``IN_TRAVEL``."""

MARGINS = (0.95, 0.8, 0.6, 0.4)
"""How much of the limits the law uses: the first of these at which the scheme's check passes.

The law sees only samples of the plan, and on the paper the joints move a little unlike in the air.
"""


def with_rests(path: PenPath) -> PenPath:
    """Return the path with a ``REST`` at both ends."""

    def rested(spline: Spline) -> Spline:
        times = np.concatenate([[0], spline.times + REST, [spline.duration + 2 * REST]])
        values = np.pad(spline.values, ((1, 1), (0, 0)), mode="edge")
        return Spline(times, values, np.pad(spline.rates, ((1, 1), (0, 0))))

    rotation = path.rotation and rested(path.rotation)
    return PenPath(rested(path.position), path.stroke_times + REST, rotation)


@dataclasses.dataclass(frozen=True, eq=False)
class Course:
    """A part of a drawing, with the ``tips`` and the ``joints`` that its rehearsal's check gave.

    Attributes:
        surface: The height of the sheet, or of the plane that stands for it under --air, m.
    """

    drawing: Drawing
    tips: Array
    joints: Array
    cell: Cell
    surface: float

    @property
    def weights(self) -> Array:
        """How much the error matters at each sample, (n,). A stroke in the air matters wholly."""
        low = self.cell.height_of(self.tips) < self.surface + NEAR
        return np.where(low | (self.drawing.heights is not None), 1.0, IN_TRAVEL)

    @cached_property
    def _turns(self) -> Array:
        """How the joints turn for a step of the tip along each axis, (n, dof, 3), rad/m."""
        steps = (np.tile(axis, (len(self.tips), 1)) for axis in np.eye(3))
        return np.stack([self.cell.joint_rates(self.joints, step) for step in steps], axis=2)

    def usage(self, offsets: Array, margin: float = MARGINS[0]) -> Array:
        """Return the share, (n,), that a correction takes of what the scheme's check allows."""
        cell, arm, tips = self.cell, self.cell.arm, self.tips + offsets
        command = correction.through(self.joints + np.einsum("njk,nk->nj", self._turns, offsets))
        _, rates, accelerations = command.sample(command.times)
        speeds = np.linalg.norm(correction.through(tips).rates, axis=1)
        too_deep = -cell.height_of(tips) - cell.press_depth
        shares = [
            np.abs(accelerations / arm.max_acceleration).max(axis=1),
            speeds / (cell.safety.speed_cap or np.inf),
            np.linalg.norm(offsets, axis=1) / correction.furthest(cell, self.tips),
            too_deep / max(cell.max_depth() - cell.press_depth, 1e-6),
        ]
        # The plan itself may take the joints nearer than that margin to their speed limits.
        return np.maximum(np.max(shares, axis=0) / margin, np.abs(rates / arm.max_velocity).max(1))

    def errors(self, measured: Array) -> tuple[float, Array, Array]:
        """Measure a trial against the strokes, by where its tip would have inked.

        Returns:
            The largest distance either way, m; each inking sample's distance, m; and the length
            that each stands for, m. Where nothing would ink, the distances are those to the plan.
        """
        inks = self.cell.height_of(measured) < self.surface + INK_HEIGHT
        lengths = np.linalg.norm(np.gradient(measured[:, :2], axis=0), axis=1) + 1e-9
        if self.drawing.heights is not None or not inks.any():
            distances = np.linalg.norm(measured - self.tips, axis=1)
            return float(distances.max()), distances, lengths
        rows, strokes = np.flatnonzero(inks), self.drawing.strokes
        ink = np.split(measured[rows, :2], 1 + np.flatnonzero(np.diff(rows) > 1))
        distances = _distances(ink, strokes)
        return float(max(distances.max(), _distances(strokes, ink).max())), distances, lengths[rows]


def _distances(lines: list[Array], others: list[Array]) -> Array:
    """Return how far each point of some lines is from the nearest of the others, m."""
    import shapely

    ends = [np.stack([line, np.vstack([line[1:], line[-1:]])], axis=1) for line in others]
    tree = shapely.STRtree(shapely.linestrings(np.concatenate(ends)))
    points = shapely.points(np.concatenate(lines))
    return tree.query_nearest(points, return_distance=True, all_matches=False)[1]
