"""From a drawing to the pen's timed path. docs/timing.md explains the steps and the guarantee."""

from dataclasses import dataclass

import numpy as np

from armdraw_model.cell import Cell
from armdraw_model.errors import Refusal
from armdraw_model.pen_path import PenPath
from armdraw_model.spline import Spline
from armdraw_trajectories import profiles
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.timing import pen_up
from armdraw_trajectories.timing.limits import joint_limits
from armdraw_trajectories.timing.optimal import time_optimally
from armdraw_trajectories.timing.polylines import Polylines, simplify
from armdraw_trajectories.timing.smoothing import Motion, b_spline, sample_into
from armdraw_trajectories.timing.stops import stop_at_corners, time_with_stops
from armdraw_trajectories.timing.track import Track, blend

AIR_HEIGHT = 0.02
"""How much higher a rehearsal runs, m."""

SHORTEST_STROKE = 0.02
"""Even a dot lasts this long, s, so that joint states show it."""

MOST_TICKS = 4_000_000
LONGEST_TRACK = 2000.0
"""What one plan may hold: samples of the motion, and metres of strokes and moves."""

# The controller interpolates joints, not the tip. These shares leave room for the difference.
_SPEED_SHARE, _ACCEL_SHARE, _TOLERANCE_SHARE = 0.999, 0.99, 0.98
_SHORTEST_TICK, _LONGEST_TICK = 0.002, 0.016
_MOST_SMOOTHING = 25e-6
_PROFILES = {"cubic": profiles.cubic(0, 1, 1), "quintic": profiles.quintic(0, 1, 1)}


@dataclass(frozen=True)
class Budget:
    """The options' limits as the planner spends them, in m and s.

    Attributes:
        speed: Of the inking tip.
        accel: Of the inking tip.
        tick: The time between samples of the motion.
        leeway: The part of the tolerance that smoothing leaves for blends.
    """

    speed: float
    accel: float
    tick: float
    leeway: float

    @classmethod
    def of(cls, options: DrawingOptions) -> "Budget":
        """Choose the longest tick at which smoothing costs at most a quarter of the tolerance."""
        tolerance = _TOLERANCE_SHARE * options.tolerance / 1000
        accel = _ACCEL_SHARE * options.accel / 1000
        smoothing = min(tolerance / 4, _MOST_SMOOTHING)
        tick = min(np.sqrt(6 * smoothing / accel), _LONGEST_TICK)
        if options.timing == "cubic":  # Its acceleration jumps at a stop, which a long tick blurs.
            tick /= 2
        tick = max(tick, _SHORTEST_TICK)
        accel = min(accel, 6 * smoothing / tick**2)
        speed = _SPEED_SHARE * options.speed / 1000
        return cls(speed, accel, float(tick), tolerance - accel * tick**2 / 6)


def plan_path(drawing: Drawing, options: DrawingOptions, cell: Cell) -> PenPath:
    """Time the drawing, from rest above its first point to rest above its last.

    The path keeps the options' limits while it inks, and the joints' limits throughout. Where the
    arm cannot follow it at all, it is timed all the same, for the plan's check to name the place.

    Raises:
        Refusal: If the options do not suit the cell, or the drawing is empty or too long.
    """
    _check(drawing, options, cell)
    budget = Budget.of(options)
    strokes, limits = joint_limits(stroke_track(drawing, options, cell), cell)
    limits = limits.with_tip(budget.speed, budget.accel)
    inking: Motion
    if options.timing == "optimal":
        inking = time_optimally(strokes, limits)
    else:
        inking = time_with_stops(strokes, limits, _PROFILES[options.timing])
    moves, travelling = _pen_up_moves(strokes, budget, options, cell)

    # Moves and strokes alternate. Each has both its ends as samples, so the pen lands for a tick.
    durations = np.empty(2 * len(drawing.strokes) + 1)
    durations[0::2] = travelling.durations
    durations[1::2] = np.maximum(inking.durations, SHORTEST_STROKE)
    _check_duration(durations.sum(), budget)
    ticks = np.ceil(durations / budget.tick).astype(np.intp)
    rows = np.append(0, np.cumsum(ticks + 1))
    controls = np.empty((rows[-1], 3 if strokes.rotations is None else 6))
    sample_into(controls, rows[0:-1:2], ticks[0::2], moves, travelling)
    sample_into(controls, rows[1:-1:2], ticks[1::2], strokes, inking)

    spline = b_spline(controls, budget.tick, budget.accel)
    stroke_times = np.column_stack([rows[1:-1:2] + 1, rows[2::2]]) * budget.tick
    position = Spline(spline.times, spline.values[:, :3], spline.rates[:, :3])
    rotation = Spline(spline.times, spline.values[:, 3:], spline.rates[:, 3:])
    return PenPath(position, stroke_times, None if strokes.rotations is None else rotation)


def stroke_track(drawing: Drawing, options: DrawingOptions, cell: Cell) -> Track:
    """Return the strokes with their corners blended, at the height at which they are drawn."""
    tolerance, leeway = options.tolerance / 1000, Budget.of(options).leeway
    piece = np.arange(len(drawing.strokes)).repeat([len(stroke) for stroke in drawing.strokes])
    height = _surface(options) - cell.press_depth if cell.can_lift else 0.0
    points = np.column_stack([np.concatenate(drawing.strokes), np.full(len(piece), height)])
    lines = Polylines(points, piece, np.full(len(piece), leeway)).without_repeats()
    lines = simplify(lines, tolerance / 4)
    if options.timing != "optimal":
        lines = stop_at_corners(lines, 0.75 * tolerance)
    if drawing.rotations is None or not cell.can_lift:
        return blend(lines)
    return blend(lines, drawing.rotations[None])


def _pen_up_moves(
    strokes: Track, budget: Budget, options: DrawingOptions, cell: Cell
) -> tuple[Track, Motion]:
    """Lay out and time the moves before, between and after the strokes."""
    speed = _SPEED_SHARE * min(pen_up.TRAVEL_SPEED, cell.safety.speed_cap or np.inf)
    accel = _ACCEL_SHARE * pen_up.TRAVEL_ACCEL
    if not cell.can_lift:
        moves, limits = joint_limits(blend(pen_up.slides(strokes.ends)), cell)
        return moves, time_optimally(moves, limits.with_tip(speed, accel))

    held = None if strokes.rotations is None else strokes.rotations.reshape(2, 1, 3).repeat(2, 1)
    moves, limits = joint_limits(blend(pen_up.lifts(strokes.ends, _surface(options)), held), cell)
    heights = moves.position(np.arange(len(moves.length)), moves.length / 2)[:, 2] - _surface(
        options
    )
    low, upright = heights < pen_up.GENTLE_HEIGHT, heights < pen_up.UPRIGHT_HEIGHT
    speeds = np.where(low, min(speed, budget.speed, pen_up.GENTLE_STEP / budget.tick), speed)
    accels = np.select(
        [low, upright], [budget.accel, max(budget.accel, pen_up.UPRIGHT_ACCEL)], accel
    )
    return moves, time_optimally(moves, limits.with_tip(speeds, accels.clip(max=accel)))


def _surface(options: DrawingOptions) -> float:
    """The height of the paper, or of the plane that stands for it in a rehearsal, m."""
    return AIR_HEIGHT if options.air else 0.0


def _check(drawing: Drawing, options: DrawingOptions, cell: Cell) -> None:
    cell.arm.robot.require("draws")
    cap = cell.safety.speed_cap
    if cap is not None and options.speed / 1000 > cap * (1 + 1e-9):
        raise Refusal(
            f"--speed {options.speed:g} is above this cell's speed cap of {cap * 1000:g} mm/s. "
            "Lower --speed, or raise the cap in the cell file's safety section."
        )
    if options.air and not cell.can_lift:
        raise Refusal("This arm cannot lift its pen, so it cannot rehearse. Leave out --air.")
    if not drawing.strokes or not all(len(stroke) for stroke in drawing.strokes):
        raise Refusal("The drawing is empty, or has an empty stroke. Give every stroke a point.")
    if not np.isfinite(np.concatenate(drawing.strokes)).all():
        raise Refusal("A point of the drawing is not a finite number. Correct or remove it.")
    if drawing.rotations is not None and len(drawing.strokes) > 1:
        raise Refusal("The pen can turn only in a drawing of one stroke. Send each on its own.")
    inked = drawing.pen_down_length
    length = inked + drawing.pen_up_length
    if length > LONGEST_TRACK:
        raise Refusal(
            f"The pen would cover {length:.0f} m, and one plan holds {LONGEST_TRACK:.0f} m. "
            "Make the drawing smaller, or split it."
        )
    budget = Budget.of(options)
    _check_duration(inked / budget.speed, budget)


def _check_duration(duration: float, budget: Budget) -> None:
    if duration > MOST_TICKS * budget.tick:
        raise Refusal(
            f"The drawing would take at least {duration / 3600:.1f} hours, and at these limits one "
            f"plan holds {MOST_TICKS * budget.tick / 3600:.1f}. Raise --speed or --tolerance, or "
            "split the drawing."
        )
