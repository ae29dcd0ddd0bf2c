"""Choosing the strokes' order, their direction and where closed ones start."""

import numpy as np

from armdraw_model.arrays import Array
from armdraw_trajectories import tour
from armdraw_trajectories.joining import is_closed, join_successive, join_touching

_MOST_KICKS = 80
_ROUNDS = 4  # of choosing the loops' starts for a route, then the route for those starts


def order_strokes(strokes: list[Array], reach: float, pen_at: Array) -> list[Array]:
    """Join and order one pen's strokes for little pen-up travel.

    Args:
        strokes: Polylines, each (n, 2), m.
        reach: Ends this close are joined, m.
        pen_at: Of the route's two ends, the one nearer to this point is drawn first.
    """
    strokes = join_touching(strokes, reach)
    if len(strokes) == 1:
        return strokes
    ends = _as_complex(np.array([(stroke[0], stroke[-1]) for stroke in strokes])).ravel()
    loops = {i: _as_complex(stroke[:-1]) for i, stroke in enumerate(strokes) if is_closed(stroke)}
    starts = dict.fromkeys(loops, 0)

    as_given = np.arange(len(ends))
    route = min(as_given, tour.nearest_first(ends), key=lambda route: tour.travel(ends, route))
    kicks = min(len(strokes), 10 + len(strokes) // 8, _MOST_KICKS)
    route = tour.improved(ends, route, range(len(ends)), kicks)
    for _ in range(_ROUNDS):
        moved = _move_starts(loops, starts, ends, route)
        if not moved:
            break
        route = tour.improved(ends, route, moved)
    _move_starts(loops, starts, ends, route)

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


def _move_starts(
    loops: dict[int, tour.Points], starts: dict[int, int], ends: tour.Points, route: tour.Indices
) -> list[int]:
    """Start each loop at the point that is the least detour. Returns the ends that moved."""
    moved = []
    visits = route.tolist()
    for place in range(0, len(visits), 2):
        index = visits[place] // 2
        if index not in loops:
            continue
        beside = visits[max(place - 1, 0) : place] + visits[place + 2 : place + 3]
        detours = np.abs(loops[index][:, None] - ends[beside]).sum(axis=1)
        best = int(np.argmin(detours))
        if detours[best] < detours[starts[index]] - 1e-9:
            starts[index] = best
            ends[2 * index : 2 * index + 2] = loops[index][best]
            moved += [2 * index, 2 * index + 1]
    return moved


def _as_complex(points: Array) -> tour.Points:
    return np.asarray(points[..., 0] + 1j * points[..., 1], dtype=np.complex128)
