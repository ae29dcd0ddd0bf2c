"""A quick route through strokes: a travelling salesman's path in which each stroke is fixed.

Stroke i has the ends 2i and 2i + 1. A route lists all ends in the order in which the pen visits
them, so the pen-up moves pair the ends off. A route is improved as Lin and Kernighan do: take out
a move, add a cheaper one from its end, take out the move that this displaces, and so on, until
closing the chain saves cost and leaves one route.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable

import numpy as np
from scipy.spatial import KDTree

from armdraw_artwork.geometry.plane import Indices, Points, as_pairs
from armdraw_common import progress
from armdraw_common.arrays import Array

_NEIGHBOURS = 10
_LEAST_GAIN = 1e-9  # m or s
_COST_STEPS = 2000
_KICK_REACH = 200  # ends
_REPORT_EVERY = 1000  # ends
# How many neighbours each link of a chain tries. Larger drawings get a narrower search.
_WIDE = (10, 6, 4, 3, 2, 1)
_MEDIUM = (8, 4, 2, 1)
_NARROW = (5, 2)
_REPAIR = (6, 3, 2)


class Cost:
    """What a pen-up move costs by its length, looked up quickly for one move or for many.

    Args:
        of_gaps: Gives the costs of moves of some lengths, m. It must not fall as they grow.
        longest: No move is longer than this, m.
    """

    def __init__(self, of_gaps: Callable[[Array], Array], longest: float) -> None:
        # Even steps of the length's root are fine for short moves, where the cost bends.
        self._step = math.sqrt(longest + 1e-6) / _COST_STEPS
        self._table = of_gaps((self._step * np.arange(_COST_STEPS + 2)) ** 2)
        self._places = np.arange(len(self._table), dtype=float)
        self._values: list[float] = self._table.tolist()
        self._slopes: list[float] = np.diff(self._table).tolist()

    def of_many(self, gaps: Array) -> Array:
        return np.interp(np.sqrt(gaps) / self._step, self._places, self._table)

    def of_one(self, gap: float) -> float:
        place = math.sqrt(gap) / self._step
        index = int(place)
        return self._values[index] + (place - index) * self._slopes[index]


def travel(ends: Points, route: Indices, cost: Cost) -> float:
    """The cost of a route's pen-up moves."""
    return float(cost.of_many(_gaps(ends, route)).sum())


def _gaps(ends: Points, route: Indices) -> Array:
    """The length of each pen-up move of a route, m."""
    return np.abs(ends[route[1:-1:2]] - ends[route[2::2]])


def nearest_first(ends: Points) -> Indices:
    """The route that always goes on to the nearest stroke not yet drawn."""
    neighbours = _nearest(ends).tolist()
    is_left = np.ones(len(ends), dtype=bool)
    left = np.arange(len(ends))
    route: list[int] = []
    end = int(np.argmin(ends.real - ends.imag))
    for _ in progress.tracked(range(len(ends) // 2), "Ordering the strokes"):
        route += end, end ^ 1
        is_left[end] = is_left[end ^ 1] = False
        if len(route) == len(ends):
            break
        end = next((other for other in neighbours[route[-1]] if is_left[other]), -1)
        if end < 0:
            left = left[is_left[left]]
            end = int(left[np.argmin(np.abs(ends[left] - ends[route[-1]]))])
    return np.array(route)


def improved(
    ends: Points, route: Indices, suspects: Iterable[int], cost: Cost, kicks: int = 0
) -> Indices:
    """Improve a route until no chain of exchanges helps, looking first around ``suspects``.

    Each of the ``kicks`` then disturbs the route and repairs it, and is undone unless it helped.
    """
    search = _Search(ends, route, cost)
    breadth = _WIDE if len(ends) < 5000 else _MEDIUM if len(ends) < 40_000 else _NARROW
    with progress.stage("Shortening the route") as report:
        search.settle(suspects, breadth, report)
    random = np.random.default_rng(0)
    best = search.route.copy()
    least = travel(ends, best[1:-1], cost)
    for _ in range(kicks if len(ends) > 4 else 0):
        if least < _LEAST_GAIN:
            break
        search.settle(search.kick(random), _REPAIR)
        if (length := travel(ends, search.route[1:-1], cost)) < least - _LEAST_GAIN:
            best, least = search.route.copy(), length
        else:
            search.reset(best)
    return best[1:-1]


def _nearest(ends: Points) -> Indices:
    points = as_pairs(ends)
    # A tree cannot split points that coincide, and would compare each with all the others.
    points += np.random.default_rng(0).uniform(0, _LEAST_GAIN / 100, points.shape)
    return KDTree(points).query(points, k=min(_NEIGHBOURS + 2, len(ends)))[1]


class _Search:
    """A route between two imaginary ends, which are at no distance from any real one."""

    def __init__(self, ends: Points, route: Indices, cost: Cost) -> None:
        self.cost = cost
        self.count = count = len(ends)
        self.ends = ends
        self.points: list[complex] = ends.tolist()
        self.breadth: tuple[int, ...] = ()
        self.reset(np.concatenate([[count], route, [count + 1]]))
        indices = _nearest(ends)
        costs = cost.of_many(np.abs(ends[indices] - ends[:, None]))
        self.neighbours = [
            [(other, gap) for other, gap in zip(others, gaps, strict=True) if other ^ end > 1]
            for end, (others, gaps) in enumerate(zip(indices.tolist(), costs.tolist(), strict=True))
        ] + [[], []]
        self.imaginary = [(count, 0.0), (count + 1, 0.0)]

    def reset(self, route: Indices) -> None:
        self.route = route.copy()
        self.position = np.argsort(route)
        self.mate: list[int] = route[self.position ^ 1].tolist()
        moves = self.cost.of_many(_gaps(self.ends, route[1:-1]))
        # The cost of the move at each end.
        self.move: list[float] = np.concatenate([[0], moves, [0]])[self.position // 2].tolist()

    def settle(
        self,
        suspects: Iterable[int],
        breadth: tuple[int, ...],
        report: Callable[[float], None] = lambda _: None,
    ) -> None:
        """Try to replace the move at each suspect, and again wherever a move has changed."""
        self.breadth = breadth
        queue = deque(suspects)
        queued = set(queue)
        tried = 0
        while queue:
            tried += 1
            if tried % _REPORT_EVERY == 0:
                report(tried / (tried + len(queue)))
            end = queue.popleft()
            queued.remove(end)
            chain = [self.mate[end], end]
            if self._extend(chain, self.move[end], 0):
                queue.extend(touched for touched in chain if touched not in queued)
                queued.update(chain)

    def kick(self, random: np.random.Generator) -> list[int]:
        """Cut one move, likely a long one, and three near it, and swap the outer two pieces.

        No chain makes this exchange, so none simply undoes it. Returns the ends at the cuts.
        """
        route = self.route
        lengths = np.cumsum(_gaps(self.ends, route[1:-1]))
        long_move = 2 + 2 * int(np.searchsorted(lengths, random.uniform(0, lengths[-1])))
        near = np.argsort(np.abs(self.ends - self.ends[route[long_move]]))[:_KICK_REACH]
        others = self.position[random.choice(near, 3, replace=False)]
        a, b, c, d = np.sort(np.append(others, long_move) | 1).tolist()
        self.reset(np.concatenate([route[:a], route[c:d], route[b:c], route[a:b], route[d:]]))
        return list(dict.fromkeys(route[[a - 1, a, b - 1, b, c - 1, c, d - 1, d]].tolist()))

    def _extend(self, chain: list[int], gain: float, depth: int) -> bool:
        """``chain`` lists the moves taken out, end by end; new moves link each to the next."""
        candidates = self.neighbours[chain[-1]][: self.breadth[depth]]
        may_go_on = depth + 1 < len(self.breadth)
        count, points, first, cost_of = self.count, self.points, chain[0], self.cost.of_one
        for other, gap in self.imaginary + candidates if depth == 0 else candidates:
            if gap >= gain - _LEAST_GAIN:
                break
            if other in chain:
                continue
            displaced = self.mate[other]
            new_gain = gain - gap + self.move[other]
            chain += other, displaced
            is_real = displaced < count and first < count
            closing = cost_of(abs(points[displaced] - points[first])) if is_real else 0.0
            if new_gain - closing > _LEAST_GAIN and self._close(chain):
                return True
            if may_go_on and self._extend(chain, new_gain, depth + 1):
                return True
            del chain[-2:]
        return False

    def _close(self, chain: list[int]) -> bool:
        """Make the exchange, unless it would cut a ring of strokes off from the route."""
        places = self.position[chain].tolist()
        leads_to = dict(zip(places[1::2], places[2::2] + places[:1], strict=True))
        leads_to.update({second: first for first, second in leads_to.items()})
        cuts = sorted(places)
        far_end = dict(zip(cuts[1:-1:2], cuts[2::2], strict=True))
        far_end.update({second: first for first, second in far_end.items()})
        pieces = []
        entry = leads_to[cuts[0]]
        while entry != cuts[-1]:
            pieces.append((entry, far_end[entry]))
            entry = leads_to[far_end[entry]]
        if len(pieces) < len(chain) // 2 - 1:
            return False

        route = self.route
        middle = np.concatenate(
            [route[a : b + 1] if a < b else route[a : b - 1 : -1] for a, b in pieces]
        )
        route[cuts[1] : cuts[-1]] = middle
        self.position[middle] = np.arange(cuts[1], cuts[-1])
        for first, second in zip(chain[1::2], chain[2::2] + chain[:1], strict=True):
            self.mate[first], self.mate[second] = second, first
            is_real = first < self.count and second < self.count
            cost = self.cost.of_one(abs(self.points[first] - self.points[second])) if is_real else 0
            self.move[first] = self.move[second] = cost
        return True
