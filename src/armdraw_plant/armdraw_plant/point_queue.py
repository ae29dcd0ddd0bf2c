"""The robot's side of the passthrough controller: it queues points, and plays them as splines.

This is what the External Control script does. The plant and the virtual robot both use it.
"""

from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from armdraw_controllers.joint_trajectory import evaluate, polynomials
from armdraw_model.arrays import Array
from armdraw_plant.drives import FASTEST_COMMAND

BRAKING = 4.0
"""How quickly the fastest joint slows down when a motion ends, rad/s²."""

NEAR_START = 0.01
"""A first point that takes no time is skipped if the arm is this near to it, rad."""

WAIT = 0.5
"""How long an arm at rest waits for a point, s. A moving arm waits for one cycle."""

DISCARDS = 10
"""How many points of a cancelled trajectory are thrown away in a cycle."""


class Point(NamedTuple):
    """The end of a segment.

    Attributes:
        duration: Of the segment, s.
        state: Positions, velocities and accelerations, (3, dof).
        quintic: Whether the accelerations count.
    """

    duration: float
    state: Array
    quintic: bool = False


class Reply(IntEnum):
    """How a trajectory ended, by its number on the trajectory socket."""

    SUCCESS = 0
    CANCELLED = 1
    FAILURE = 2


class PointQueue:
    """Call ``cycle`` once a ``period``, s, while the program plays. ``say`` shows a pop-up.

    Each segment starts from the measured joints, and is run by its velocities. So the position is
    corrected at each point and nowhere else, however far away the arm is.

    Attributes:
        points: Those that have arrived and wait.
        replies: For the driver. Whoever passes them on empties this.
    """

    def __init__(self, dof: int, period: float, say: Callable[[str], None]) -> None:
        self._period, self._say = period, say
        self.points: deque[Point] = deque()
        self.replies: deque[Reply] = deque()
        self._rest = self._velocity = np.zeros(dof)
        self._state = np.zeros((3, dof))
        self._segment: Array | None = None
        self._elapsed = self._duration = self._waited = 0.0
        self._left = 0
        self._playing = self._first = self._discarding = False
        self._owed: deque[Reply] = deque()

    @property
    def busy(self) -> bool:
        """Whether a trajectory is being played, or is still being stopped."""
        moving = self._velocity is not self._rest and bool(self._velocity.any())
        return self._playing or self._discarding or bool(self._owed) or moving

    def start(self, count: int) -> None:
        """Play the next ``count`` points."""
        if self._discarding:
            return self._say("A trajectory came while the last was discarded, and is ignored.")
        self._left, self._segment, self._waited = count, None, 0.0
        self._playing = self._first = True
        self._state = np.zeros_like(self._state)

    def cancel(self) -> None:
        """Brake in joint space, and discard the points that are left. Each call gets a reply."""
        self._playing, self._discarding = False, self._left > 0
        self._owed.append(Reply.CANCELLED)

    def leave(self) -> None:
        """Give up the arm to another mode. Only a trajectory with points left gets a reply."""
        if self._left and not self._discarding:
            self.cancel()
        self._playing = False

    def cycle(self, q: Array, scaling: float) -> tuple[Array, Array]:
        """Take the measured joints. Return how far each is to turn, rad, and its final rad/s."""
        if self._playing:
            shift = self._play(q, self._period * scaling)
            self._velocity = scaling * self._state[1]
            return shift, self._velocity
        before, cycles = self._velocity, np.abs(self._velocity).max() / (BRAKING * self._period)
        self._velocity = self._rest if cycles <= 1 else before * (1 - 1 / cycles)
        if self._discarding:
            self._discard()
        elif self._owed and not before.any():
            self.replies.append(self._owed.popleft())
        return (before + self._velocity) * self._period / 2, self._velocity

    def stand(self) -> None:
        """Learn that the robot has braked the arm, as in a pause. The points stay queued."""
        self._velocity = self._rest

    def _play(self, q: Array, time: float) -> Array:
        shift = self._rest
        while time > 1e-9:
            if self._segment is None and not self._next_segment(q + shift):
                return shift + self._state[1] * time
            if self._segment is not None:
                step = min(time, self._duration - self._elapsed)
                self._elapsed, time = self._elapsed + step, time - step
                before, self._state = self._state[0], evaluate(self._segment, self._elapsed)
                shift = shift + self._state[0] - before
                if self._elapsed > self._duration - 1e-9:
                    self._segment = None
        return shift

    def _next_segment(self, q: Array) -> bool:
        """Take a point. False if there is none to take, or if the trajectory ends here."""
        if not self._left:
            return self._end(Reply.SUCCESS)
        if not self.points:
            self._waited += self._period
            patience = WAIT if self._first else self._period
            return self._waited > patience + 1e-9 and self._end(Reply.FAILURE)
        (duration, end, quintic), first = self.points.popleft(), self._first
        self._left, self._first, self._waited = self._left - 1, False, 0.0
        if first and duration == 0 and np.linalg.norm(end[0] - q) < NEAR_START:
            return True
        if duration <= 0 or np.abs(end[0] - q).max() > FASTEST_COMMAND * duration:
            self._say("A point is too far away for its time, so the trajectory is cancelled.")
            return self._end(Reply.CANCELLED)
        self._state[0], self._elapsed, self._duration = q, 0.0, duration
        times, orders = np.array([0, duration]), np.full(2, 2 if quintic else 1)
        self._segment = polynomials(times, np.array([self._state, end]), orders)[0]
        return True

    def _end(self, reply: Reply) -> bool:
        self._playing = False
        self._owed.append(reply)
        return False

    def _discard(self) -> None:
        count = min(DISCARDS, self._left, len(self.points))
        for _ in range(count):
            self.points.popleft()
        self._waited = 0.0 if count else self._waited + self._period
        self._left = 0 if self._waited > WAIT else self._left - count
        self._discarding = self._left > 0
