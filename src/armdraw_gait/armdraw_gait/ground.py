"""The ground's load on one foot, on the markers' frames, from the plates that it stands on."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_gait.axes import plane
from armdraw_gait.c3d import is_c3d, read_c3d_plates
from armdraw_gait.options import GaitOptions
from armdraw_gait.plates import Plate, read_plates
from armdraw_gait.sampling import fill_gaps, runs
from armdraw_gait.trial import CONTACT_N, cross

_UNDER_THE_FOOT = 0.08  # m from the foot
_ON_AVERAGE = 0.03  # m. With both feet on one plate, the centre of pressure lies between them.
_NOISE_N = 60.0  # The most that an empty plate may read, either way.
_BRIEF = 0.05  # s. No step is shorter.


@dataclass(frozen=True)
class Load:
    """A load in the sagittal plane, NaN in the frames that the plate's record does not cover.

    Attributes:
        wrench: (n, 3): the force, N, and its moment about the origin, N m.
        floor: (n,) m, the plate's height while this foot is on it, and otherwise NaN.
        shared: (n,), whether a load that is not this foot's alone acts under this foot.
        misses: For each such contact, how far its centre of pressure lies from this foot, m.
    """

    wrench: Array
    floor: Array
    shared: np.ndarray
    misses: list[float]
    notices: list[str]


def ground_load(
    path: Path, time: Array, foot: Array, axes: tuple[str, str], turn: Array, options: GaitOptions
) -> Load:
    """Sum the contacts that one foot makes with the plates.

    Args:
        time: The markers' frames, (n,) s.
        foot: The ankle and the metatarsal, (2, n, 3) m: forward, up and to the right.
        axes: The names of forward and up in the file at ``path``.
        turn: (3, 3), from those axes to the foot's.
    """
    plates = read_c3d_plates(path) if is_c3d(path) else read_plates(path)
    if unknown := [number for number in options.plates if not 1 <= number <= len(plates)]:
        raise Refusal(f"{path} has no plate {unknown[0]}. Give a --plate from 1 to {len(plates)}.")
    loads = {
        plate.number: _load(_in_plane(plate, path, axes, turn, options), path, time, foot, options)
        for plate in plates
        if plate.number in options.plates or not options.plates
    }
    own = {number: load for number, load in loads.items() if not np.isnan(load.floor).all()}
    misses = [miss for load in loads.values() for miss in load.misses]
    if misses and not own:
        raise Refusal(
            f"This foot is never alone on a plate of {path}: the centre of pressure lies "
            f"{min(misses):.2f} m from it, or more. Check --side, --plate, the unit (as in "
            "cop_x_mm), that the plates were zeroed, and that both files share axes and a clock."
        )
    notices = [plates[0].notice] if plates[0].notice else []
    if not own:
        notices.append(f"No foot is on a plate of {path.name}.")
    elif len(loads) > 1:
        chosen = " and ".join(f"plate {number}" for number in own)
        notices.append(f"Of the {len(plates)} plates, this foot steps on {chosen}.")
    used = (own or loads).values()
    return Load(
        np.sum([load.wrench for load in used], axis=0),
        np.fmax.reduce([load.floor for load in used]),
        np.any([load.shared for load in loads.values()], axis=0),
        misses,
        notices + [notice for load in used for notice in load.notices],
    )


def _in_plane(
    plate: Plate, path: Path, axes: tuple[str, str], turn: Array, options: GaitOptions
) -> Plate:
    """Turn a plate's record to forward, up and right."""
    rotation, (forward, up) = turn @ plane(*axes), (name.strip().lower()[-1] for name in axes)
    level = sorted(set("xyz") - {up})
    along = level if turn[0, 2] else [forward]
    needed = [f"f{axis}" for axis in (*along, up) if axis not in plate.axes[0]]
    if needed := needed + [f"cop_{axis}" for axis in along if axis not in plate.axes[1]]:
        raise Refusal(
            f"{path} lacks {' and '.join(needed)} for plate {plate.number}. Add that, or give "
            "--force-axes if the file's axes are not the markers'."
        )
    sign = -1 if options.flip_force else 1
    force, torque = (sign * vector @ rotation.T for vector in (plate.force, plate.torque))
    point = plate.point @ rotation.T
    if not set(level) <= set(plate.axes[1]):
        point[:, 2] = np.nan
    upward = np.nan_to_num(force[:, 1])
    if -upward.min() > max(upward.max(), 2 * _NOISE_N):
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


def _load(plate: Plate, path: Path, time: Array, foot: Array, options: GaitOptions) -> Load:
    """Keep this foot's contacts with a plate. The rest is noise, or the other foot's."""
    step = plate.time[1] - plate.time[0]
    used = (plate.time > time[0] - step) & (plate.time < time[-1] + step)
    if used.sum() < 2:
        raise Refusal(
            f"{path} runs from {plate.time[0]:g} s to {plate.time[-1]:g} s, and the markers from "
            f"{time[0]:g} s to {time[-1]:g} s. Export both on one clock."
        )
    times, force, point = plate.time[used], plate.force[used, :2], plate.point[used]
    ankle, metatarsal = (_resample(times, time, end) for end in foot)
    outside = _outside_the_foot(point, ankle, metatarsal)
    distance, aside = np.linalg.norm(outside, axis=1), np.hypot(outside[:, 0], outside[:, 2])
    # A centre of pressure has no meaning, and often no value, while the plate is nearly empty.
    is_noise = ~(force[:, 1] > _NOISE_N) & ~(distance < _UNDER_THE_FOOT)
    lever = np.where(is_noise[:, None], (ankle + metatarsal)[:, :2] / 2, point[:, :2])
    torque = np.where(is_noise, 0.0, plate.torque[used, 2])
    # The moment is continuous where the foot lands and lifts, and the centre of pressure is not.
    wrench = np.column_stack([force, cross(lever, force) + torque])
    what = f"The force or centre of pressure of plate {plate.number} in {path.name}"
    wrench, notices = fill_gaps(times, wrench, what, options.max_gap)

    floor, shared, misses = np.full(len(times), np.nan), np.zeros(len(times)), []
    for contact in _contacts(np.nan_to_num(wrench[:, 1]), step):
        firm = contact[(force[contact, 1] > _NOISE_N) & ~np.isnan(distance[contact])]
        if not len(firm):
            continue
        miss = float(np.average(distance[firm], weights=force[firm, 1]))
        astray = (aside[firm] > _UNDER_THE_FOOT) & (force[firm, 1] > 3 * _NOISE_N)
        if miss <= _ON_AVERAGE and astray.sum() * step < _BRIEF:
            floor[contact] = np.median(point[firm, 1])
        else:
            misses.append(miss)
            shared[firm] = distance[firm] == 0
    wrench[np.isnan(floor)] *= 0  # What the record does not cover stays NaN.
    wrench = _resample(time, times, wrench) + 0.0
    wrench[(time < times[0] - 0.1 * step) | (time > times[-1] + 0.1 * step)] = np.nan
    floor, shared = _resample(time, times, np.column_stack([floor, shared])).T
    return Load(wrench, floor, shared > 0.5, misses, notices)


def _contacts(upward: Array, step: float) -> list[np.ndarray]:
    """Return the samples of each stretch in which a plate reads more than its drift and noise."""
    margin = round(0.02 / step) + 1  # The force takes this long to rise out of the noise.
    steady = ndimage.uniform_filter1d(upward, margin)
    empty = steady[steady < _NOISE_N]
    level = CONTACT_N + (max(float(np.median(empty)), 0.0) if len(empty) else 0.0)
    return [
        np.arange(max(start - margin, 0), min(end + margin, len(upward)))
        for start, end in runs(steady > level)
        if steady[start:end].max() > _NOISE_N
        and ((end - start) * step >= _BRIEF or start == 0 or end == len(upward))
    ]


def _outside_the_foot(point: Array, ankle: Array, metatarsal: Array) -> Array:
    """How far points lie outside a box around the foot, along each axis: (n, 3) m."""
    margin = np.array([0.08, 0.15, 0.05])  # To the heel and the toes; to the sole; to the edges.
    low, high = np.minimum(ankle, metatarsal) - margin, np.maximum(ankle, metatarsal) + margin
    outside = np.maximum(np.maximum(low - point, point - high), 0.0)
    is_planar = not (ankle[:, 2].any() or metatarsal[:, 2].any())
    outside[:, 2] = 0.0 if is_planar else np.nan_to_num(outside[:, 2])
    return outside


def _resample(wanted: Array, time: Array, values: Array) -> Array:
    return np.column_stack([np.interp(wanted, time, column) for column in values.T])
