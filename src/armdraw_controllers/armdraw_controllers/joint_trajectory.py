"""Which trajectories ros2_control's trajectory controller accepts, and how it interpolates."""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array

AT_REST = float(np.finfo(np.float32).eps)
"""The fastest that a trajectory's last point may move, rad/s."""

_FACTORS = np.array([[math.perm(power, order) for power in range(6)] for order in range(3)], float)
_POWERS = np.maximum(np.arange(6.0) - np.arange(3)[:, None], 0)
"""The monomials up to t⁵, and their first two derivatives, are ``_FACTORS * t**_POWERS``."""


class Waypoint(NamedTuple):
    """A point of a goal, ``time`` s after its start. A derivative that is not given is empty."""

    time: float
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    accelerations: Sequence[float] = ()
    effort: Sequence[float] = ()


class JointTrajectory:
    """Segments that are linear, cubic or quintic, by the derivatives that both their ends give.

    ``given_names`` is the order of the waypoints' values, and ``joint_names`` that of the samples.
    Whatever the driver would reject is a ``Refusal``. Like it, this checks no limit and no NaN.
    """

    def __init__(
        self, joint_names: Sequence[str], given_names: Sequence[str], waypoints: Sequence[Waypoint]
    ) -> None:
        _check(joint_names, given_names, waypoints)
        absent = [0.0] * len(joint_names)
        columns = [list(given_names).index(name) for name in joint_names]
        self._times = [point.time for point in waypoints]
        self._knots = np.array(
            [[values if len(values) else absent for values in point[1:4]] for point in waypoints]
        )[:, :, columns]
        self._orders = np.array([_order(point) for point in waypoints])
        self._polynomials = polynomials(np.array(self._times), self._knots, self._orders)

    @property
    def duration(self) -> float:
        """The time of the last waypoint, s."""
        return self._times[-1]

    @property
    def points(self) -> tuple[Array, Array, Array]:
        """The waypoints' times (n,), states (n, 3, dof), and how many derivatives each gives."""
        return np.array(self._times[-len(self._knots) :]), self._knots, self._orders

    def approach_from(self, time: float, q: Array, v: Array) -> None:
        """Add a segment from a measured state, if ``time``, s, is before the first waypoint."""
        if time < self._times[0]:
            knots = np.array([[q, v, np.zeros_like(q)], self._knots[0]])
            first = polynomials(np.array([time, self._times[0]]), knots, self._orders[[0, 0]])
            self._times.insert(0, time)
            self._polynomials = np.concatenate([first, self._polynomials])

    def sample(self, time: float) -> Array:
        """Return positions, velocities and accelerations, (3, dof). After the end it rests."""
        if time >= self.duration:
            return at_rest(self._knots[-1, 0])
        segment = bisect.bisect_right(self._times, time) - 1
        if segment < 0:
            return at_rest(self._knots[0, 0])
        return evaluate(self._polynomials[segment], time - self._times[segment])


def evaluate(polynomial: Array, t: float) -> Array:
    """Return the sample (3, dof) of one of ``polynomials``, ``t`` s into its segment."""
    return (t**_POWERS * _FACTORS).dot(polynomial)


def at_rest(q: Array) -> Array:
    """Return the sample (3, dof) of an arm that stands at ``q``."""
    sample = np.zeros((3, len(q)))
    sample[0] = q
    return sample


def _check(names: Sequence[str], given_names: Sequence[str], points: Sequence[Waypoint]) -> None:
    if sorted(given_names) != sorted(names):
        raise Refusal(f"The trajectory must name each of {', '.join(names)} once, and no other.")
    if not points:
        raise Refusal("The trajectory has no points.")
    for number, point in enumerate(points):
        if len(point.positions) != len(names):
            raise Refusal(f"Point {number} needs {len(names)} positions.")
        if not {len(point.velocities), len(point.accelerations)} <= {0, len(names)}:
            raise Refusal(f"Point {number} needs {len(names)} values of a derivative, or none.")
        if len(point.effort):
            raise Refusal(f"Point {number} has efforts, and the controller takes positions.")
        if number and point.time <= points[number - 1].time:
            raise Refusal(f"Point {number} must come later than the one before it.")
    if any(abs(velocity) > AT_REST for velocity in points[-1].velocities):
        raise Refusal("The last point's velocities must be zero.")


def _order(point: Waypoint) -> int:
    """Count the derivatives that a waypoint gives. Accelerations alone are of no use."""
    return 0 if not len(point.velocities) else 2 if len(point.accelerations) else 1


def polynomials(times: Array, knots: Array, orders: Array) -> Array:
    """Return each segment's coefficients (n - 1, 6, dof), lowest power first."""
    span = np.diff(times)[:, None]
    (q0, v0, a0), (q1, v1, a1) = knots[:-1].swapaxes(0, 1), knots[1:].swapaxes(0, 1)
    slope, zero = (q1 - q0) / span, np.zeros_like(q0)
    linear = [q0, slope, zero, zero, zero, zero]
    square, cube = (3 * slope - 2 * v0 - v1) / span, (v0 + v1 - 2 * slope) / span**2
    cubic = [q0, v0, square, cube, zero, zero]
    quintic = [
        q0,
        v0,
        a0 / 2,
        (10 * slope - 6 * v0 - 4 * v1 - (1.5 * a0 - 0.5 * a1) * span) / span**2,
        (-15 * slope + 8 * v0 + 7 * v1 + (1.5 * a0 - a1) * span) / span**3,
        (6 * slope - 3 * v0 - 3 * v1 - (0.5 * a0 - 0.5 * a1) * span) / span**4,
    ]
    order = np.minimum(orders[:-1], orders[1:])
    return np.array([linear, cubic, quintic])[order, :, np.arange(len(order))]
