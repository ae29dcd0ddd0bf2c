"""Choosing the strokes' order, their direction and where closed ones start."""

from collections.abc import Callable

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Points, as_points
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.ordering import tour
from armdraw_artwork.ordering.joining import is_closed, join_successive, join_touching
from armdraw_artwork.pace import Pace
from armdraw_common.arrays import Array

_LINK_SHARE = 0.7  # of a lift's time, which a link between hatch lines may take at full speed
_MOST_KICKS = 80
_ROUNDS = 4  # of choosing the loops' starts for a route, then the route for those starts


def order_strokes(
    strokes: list[Array],
    reach: float,
    pen_at: Array,
    move_time: Callable[[Array], Array] = np.asarray,
) -> list[Array]:
    """Join and order one pen's strokes for little time between them.

    Args:
        strokes: Polylines, each (n, 2), m.
        reach: Ends this close are joined, m.
        pen_at: Of the route's two ends, the one nearer to this point is drawn first.
        move_time: How long pen-up moves of some lengths, m, take. By default, in proportion.
    """
    strokes = join_touching(strokes, reach)
    if len(strokes) == 1:
        return strokes
    ends = as_points(np.array([(stroke[0], stroke[-1]) for stroke in strokes])).ravel()
    loops = {i: as_points(stroke[:-1]) for i, stroke in enumerate(strokes) if is_closed(stroke)}
    starts = dict.fromkeys(loops, 0)

    longest = float(np.ptp(np.concatenate(strokes), axis=0).sum())
    cost = tour.Cost(lambda gaps: move_time(gaps) * (gaps > reach), longest)
    as_given = np.arange(len(ends))
    route = min(
        as_given, tour.nearest_first(ends), key=lambda route: tour.travel(ends, route, cost)
    )
    kicks = min(len(strokes), 10 + len(strokes) // 8, _MOST_KICKS)
    route = tour.improved(ends, route, range(len(ends)), kicks, cost)
    for _ in range(_ROUNDS):
        moved = _move_starts(loops, starts, ends, route, cost)
        if not moved:
            break
        route = tour.improved(ends, route, moved, cost=cost)
    _move_starts(loops, starts, ends, route, cost)

    gaps = np.abs(ends[route[[0, -1]]] - complex(*pen_at))
    if gaps[1] < gaps[0]:
        route = route[::-1]
    ordered = []
    for end in route[::2].tolist():
        stroke = strokes[end // 2]
        if (start := starts.get(end // 2)) is not None:
            ordered.append(np.concatenate([stroke[start:-1], stroke[: start + 1]]))
        else:
            ordered.append(stroke[::-1] if end % 2 else stroke)
    return join_successive(ordered, reach)


def in_drawing_order(
    strokes: list[Array], options: ArtworkOptions, pen_at: Array, pace: Pace
) -> list[Array]:
    """Join and order one pen's placed strokes, m, for the options' hatching and a pace."""
    reach, move_time = options.tolerance / 1000, pace.move_times
    if options.hatch:
        from armdraw_artwork.ordering.hatch_joining import join_hatching

        lift_time = move_time(np.array([options.hatch / 1000]))[0]
        longest = _LINK_SHARE * lift_time * pace.speed
        strokes = join_hatching(strokes, np.radians(options.hatch_angle), reach / 2, longest)
    return order_strokes(strokes, reach, pen_at, move_time)


def _move_starts(
    loops: dict[int, Points],
    starts: dict[int, int],
    ends: Points,
    route: Indices,
    cost: tour.Cost,
) -> list[int]:
    """Start each loop at the point that is the least detour. Returns the ends that moved."""
    moved = []
    visits = route.tolist()
    for place in range(0, len(visits), 2):
        index = visits[place] // 2
        if index not in loops:
            continue
        beside = visits[max(place - 1, 0) : place] + visits[place + 2 : place + 3]
        detours = cost.of_many(np.abs(loops[index][:, None] - ends[beside])).sum(axis=1)
        best = int(np.argmin(detours))
        if detours[best] < detours[starts[index]] - 1e-9:
            starts[index] = best
            ends[2 * index : 2 * index + 2] = loops[index][best]
            moved += [2 * index, 2 * index + 1]
    return moved
