"""How long a drawing takes, without a plan, to order it or refuse it; and where time goes."""

from itertools import product

import numpy as np

from armdraw_artwork.geometry.plane import owners
from armdraw_artwork.ordering.joining import is_closed
from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.timing import pen_up
from armdraw_trajectories.timing.budget import Budget
from armdraw_trajectories.timing.heights import Heights
from armdraw_trajectories.timing.limits import Limits
from armdraw_trajectories.timing.optimal import time_optimally
from armdraw_trajectories.timing.polylines import norm
from armdraw_trajectories.timing.track import blend

_TIMED_GAPS = np.append(0, np.geomspace(5e-5, 0.05, 31))  # m; a longer move only cruises for longer


def move_times(gaps: Array, options: DrawingOptions, cell: Cell | None = None) -> Array:
    """Return how long pen-up moves over ``gaps`` (n,), m, take if no joint slows them, s."""
    heights = Heights.of(options, cell)
    dots = np.zeros((len(_TIMED_GAPS) + 1, 2, 3))
    dots[1:, :, 0], dots[:, :, 2] = np.cumsum(_TIMED_GAPS)[:, None], heights.drawing
    moves = blend(pen_up.moves_around(dots, heights))
    limits = pen_up.tip_limits(moves, Limits.loose(len(moves.length)), options, cell)
    timed = time_optimally(moves, limits).durations[1:-1]
    # A tiny arch may brake harder than a low lift on the spot. The estimate never falls.
    timed = np.minimum.accumulate(timed[::-1])[::-1]
    beyond = np.maximum(gaps - _TIMED_GAPS[-1], 0) / pen_up.TRAVEL_SPEED
    return np.interp(gaps, _TIMED_GAPS, timed) + beyond + pen_up.landing_rest(cell)


def time_spent(paths: list[PenPath], options: DrawingOptions, cell: Cell) -> dict[str, float]:
    """Return where the time from each path's first ink to its last goes, s.

    Lifting is what the moves between strokes would take if they only went up and down.
    """
    inking = sum(float(np.diff(path.stroke_times).sum()) for path in paths)
    between = max(0.0, sum(float(np.ptp(path.stroke_times)) for path in paths) - inking)
    lifts = np.zeros(sum(len(path.stroke_times) - 1 for path in paths))
    lifting = min(between, float(move_times(lifts, options.for_cell(cell), cell).sum()))
    return {"inking": inking, "lifting": lifting, "travelling": between - lifting}


def least_duration(
    strokes: list[Array], options: DrawingOptions, cell: Cell | None = None, ordered: bool = False
) -> float:
    """Return a time, s, that one pen's strokes, each (n, 2) in m, take in any order.

    With ``ordered``, they are drawn as they are given, so the moves between them count in full.
    """
    budget = Budget.of(options)
    points, owner = np.concatenate(strokes), owners(strokes)
    lasts = np.flatnonzero(np.diff(owner, append=-1))
    steps = norm(np.diff(points, axis=0))
    gaps, steps[lasts[:-1]] = steps[lasts[:-1]], 0
    lengths = np.bincount(owner[1:], steps, len(strokes))
    if ordered:
        free_ends = np.full(len(strokes), 2)
    else:
        free_ends = _free_ends(strokes, options.tolerance / 1000)
        gaps = np.zeros(max(free_ends.sum() // 2 - 1, 0))
    # A stroke that is joined to no other runs from rest to rest.
    peak = np.clip(np.sqrt(lengths * budget.accel), 1e-12, budget.speed)
    alone = np.maximum(lengths / peak + peak / budget.accel, budget.shortest_stroke)
    inking = np.where(free_ends == 2, alone, lengths / budget.speed)
    return float(inking.sum() + move_times(gaps, options, cell).sum())


def _free_ends(strokes: list[Array], reach: float) -> Array:
    """Count each stroke's ends, (strokes,), that no other stroke can be joined to.

    Strokes are joined where they are within ``reach``, m: at their ends, and anywhere on a loop.
    """
    from scipy.spatial import KDTree  # Only a very long drawing needs it.

    loops = np.array([is_closed(stroke) for stroke in strokes])
    points, owner = np.concatenate(strokes), owners(strokes)
    is_first, is_last = np.diff(owner, prepend=-1) != 0, np.diff(owner, append=-1) != 0
    joinable = np.flatnonzero(is_first | is_last | loops[owner])
    touches = np.zeros(len(points), dtype=bool)
    # Two points within reach share a square of twice that size in one of four shifted grids.
    for shift in product((0, 0.5), repeat=2):
        column, row = np.floor(points[joinable] / (2 * reach) + shift).astype(np.int64).T
        _, first, square = np.unique(column * 2**32 + row, return_index=True, return_inverse=True)
        strangers = np.bincount(square, owner[joinable] != owner[joinable[first]][square])
        touches[joinable] |= strangers[square] > 0
    # That is generous, so those points are measured too. A tree is slow for points that coincide.
    near, which, copies = np.unique(
        points[touches], axis=0, return_inverse=True, return_counts=True
    )
    if len(near):
        has_neighbour = (copies > 1) | (KDTree(near).query(near, 2)[0][:, 1] <= reach)
        touches[touches] = has_neighbour[which.ravel()]
    on_loops = np.where(np.bincount(owner, touches) > 0, 0, 2)
    return np.where(loops, on_loops, 2 - touches[is_first].astype(int) - touches[is_last])
