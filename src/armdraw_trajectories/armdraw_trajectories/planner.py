"""From a drawing to the pen's timed path. docs/timing.md explains the steps and the guarantee."""

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.geometry.plane import as_points, distances_along, owners
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories import profiles
from armdraw_trajectories.draping import drape
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.timing import pen_up
from armdraw_trajectories.timing.budget import LONGEST_TRACK, Budget
from armdraw_trajectories.timing.estimates import least_duration
from armdraw_trajectories.timing.heights import Heights
from armdraw_trajectories.timing.limits import joint_limits
from armdraw_trajectories.timing.optimal import time_optimally
from armdraw_trajectories.timing.polylines import Polylines, simplify
from armdraw_trajectories.timing.smoothing import TrackTiming, b_spline, sample_into
from armdraw_trajectories.timing.stops import stop_at_corners, time_with_stops
from armdraw_trajectories.timing.track import Track, blend

_PROFILES = {"cubic": profiles.cubic(0, 1, 1), "quintic": profiles.quintic(0, 1, 1)}


def plan_path(drawing: Drawing, options: DrawingOptions, cell: Cell) -> PenPath:
    """Time the drawing, from rest above its first point to rest above its last.

    The path keeps the options' limits while it inks, and the joints' limits throughout. Where the
    arm cannot follow it at all, it is timed all the same, for the plan's check to name the place.

    Raises:
        Refusal: If the options do not suit the cell, or the drawing is empty or too long.
    """
    cell.arm.robot.require("draws")
    options = options.for_cell(cell)
    _check(drawing, options, cell)
    budget = Budget.of(options)
    strokes, limits = joint_limits(
        stroke_track(drawing, options, cell), cell, learns=options.learns
    )
    limits = limits.with_tip(budget.speed, budget.accel)
    inking: TrackTiming
    if options.timing == "optimal":
        inking = time_optimally(strokes, limits)
    else:
        inking = time_with_stops(strokes, limits, _PROFILES[options.timing])
    moves, travelling = _pen_up_moves(strokes, options, cell)

    durations = np.empty(2 * len(drawing.strokes) + 1)  # Moves and strokes alternate.
    durations[0::2] = travelling.durations
    durations[1::2] = np.maximum(inking.durations, budget.shortest_stroke)
    landing = int(np.ceil(pen_up.landing_rest(cell) / budget.tick))
    budget.check_duration(durations.sum() + landing * budget.tick * len(drawing.strokes))
    rows, ticks = _schedule(durations / budget.tick, cell.can_lift, landing)
    controls = np.empty((round(rows[-1] + ticks[-1]) + 1, 3 if strokes.rotations is None else 6))
    sample_into(controls, rows[0::2], ticks[0::2], moves, travelling)
    sample_into(controls, rows[1::2], ticks[1::2], strokes, inking)
    for rested in range(1, landing):
        starts = rows[1::2].astype(np.intp)
        controls[starts - rested] = controls[starts]

    spline = b_spline(controls, budget.tick, budget.accel)
    stroke_times = (1 + np.column_stack([rows, rows + ticks])[1::2]) * budget.tick
    position = Spline(spline.times, spline.values[:, :3], spline.rates[:, :3])
    rotation = Spline(spline.times, spline.values[:, 3:], spline.rates[:, 3:])
    flat = PenPath(position, stroke_times, None if strokes.rotations is None else rotation)
    return drape(flat, options, cell)


def stroke_track(drawing: Drawing, options: DrawingOptions, cell: Cell) -> Track:
    """Return the strokes with their corners blended, at the height at which they are drawn."""
    tolerance, leeway = options.tolerance / 1000, Budget.of(options).leeway
    piece, height = owners(drawing.strokes), Heights.of(options, cell).drawing
    points = np.column_stack([np.concatenate(drawing.strokes), np.full(len(piece), height)])
    if drawing.heights is not None:  # Only an end that is on the paper presses.
        ends = drawing.heights + cell.press_depth * (drawing.heights != 0)
        points = np.concatenate(list(map(_climbing, drawing.strokes, height + ends.reshape(-1, 2))))
    lines = Polylines(points, piece, np.full(len(piece), leeway)).without_repeats()
    lines = simplify(lines, tolerance / 4)
    if options.timing != "optimal":
        lines = stop_at_corners(lines, 0.75 * tolerance)
    if drawing.rotations is None or not cell.can_lift:
        return blend(lines)
    return blend(lines, drawing.rotations.reshape(-1, 2, 3))


def _climbing(stroke: Array, heights: Array) -> Array:
    """Return a stroke (n, 3) that climbs evenly from the first of two heights to the last."""
    along = distances_along(as_points(stroke))
    shares = along / along[-1] if along[-1] else np.linspace(0, 1, len(stroke))
    return np.column_stack([stroke, np.interp(shares, (0, 1), heights)])


def _schedule(ticks: Array, can_lift: bool, landing: int) -> tuple[Array, Array]:
    """Return when each piece starts and how long it lasts, in ticks, from the least that it needs.

    A pen that lifts goes from piece to piece without a pause, and smoothing rounds each landing as
    it does any corner. The pen rests for a tick before its first stroke and after its last. One
    that slides rests at every end, so that no part of a slide is smoothed into the ink. Before
    every stroke, the pen rests for at least ``landing`` ticks.
    """
    rests = np.ones(len(ticks), dtype=int)  # The ticks of rest after each piece.
    rests[1:-2] = not can_lift
    rests[:-1:2] = np.maximum(rests[:-1:2], landing)
    # A whole number of 1/1024 ticks adds up exactly. A piece before a rest ends on a whole tick.
    ends = np.cumsum(np.ceil(ticks * 1024) / 1024)
    stretches = np.zeros(len(ticks))
    stretches[rests > 0] = -np.diff(ends[rests > 0], prepend=0) % 1
    ticks = np.diff(ends, prepend=0) + stretches
    return np.cumsum(ticks + rests) - ticks - rests, ticks


def _pen_up_moves(strokes: Track, options: DrawingOptions, cell: Cell) -> tuple[Track, TrackTiming]:
    """Lay out and time the moves before, between and after the strokes."""
    turns = None if strokes.rotations is None else pen_up.between(strokes.rotations)
    moves = blend(pen_up.moves_around(strokes.ends, Heights.of(options, cell)), turns)
    moves, limits = joint_limits(moves, cell, "Timing the moves between strokes", options.learns)
    return moves, time_optimally(moves, pen_up.tip_limits(moves, limits, options, cell))


def _check(drawing: Drawing, options: DrawingOptions, cell: Cell) -> None:
    if not drawing.strokes or not all(len(stroke) for stroke in drawing.strokes):
        raise Refusal("The drawing is empty, or has an empty stroke. Give every stroke a point.")
    if not np.isfinite(np.concatenate(drawing.strokes)).all():
        raise Refusal("A point of the drawing is not a finite number. Correct or remove it.")
    if drawing.rotations is not None and len(drawing.rotations) != 2 * len(drawing.strokes):
        raise Refusal("A pen that turns needs a first and a last rotation for every stroke.")
    if drawing.heights is not None and len(drawing.heights) != 2 * len(drawing.strokes):
        raise Refusal("A pen that leaves the paper needs a first and a last height in each stroke.")
    if drawing.heights is not None and not cell.can_lift:
        raise Refusal(f"{cell.arm.name} cannot lift its pen. Give poses with a Z of 0.")
    length = drawing.pen_down_length + drawing.pen_up_length
    if length > LONGEST_TRACK:
        raise Refusal(
            f"The pen would cover {length:.0f} m, and one plan holds {LONGEST_TRACK:.0f} m. "
            "Make the drawing smaller, or split it."
        )
    Budget.of(options).check_duration(least_duration(drawing.strokes, options, cell, ordered=True))
