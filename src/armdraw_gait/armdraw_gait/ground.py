"""The ground's load on one foot, on the markers' frames, from the plates that it stands on."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.axes import plane
from armdraw_gait.options import GaitOptions
from armdraw_gait.plates import Plate, read_plates
from armdraw_gait.sampling import fill_gaps
from armdraw_gait.trial import CONTACT_N, cross
from armdraw_model.arrays import Array

_UNDER_THE_FOOT = 0.08  # m from the foot, on average
_ELSEWHERE = 0.5  # m
_DRIFT_N = 50.0  # The most that an empty plate may read below zero.


@dataclass(frozen=True)
class Load:
    """A load in the sagittal plane, NaN in the frames that the plate's record does not cover.

    Attributes:
        force: (n, 2) N.
        moment: (n,) N m about the origin.
        floor: The plate's height, m.
        distance: From the centre of pressure to the foot, m, averaged with the force as weight.
    """

    force: Array
    moment: Array
    floor: float
    distance: float
    notices: list[str]


def ground_load(
    path: Path, time: Array, foot: Array, axes: tuple[str, str], options: GaitOptions
) -> Load:
    """Sum the plates under a foot.

    Args:
        time: The markers' frames, (n,) s.
        foot: The ankle and the metatarsal, (2, n, 3) m: forward, up and to the right.
        axes: The names of forward and up in the file at ``path``.
    """
    plates = read_plates(path)
    if unknown := [number for number in options.plates if not 1 <= number <= len(plates)]:
        raise Refusal(f"{path} has no plate {unknown[0]}. Give a --plate from 1 to {len(plates)}.")
    loads = {
        plate.number: _plate_load(_in_plane(plate, path, axes, options), path, time, foot, options)
        for plate in plates
        if plate.number in options.plates or not options.plates
    }
    notices = [plates[0].notice] if plates[0].notice else []
    if len(plates) > 1 and not options.plates:
        limit = max(_UNDER_THE_FOOT, min(load.distance for load in loads.values()))
        loads = {number: load for number, load in loads.items() if load.distance <= limit}
        chosen = " and ".join(f"plate {number}" for number in loads)
        notices.append(f"Of the {len(plates)} plates, this foot steps on {chosen}.")
    for number, load in loads.items():
        notices += load.notices + _judge_distance(load.distance, f"plate {number} of {path.name}")
    force, moment = (
        np.sum([getattr(load, name) for load in loads.values()], axis=0)
        for name in ("force", "moment")
    )
    return replace(next(iter(loads.values())), force=force, moment=moment, notices=notices)


def _in_plane(plate: Plate, path: Path, axes: tuple[str, str], options: GaitOptions) -> Plate:
    """Turn a plate's record to forward, up and right."""
    rotation, (forward, up) = plane(*axes), (name.strip().lower()[-1] for name in axes)
    needed = [f"f{axis}" for axis in (forward, up) if axis not in plate.axes[0]]
    if needed := needed + [f"cop_{forward}"] * (forward not in plate.axes[1]):
        raise Refusal(
            f"{path} lacks {' and '.join(needed)} for plate {plate.number}. Add that, or give "
            "--force-axes if the file's axes are not the markers'."
        )
    sign = -1 if options.flip_force else 1
    force, torque = (sign * vector @ rotation.T for vector in (plate.force, plate.torque))
    point = plate.point @ rotation.T
    if not set("xyz") - {up} <= set(plate.axes[1]):
        point[:, 2] = np.nan
    upward = np.nan_to_num(force[:, 1])
    if -upward.min() > max(upward.max(), _DRIFT_N):
        raise Refusal(
            f"Plate {plate.number} of {path} pulls the foot down. If the file has the force on the "
            "plate, use --flip-force (and not otherwise). If its axes differ, give --force-axes."
        )
    # The file may give any point with the torque about it. The centre of pressure is the point
    # about which no level torque is left.
    is_loaded = upward > CONTACT_N
    shift = np.cross([0.0, 1.0, 0.0], torque[is_loaded]) / upward[is_loaded, None]
    point[is_loaded] += shift
    torque[is_loaded] -= np.cross(shift, force[is_loaded])
    return replace(plate, force=force, point=point, torque=torque)


def _plate_load(plate: Plate, path: Path, time: Array, foot: Array, options: GaitOptions) -> Load:
    step = plate.time[1] - plate.time[0]
    used = (plate.time > time[0] - step) & (plate.time < time[-1] + step)
    if used.sum() < 2:
        raise Refusal(
            f"{path} runs from {plate.time[0]:g} s to {plate.time[-1]:g} s, and the markers from "
            f"{time[0]:g} s to {time[-1]:g} s. Export both on one clock."
        )
    times, force, point = plate.time[used], plate.force[used, :2], plate.point[used]
    ankle, metatarsal = (_resample(times, time, end) for end in foot)
    distance = _distance_to_foot(point, ankle, metatarsal)
    is_loaded = force[:, 1] > CONTACT_N
    is_seen = is_loaded & ~np.isnan(distance)
    floor = float(np.median(point[is_seen, 1])) if is_seen.any() else 0.0
    # A centre of pressure has no meaning, and often no value, while the plate is empty.
    is_noise = ~is_loaded & ~(distance < _UNDER_THE_FOOT)
    lever = np.where(is_noise[:, None], (ankle + metatarsal)[:, :2] / 2, point[:, :2])
    torque = np.where(is_noise, 0.0, plate.torque[used, 2])
    # The moment is continuous where the foot lands and lifts, and the centre of pressure is not.
    wrench = np.column_stack([force, cross(lever, force) + torque])
    what = f"The force or centre of pressure of plate {plate.number} in {path.name}"
    wrench, notices = fill_gaps(times, wrench, what, options.max_gap)
    wrench = _resample(time, times, wrench)
    wrench[(time < times[0] - 0.1 * step) | (time > times[-1] + 0.1 * step)] = np.nan
    mean = np.average(distance[is_seen], weights=force[is_seen, 1]) if is_seen.any() else np.inf
    return Load(wrench[:, :2], wrench[:, 2], floor, float(mean), notices)


def _distance_to_foot(point: Array, ankle: Array, metatarsal: Array) -> Array:
    """How far points lie, on the floor, outside a box around the foot: (n,) m."""
    margin = np.array([0.08, 0.0, 0.05])  # To the heel and the toes; to the foot's edges.
    low, high = np.minimum(ankle, metatarsal) - margin, np.maximum(ankle, metatarsal) + margin
    outside = np.maximum(np.maximum(low - point, point - high), 0.0)
    is_planar = not (ankle[:, 2].any() or metatarsal[:, 2].any())
    return np.hypot(outside[:, 0], 0.0 if is_planar else np.nan_to_num(outside[:, 2]))


def _judge_distance(distance: float, plate: str) -> list[str]:
    if distance == np.inf:
        return [f"No foot is on {plate}: its vertical force never exceeds {CONTACT_N:g} N."]
    doubt = (
        f"The centre of pressure of {plate} lies {distance:.2f} m from this foot. Check --side, "
        "--plate, the column's unit (as in cop_x_mm), and that both files share axes and a clock."
    )
    if distance > _ELSEWHERE:
        raise Refusal(doubt)
    return [doubt] if distance > _UNDER_THE_FOOT else []


def _resample(wanted: Array, time: Array, values: Array) -> Array:
    return np.column_stack([np.interp(wanted, time, column) for column in values.T])
