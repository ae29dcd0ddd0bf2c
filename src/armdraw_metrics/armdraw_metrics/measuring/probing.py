"""Where to touch the sheet, and its height map from the trace of those touches."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from armdraw_common.errors import RunFailure
from armdraw_metrics.recording.contact_log import SENSED
from armdraw_metrics.storage.run import PEN, Run
from armdraw_model.arrays import Array
from armdraw_model.height_map import HeightMap

AT_THE_POINT = 0.0005
"""A row of the trace belongs to a touch if the tip is this near to its place, m."""

ABOVE = 0.009
"""A touch is fitted from its lowest row up to this much higher, m."""

SPIKE = 1.0
"""A reading that is this far from the median of its neighbours is replaced by that, N."""

UNLIKE = 3.0
"""A touch is false if its stiffness differs from the others' by this factor."""


@dataclass(frozen=True)
class Grid:
    """Lines ``x`` and ``y`` in ``paper``, m, whose crossings are touched."""

    x: Array
    y: Array

    @property
    def points(self) -> Array:
        """The crossings, row by row, (n, 2)."""
        return np.stack(np.meshgrid(self.x, self.y), axis=-1).reshape(-1, 2)

    @property
    def checks(self) -> Array:
        """Centres of cells, spread over the sheet, (k, 2). A map is least certain there."""
        count = max(2, len(self.points) // 8)
        shares = np.column_stack([(np.arange(count) + 0.5) / count, np.arange(count) * 0.618 % 1])
        centres = [(lines[1:] + lines[:-1]) / 2 for lines in (self.x, self.y)]
        picks = [at[(len(at) * s).astype(int)] for at, s in zip(centres, shares.T, strict=True)]
        return np.unique(np.column_stack(picks), axis=0)

    def route(self) -> Array:
        """Return all touches in their order, (n + k, 2): the rows to and fro, then the checks."""
        rows = self.points.reshape(len(self.y), -1, 2)
        rows[1::2] = rows[1::2, ::-1].copy()
        return np.vstack([*rows, self.checks[::-1] if len(self.y) % 2 else self.checks])


@dataclass(frozen=True)
class Survey:
    """What probing found.

    Attributes:
        heights: Through the grid's touches.
        checks: The other touches, (k, 3), m.
        stiffness: Of the pen on the sheet, N/m, if a sensor felt it.
    """

    heights: HeightMap
    checks: Array
    stiffness: float | None

    @property
    def misses(self) -> Array:
        """How far each check is above the map, (k,), m."""
        return self.checks[:, 2] - self.heights.at(self.checks)

    @property
    def residual(self) -> float:
        """The largest miss, m."""
        return float(np.abs(self.misses).max())

    def section(self) -> dict[str, object]:
        """Return the paper's ``height_map`` for ``update_cell_file``."""
        x, y, z = self.heights.x, self.heights.y, self.heights.z
        ends = {"x_m": x[[0, -1]].round(7), "y_m": y[[0, -1]].round(7)}
        return ends | {"z_m": z.round(6) + 0.0, "residual_m": round(self.residual, 7)}


def survey(run: Run, grid: Grid, step: float = 0.0) -> Survey:
    """Find each touch's height from the measured joints and the sensor's readings.

    With ``step``, m, there was no sensor: the sheet is taken to lie within the last step down.
    """
    places = np.vstack([grid.points, grid.checks])
    x, y, z = (run.trace[name] for name in PEN)
    touches = [np.flatnonzero(np.hypot(x - px, y - py) < AT_THE_POINT) for px, py in places]
    if not all(map(len, touches)) or not (step or SENSED in run.trace):
        raise RunFailure(f"The trace in {run.folder} lacks a touch, or its force. Probe again.")
    touches = [rows[z[rows] < z[rows].min() + ABOVE] for rows in touches]
    stiffness = None
    if step:
        heights = np.array([z[rows].min() + step / 2 for rows in touches])
    else:
        force = _without_spikes(run.trace[SENSED])
        slopes = np.array([fit_touch(z[rows], force[rows])[1] for rows in touches])
        ratios, stiffness = slopes / np.median(slopes), float(slopes.mean())
        for place in places[~((ratios > 1 / UNLIKE) & (ratios < UNLIKE))]:
            raise RunFailure(
                f"At x = {1e3 * place[0]:.0f} mm, y = {1e3 * place[1]:.0f} mm the force did not "
                "rise as at the other touches. Check the sensor and its cable, and probe again."
            )
        heights = np.array([fit_touch(z[rows], force[rows], stiffness)[0] for rows in touches])
    on_grid, checked = np.split(heights, [len(grid.points)])
    fitted = HeightMap(grid.x, grid.y, on_grid.reshape(len(grid.y), -1))
    return Survey(fitted, np.column_stack([grid.checks, checked]), stiffness)


def _without_spikes(force: Array) -> Array:
    median = np.median(sliding_window_view(np.pad(force, 2, mode="edge"), 5), axis=1)
    return np.where(np.abs(force - median) > SPIKE, median, force)


def fit_touch(z: Array, force: Array, stiffness: float | None = None) -> tuple[float, float]:
    """Fit  force = bias + k max(surface - z, 0)  by least squares, and return the surface and k.

    A pen must press well beyond the noise before its touch is certain. The fit looks back from
    there to where the force began. It tries 61 heights for the surface, three times, each time
    closer round the best. If ``stiffness`` is given, k is not fitted.
    """
    best, force = (z.min() + z.max()) / 2, force - force.mean()
    for width in np.ptp(z) / 2 * np.array([1, 0.04, 0.002]):
        surfaces = best + np.linspace(-width, width, 61)
        depths = np.maximum(surfaces[:, None] - z, 0)
        depths -= depths.mean(axis=1, keepdims=True)
        products, squares = depths @ force, (depths**2).sum(axis=1) + 1e-30
        k = np.full(len(surfaces), stiffness) if stiffness else products / squares
        chosen = int(np.argmin(k**2 * squares - 2 * k * products))
        best = surfaces[chosen]
    return float(best), float(k[chosen])
