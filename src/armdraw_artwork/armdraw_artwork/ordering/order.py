"""Choosing the strokes' order, their direction and where closed ones start."""

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Points, as_points
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.ordering import tour
from armdraw_artwork.ordering.joining import from_end, is_closed, join_successive, join_touching
from armdraw_artwork.pace import Pace
from armdraw_common.arrays import Array

_LINK_SHARE = 0.7  # of a lift's time, which a link between hatch lines may take at full speed
_MOST_KICKS = 80
_ROUNDS = 4  # of choosing the loops' starts for a route, then the route for those starts


def in_drawing_order(
    strokes: list[Array], options: ArtworkOptions, pen_at: Array, pace: Pace
) -> list[Array]:
    """Join and order one pen's placed strokes, each (n, 2) in m, for little time between them.

    Of the route's two ends, the one nearer to ``pen_at`` is drawn first.
    """
    reach = options.tolerance / 1000  # Ends this close are joined.
    if options.hatch:
        from armdraw_artwork.ordering.hatch_joining import join_hatching

        lift_time = pace.move_times(np.array([options.hatch / 1000]))[0]
        longest_link = _LINK_SHARE * lift_time * pace.speed
        strokes = join_hatching(strokes, np.radians(options.hatch_angle), reach / 2, longest_link)
    strokes = join_touching(strokes, reach)
    if len(strokes) == 1:
        return strokes
    ends = as_points(np.array([(stroke[0], stroke[-1]) for stroke in strokes])).ravel()
    loops = {i: as_points(stroke[:-1]) for i, stroke in enumerate(strokes) if is_closed(stroke)}
    starts = dict.fromkeys(loops, 0)

    longest = float(np.ptp(np.concatenate(strokes), axis=0).sum())
    cost = tour.Cost(lambda gaps: pace.move_times(gaps) * (gaps > reach), longest)
    first_tries = np.arange(len(ends)), tour.nearest_first(ends)
    route = min(first_tries, key=lambda route: tour.travel(ends, route, cost))
    kicks = min(len(strokes), 10 + len(strokes) // 8, _MOST_KICKS)
    route = tour.improved(ends, route, range(len(ends)), cost, kicks)
    for _ in range(_ROUNDS):
        moved = _move_starts(loops, starts, ends, route, cost)
        if not moved:
            break
        route = tour.improved(ends, route, moved, cost)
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
            ordered.append(from_end(stroke, end))
    return join_successive(ordered, reach)


def _move_starts(
    loops: dict[int, Points], starts: dict[int, int], ends: Points, route: Indices, cost: tour.Cost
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
