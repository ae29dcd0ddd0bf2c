"""Batman's drawing time beside quintic stops and toppra, and the planning of a large drawing."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import toppra
from rows import Row
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial import KDTree

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry.plane import spread
from armdraw_artwork.shapes import batman
from armdraw_core.pen_path import INK_HEIGHT, PenPath
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path, stroke_track
from armdraw_trajectories.timing.polylines import norm
from armdraw_trajectories.timing.track import Track

BRISK = DrawingOptions(speed=100, accel=1000, tolerance=0.05)
POLYGON_SIDES = 64
GRID_STEP = 5e-5


def measure() -> list[Row]:
    """Measure the drawing times, then the planning times."""
    return [*_batman_rows(), *_planning_rows()]


def _batman_rows() -> list[Row]:
    cell, drawing = load_cell(), batman(BRISK)
    path = plan_path(drawing, BRISK, cell)
    stopping = plan_path(drawing, BRISK.model_copy(update={"timing": "quintic"}), cell)
    ours, quintic = (_checked_draw_time(drawing, each) for each in (path, stopping))
    stroke = float(np.ptp(path.stroke_times))
    peer = _toppra_time(stroke_track(drawing, BRISK, cell))
    return [
        Row(
            "Batman's drawing time, first ink to last",
            f"{ours:.2f} s",
            f"quintic stops: {quintic:.2f} s ({quintic / ours:.2f} times as long)",
            "1.8 times as fast",
            quintic >= 1.8 * ours,
        ),
        Row(
            "Batman's stroke, on the same blended path",
            f"{stroke:.2f} s ({stroke / peer - 1:+.1%})",
            f"toppra: {peer:.2f} s",
            "within 3% or better",
            stroke <= 1.03 * peer,
        ),
    ]


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise AssertionError(f"The timing benchmark found a wrong answer: {what}.")


def _require_limits(
    velocity: Array, acceleration: Array, options: DrawingOptions, slack: float = 1
) -> None:
    _require(1000 * norm(velocity).max() <= slack * options.speed, "too fast")
    _require(1000 * norm(acceleration).max() <= slack * options.accel, "too much acceleration")


def _checked_draw_time(drawing: Drawing, path: PenPath) -> float:
    """Return the time from first ink to last, s, after checking the limits and the tolerance."""
    times = np.arange(0, path.duration, 1e-4)
    tip, velocity, acceleration = path.position.sample(times)
    ink = tip[:, 2] < INK_HEIGHT
    _require_limits(velocity[ink], acceleration[ink], BRISK)
    (stroke,) = drawing.strokes
    asked = np.linspace(stroke[:-1], stroke[1:], 2000).reshape(-1, 2)
    for one, other in ((asked, tip[ink, :2]), (tip[ink, :2], asked)):
        _require(1000 * KDTree(other).query(one)[0].max() <= BRISK.tolerance, "off the drawing")
    return float(np.ptp(times[ink]))


class _TrackPath(toppra.interpolator.AbstractGeometricPath):
    """A track by its arc length, with its exact derivatives."""

    def __init__(self, track: Track) -> None:
        self.track = track

    dof = 2

    @property
    def path_interval(self) -> Array:
        return np.array([0, self.track.length.sum()])

    def __call__(self, distances: Array, order: int = 0) -> Array:
        flat = np.atleast_1d(distances)
        cells = np.searchsorted(self.track.distance, flat, "right") - 1
        along = flat - self.track.distance[cells]
        tangent, normal = self.track.axes(cells, along)
        bend = self.track.curvature[cells, None] * normal
        values = (self.track.position(cells, along), tangent, bend)[order]
        return values[:, :2].reshape(*np.shape(distances), 2)


class _TipLimits(toppra.constraint.LinearConstraint):
    """The tip's limits. toppra takes linear bounds, so a polygon stands for the circle."""

    def __init__(self) -> None:
        super().__init__()
        self.identical = True

    def compute_constraint_params(self, path: _TrackPath, grid: Array) -> tuple:
        angles = 2 * np.pi * np.arange(POLYGON_SIDES) / POLYGON_SIDES
        sides = np.column_stack([np.cos(angles), np.sin(angles)])
        bounds = np.full(POLYGON_SIDES, BRISK.accel / 1000)
        squares = np.tile([0, (BRISK.speed / 1000) ** 2], (len(grid), 1))
        return path(grid, 1), path(grid, 2), np.zeros((len(grid), 2)), sides, bounds, None, squares


def _toppra_time(track: Track) -> float:
    """Return toppra's duration for a track without a stop, s, once its answer is checked."""
    _require(track.from_rest.sum() == 1, "toppra is not told of stops")
    counts = np.maximum(np.ceil(track.length / GRID_STEP), 4).astype(np.intp)
    cells, rank = spread(counts)
    path = _TrackPath(track)
    grid = track.distance[cells] + track.length[cells] * rank / counts[cells]
    grid = np.append(grid, path.path_interval[1])
    solver = toppra.algorithm.TOPPRA([_TipLimits()], path, grid, solver_wrapper="seidel")
    pushes, speeds, _ = solver.compute_parameterization(0, 0)
    tangent, bend, speed = path(grid[:-1], 1), path(grid[:-1], 2), speeds[:-1, None]
    _require_limits(tangent * speed, tangent * pushes[:, None] + bend * speed**2, BRISK, 1.005)
    return float(np.sum(2 * np.diff(grid) / (speeds[:-1] + speeds[1:])))


def scribbles(count: int) -> Drawing:
    """Return ``count`` wavy strokes of 20 points, each about 19 mm long, in rows across A4."""
    rng = np.random.default_rng(0)
    headings = rng.uniform(0, 2 * np.pi, (count, 1)) + rng.normal(0, 0.4, (count, 20)).cumsum(1)
    steps = rng.uniform(0.0005, 0.0015, (count, 20, 1)) * np.dstack(
        [np.cos(headings), np.sin(headings)]
    )
    row, column = np.divmod(np.arange(count), 100)
    starts = np.column_stack([np.where(row % 2, 99 - column, column) * 0.0022, row * 0.0028])
    return Drawing(list((starts - [0.11, 0.07])[:, None] + steps.cumsum(1)), ["black"] * count)


def _plan_scribbles(count: int, repeats: int) -> tuple[float, float, float, float]:
    """Return the median CPU times to plan and check, the time to draw (s), and peak memory, GB."""
    cell, drawing, options = load_cell(), scribbles(count), DrawingOptions()
    runs = []
    for _ in range(repeats):
        began = time.process_time()
        path = plan_path(drawing, options, cell)
        planned = time.process_time()
        make_plan(cell, path, cell.arm.home)
        runs.append((planned - began, time.process_time() - planned))
    planning, checking = np.median(runs, axis=0).tolist()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9

    spline = CubicHermiteSpline(path.position.times, path.position.values, path.position.rates)
    inking = spline.x[path.position.values[:, 2] < INK_HEIGHT]
    _require_limits(spline(inking, 1), spline(inking, 2), options)
    misses = spline(path.stroke_times)[..., :2] - [stroke[[0, -1]] for stroke in drawing.strokes]
    _require(1000 * norm(misses.reshape(-1, 2)).max() <= options.tolerance, "off the drawing")
    return planning, checking, path.duration, memory


def _planning_rows() -> list[Row]:
    # A process of its own, so that the peak memory is this job's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        # The sizes take turns, so that a change in the machine's load falls on both.
        runs = list(pool.map(_plan_scribbles, [500, 5000, 500, 5000, 500], [3, 1, 3, 1, 3]))
    tenth = float(np.mean(runs[0::2], axis=0)[:2].sum())
    planning, checking, drawing, _ = np.mean(runs[1::2], axis=0).tolist()
    memory = runs[-1][3]
    total = planning + checking
    what = "Planning 100,000 points in 5,000 strokes"
    return [
        Row(
            f"{what}, with the joint check",
            f"{total:.1f} s (timing {planning:.1f} s, check {checking:.1f} s)",
            f"drawing them: {drawing:.0f} s ({drawing / total:.0f} times as long)",
            "300 times as fast",
            drawing >= 300 * total,
        ),
        Row(
            f"{what}, growth",
            f"{total / tenth:.1f} times as long",
            f"a tenth of that drawing: {tenth:.2f} s",
            "at most 12 times",
            total <= 12 * tenth,
        ),
        Row(f"{what}, peak memory", f"{memory:.2f} GB", "", "under 1 GB", memory < 1),
    ]
