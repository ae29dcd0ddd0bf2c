"""Between messages and NumPy."""

import array
from collections.abc import Sequence

import numpy as np
from armdraw_interfaces import msg
from builtin_interfaces.msg import Duration, Time
from numpy.typing import ArrayLike
from sensor_msgs.msg import JointState

from armdraw_common.errors import Refusal
from armdraw_core.pen_path import PenPath
from armdraw_core.reports import References
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array


def points_from(values: Sequence[float]) -> Array | None:
    """Return a message's x, y, z, x, y, z, ... as (n, 3), or None if it has none."""
    if len(values) % 3:
        raise Refusal(f"{len(values)} numbers are not x, y and z for each of some points.")
    return np.array(values).reshape(-1, 3) if len(values) else None


def floats(values: ArrayLike) -> array.array:
    """Flatten to the type that a ``float64[]`` field takes without checking each element."""
    return array.array("d", np.asarray(values, dtype=float).tobytes())


def seconds(stamp: Time | Duration) -> float:
    """Read a stamp or a duration, s."""
    return stamp.sec + stamp.nanosec * 1e-9


def to_time(time: float) -> Time:
    """Make a stamp from seconds."""
    sec, nanosec = divmod(round(time * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def to_duration(duration: float) -> Duration:
    """Make a duration from seconds."""
    sec, nanosec = divmod(round(duration * 1e9), 10**9)
    return Duration(sec=sec, nanosec=nanosec)


def in_chain_order(
    state: JointState, joint_names: Sequence[str], field: str = "position"
) -> list[float] | None:
    """Pick the arm's joints from a field by name. None if the message lacks any of them."""
    by_name = dict(zip(state.name, getattr(state, field), strict=False))
    try:
        return [by_name[name] for name in joint_names]
    except KeyError:
        return None


def strokes_to_messages(strokes: Sequence[Array], pens: Sequence[str]) -> list[msg.Stroke]:
    """Make messages from strokes, each (n, 2), m."""
    return [
        msg.Stroke(x=floats(stroke[:, 0]), y=floats(stroke[:, 1]), pen=pen)
        for stroke, pen in zip(strokes, pens, strict=True)
    ]


def strokes_from_messages(messages: Sequence[msg.Stroke]) -> tuple[list[Array], list[str]]:
    """Read strokes, each (n, 2), m, and their pens."""
    strokes = []
    for number, message in enumerate(messages, 1):
        if not 0 < len(message.x) == len(message.y):
            raise Refusal(f"Stroke {number} needs as many x as y values, and at least one.")
        strokes.append(np.column_stack([message.x, message.y]))
        if not np.isfinite(strokes[-1]).all():
            raise Refusal(f"Stroke {number} has a point that is not finite. Remove it.")
    return strokes, [message.pen for message in messages]


def pen_path_to_message(path: PenPath) -> msg.PenPath:
    """Make a message from a pen path."""
    return msg.PenPath(
        times=floats(path.position.times),
        positions=floats(path.position.values),
        velocities=floats(path.position.rates),
        rotations=floats(path.rotation.values if path.rotation else []),
        rotation_rates=floats(path.rotation.rates if path.rotation else []),
        stroke_times=floats(path.stroke_times),
    )


def pen_path_from_message(message: msg.PenPath) -> PenPath:
    """Read a pen path, refusing one that is malformed."""
    times = np.asarray(message.times)
    if len(times) < 2 or times[0] != 0 or not np.isfinite(times).all() or min(np.diff(times)) <= 0:
        raise Refusal("A pen path needs two or more times that increase from 0.")

    def vectors(field: str) -> Array:
        values = np.asarray(getattr(message, field))
        if len(values) != 3 * len(times) or not np.isfinite(values).all():
            raise Refusal(f"A pen path's {field} need three finite numbers for each of its times.")
        return values.reshape(-1, 3)

    stroke_times = np.asarray(message.stroke_times)
    if len(stroke_times) % 2 or not (np.diff(stroke_times) >= 0).all():
        raise Refusal("A pen path's stroke_times need each stroke's start and end, in order.")
    return PenPath(
        Spline(times, vectors("positions"), vectors("velocities")),
        stroke_times.reshape(-1, 2),
        Spline(times, vectors("rotations"), vectors("rotation_rates"))
        if len(message.rotations)
        else None,
    )


def references_to_message(references: References) -> msg.Reference:
    """Make a message from a batch of references."""
    return msg.Reference(
        times=floats(references.times),
        plan_times=floats(references.plan_times),
        positions=floats(references.positions),
        pen_down=np.asarray(references.pen_down, dtype=bool).tolist(),
        compute_times=floats(references.compute_times),
    )


def references_from_message(batch: msg.Reference) -> References:
    """Read a batch of references. One without times of computing took none."""
    compute_times = batch.compute_times or [0.0] * len(batch.times)
    return References(batch.times, batch.plan_times, batch.positions, batch.pen_down, compute_times)
