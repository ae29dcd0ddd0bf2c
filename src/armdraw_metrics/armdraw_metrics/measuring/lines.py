"""Many polylines in one array: the strokes of a drawing, or its ink."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from armdraw_model.arrays import Array

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

LONGEST_SIMPLIFIED_RUN = 2000
"""Douglas-Peucker is quadratic on a zigzag, so it gets this many points at a time."""


@dataclass(frozen=True)
class Lines:
    """``points`` (n, d), m, each joined to the one before unless it ``starts`` (n,) a line."""

    points: Array
    starts: Flags

    @classmethod
    def from_strokes(cls, strokes: Sequence[Array]) -> "Lines":
        """Pack polylines, each (k, 2)."""
        numbers = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
        return cls(np.concatenate([np.empty((0, 2)), *strokes]), np.diff(numbers, prepend=-1) > 0)

    @classmethod
    def from_samples(cls, points: Array, chosen: Flags) -> "Lines":
        """Take the chosen samples, joining only those that follow each other directly."""
        return cls(points[chosen], np.diff(np.flatnonzero(chosen), prepend=-2) > 1)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def ends(self) -> Flags:
        """Whether each point is the last of its line, (n,)."""
        return np.roll(self.starts, -1)

    @property
    def numbers(self) -> Indices:
        """Which line each point is on, counting from 0, (n,)."""
        return np.cumsum(self.starts) - 1

    def steps(self) -> Array:
        """Return the vector from each point to the next, zero at a line's end, (n, d)."""
        steps = np.diff(self.points, axis=0, append=self.points[-1:])
        steps[self.ends] = 0
        return steps

    def lengths(self) -> Array:
        """Return the length of each of ``steps``, (n,)."""
        return np.linalg.norm(self.steps(), axis=1)

    def split(self) -> list[Array]:
        """Return each line's points."""
        return np.split(self.points, np.flatnonzero(self.starts)[1:]) if len(self) else []

    def segments(self, dot_size: float = 0.0) -> Array:
        """Return every segment's ends, (k, 2, d). A dot becomes a dash of ``dot_size``, m."""
        steps = self.steps()
        steps[~steps.any(axis=1), 0] = dot_size
        return np.stack([self.points, self.points + steps], axis=1)[~self.ends | self.starts]

    def subdivided(self, spacing: float) -> tuple["Lines", Indices]:
        """Add points until no step exceeds ``spacing``. Also tell whose step each point is on."""
        parts = np.maximum(np.ceil(self.lengths() / spacing - 1e-9), 1).astype(np.intp)
        source = np.repeat(np.arange(len(self)), parts)
        part = np.arange(len(source)) - (np.cumsum(parts) - parts)[source]
        points = self.steps()[source]
        points *= (part / parts[source])[:, None]
        points += self.points[source]
        return Lines(points, self.starts[source] & (part == 0)), source

    def simplified(self, tolerance: float, most_points: int | None = None) -> "Lines":
        """Drop the points of plane lines that matter less than ``tolerance``, m.

        With ``most_points`` the tolerance grows, up to some millimetres, until no more are left.
        """
        import shapely

        if not len(self):
            return self
        # A run ends on the point where the next begins, and a dot is doubled, as GEOS needs.
        cuts = np.arange(len(self)) % LONGEST_SIMPLIFIED_RUN == 0
        cuts &= ~self.starts & ~self.ends
        copies = 1 + (cuts | (self.starts & self.ends))
        source = np.repeat(np.arange(len(self)), copies)
        second = np.diff(source, prepend=-1) == 0
        begins = np.where(second, cuts[source], self.starts[source])
        runs = shapely.linestrings(self.points[source], indices=np.cumsum(begins) - 1)
        thin = shapely.simplify(runs, tolerance, preserve_topology=False)
        while most_points and shapely.get_num_points(thin).sum() > most_points and tolerance < 2e-3:
            tolerance *= 2
            thin = shapely.simplify(thin, tolerance, preserve_topology=False)
        points, run = shapely.get_coordinates(thin, return_index=True)
        first = np.diff(run, prepend=-1) > 0
        starts = first & self.starts[source[begins]][run]
        return Lines(points[starts | ~first], starts[starts | ~first])

    def then(self, other: "Lines") -> "Lines":
        """Append more lines."""
        return Lines(
            np.concatenate([self.points, other.points]), np.concatenate([self.starts, other.starts])
        )


NO_LINES = Lines.from_strokes([])


def fraction_along(offsets: Array, steps: Array) -> Array:
    """Locate, from 0 to 1, the point of each segment ``steps`` (..., 2) nearest to ``offsets``."""
    along = np.einsum("...i,...i->...", offsets, steps)
    squared = np.einsum("...i,...i->...", steps, steps)
    return np.clip(along / np.maximum(squared, 1e-30), 0, 1)
