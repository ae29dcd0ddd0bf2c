"""Joining strokes whose ends touch, so that the pen stays down between them."""

import math
from collections import defaultdict
from itertools import islice, product

import numpy as np

from armdraw_common import progress
from armdraw_common.arrays import Array

_CANDIDATES = 8  # of the ends in one grid cell, so that a star of many rays stays quick


def is_closed(stroke: Array) -> bool:
    """Whether a stroke is a loop, which may start at any of its points."""
    return len(stroke) > 2 and math.dist(stroke[0], stroke[-1]) < 1e-12


def from_end(line: np.ndarray, end: int) -> np.ndarray:
    """Return line i as it runs from one of its ends: from its start, 2i, or its finish, 2i + 1."""
    return line[::-1] if end % 2 else line


def join_touching(strokes: list[Array], reach: float) -> list[Array]:
    """Chain strokes whose ends are within ``reach``, m, going straight on at a junction."""
    partner = _pair_ends(strokes, reach)
    joined = []
    for chain in sorted(chains(partner)):
        parts = [from_end(strokes[end // 2], end) for end in chain]
        is_ring = partner[chain[0]] is not None
        joined.append(_concatenated(parts + [parts[0][:1]] * is_ring, reach))
    return joined


def chains(partner: list[int | None]) -> list[list[int]]:
    """Follow joined lines. Line i has the ends 2i and 2i + 1, and each end may have a partner.

    Returns each chain as the ends at which it enters its lines.
    """
    found = []
    used = [False] * (len(partner) // 2)
    # Chains with a free end come first. What is left after them are rings.
    for first in sorted(range(len(partner)), key=lambda end: partner[end] is not None):
        chain = []
        end: int | None = first
        while end is not None and not used[end // 2]:
            used[end // 2] = True
            chain.append(end)
            end = partner[end ^ 1]
        if chain:
            found.append(chain)
    return found


def join_successive(strokes: list[Array], reach: float) -> list[Array]:
    """Join each stroke to the one before it, if it starts within ``reach`` of that one's end."""
    runs = [[strokes[0]]]
    for stroke in strokes[1:]:
        if math.dist(runs[-1][-1][-1], stroke[0]) <= reach:
            runs[-1].append(stroke)
        else:
            runs.append([stroke])
    return [_concatenated(run, reach) for run in runs]


def _concatenated(parts: list[Array], reach: float) -> Array:
    """One polyline. Ends that all but meet become one point: a step would slow the pen."""
    pieces = [parts[0]]
    for part in parts[1:]:
        if len(part) > 1 and math.dist(pieces[-1][-1], part[0]) <= reach / 5:
            part = part[1:]
        pieces.append(part)
    return np.concatenate(pieces)


def _pair_ends(strokes: list[Array], reach: float) -> list[int | None]:
    """The end that each end is joined to. Stroke i has the ends 2i and 2i + 1."""
    ends: dict[int, tuple[complex, complex]] = {}  # position, and direction out of the stroke
    for index, stroke in enumerate(strokes):
        if len(stroke) > 1 and not is_closed(stroke):
            for end, (tip, inner) in enumerate((stroke[:2], stroke[:-3:-1]), start=2 * index):
                outward = complex(*(tip - inner))
                ends[end] = complex(*tip), outward / (abs(outward) or 1)
    cell_of = {end: (at.real // reach, at.imag // reach) for end, (at, _) in ends.items()}
    free: dict[tuple[float, float], dict[int, None]] = defaultdict(dict)
    for end, cell in cell_of.items():
        free[cell][end] = None

    def choices(end: int) -> list[tuple[int, float, int, int]]:
        """The free ends that it may join: how far each is, how sharp the turn, and the pair."""
        (position, outward), (column, row) = ends[end], cell_of[end]
        return [
            (round(10 * gap / reach), (outward * ends[other][1].conjugate()).real, end, other)
            for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1))
            for other in islice(free.get(cell, ()), _CANDIDATES)
            if other // 2 != end // 2 and (gap := abs(ends[other][0] - position)) <= reach
        ]

    partner: list[int | None] = [None] * (2 * len(strokes))
    for end in progress.tracked(list(ends), "Joining the strokes"):
        while partner[end] is None and (own := choices(end)):
            # Two of its neighbours may suit each other better. The gentlest turn is the quickest.
            rivals = [pair for *_, other in own for pair in choices(other)] if len(own) > 1 else []
            *_, one, other = min(own + rivals)
            partner[one], partner[other] = other, one
            del free[cell_of[one]][one], free[cell_of[other]][other]
    return partner
