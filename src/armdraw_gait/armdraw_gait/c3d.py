"""The markers and force plates of a C3D file."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import c3d
import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_gait.plates import Plate
from armdraw_gait.recording import LARGEST_FILE
from armdraw_gait.units import METRES, NEWTONS, plain_unit

_BLOCK = 512  # bytes
_AGAIN = "Copy it again, or export it again from the capture software."
_CHANNELS = {1: 6, 2: 6, 3: 8, 4: 6}
"""How many channels each type of plate has. A matrix calibrates those of type 4."""

_SURE_LOAD = 100.0  # N


def is_c3d(path: Path) -> bool:
    """Tell a C3D file by its name."""
    return path.suffix.lower() == ".c3d"


def read_c3d_markers(path: Path) -> tuple[Array, list[tuple[str, Array]]]:
    """Return the frames' times, s, and each marker's name and position, (n, 3) m, NaN in gaps."""
    with _opened(path) as file:
        points = np.array([frame[1] for frame in file.read_frames()], dtype=float)
        labels = file.texts("POINT:LABELS") + file.texts("POINT:LABELS2")
        # A model's angles and moments are stored as if they were points.
        kinds = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")
        results = {name for kind in kinds for name in file.texts(f"POINT:{kind}")}
        kept = [i for i, name in enumerate(labels[: points.shape[1]]) if name not in results]
        if not kept:
            raise Refusal(f"{path} has no markers. Label them, and export it again.")
        points = np.where(points[:, kept, 3:4] < 0, np.nan, points[:, kept, :3])
        spread = np.linalg.norm(points - np.nanmedian(points, axis=1, keepdims=True), axis=2)
        points *= _metres(np.nanmedian(spread), (0.1, 1.0), file.length_unit)
        return file.times(1), [(labels[i], points[:, n]) for n, i in enumerate(kept)]


def read_c3d_plates(path: Path) -> list[Plate]:
    """Return each plate's load on the foot, in the lab's axes."""
    with _opened(path) as file:
        if not (count := int(file.numbers("FORCE_PLATFORM:USED").sum())):
            raise Refusal(
                f"{path} has no force plates. Export it with them, or give a file of forces too."
            )
        analogs = np.hstack([frame[2] for frame in file.read_frames()])
        return [_plate(path, file, analogs, index) for index in range(count)]


class _File(c3d.Reader):
    """The library's own checks refuse rates such as 59.94 Hz, so ``check`` takes their place."""

    def _check_metadata(self) -> None:
        pass

    @property
    def analog_per_frame(self) -> int:
        return round(self.analog_rate / self.point_rate)

    @property
    def length_unit(self) -> str:
        return "".join(self.texts("POINT:UNITS")[:1])

    def check(self, path: Path, size: int) -> None:
        """Refuse a file of ``size`` bytes whose header, parameters and length disagree."""
        header, frames = self.header, int(self.frame_count)
        analogs, start = int(self.analog_used) * self.analog_per_frame, int(header.data_block)
        frame_bytes = (4 * int(self.point_used) + analogs) * (4 if self.point_scale < 0 else 2)
        spare = size - _BLOCK * (start - 1) - frames * frame_bytes
        agreements = {
            "number of markers": header.point_count == self.point_used and frame_bytes > 0,
            "number of analog samples": header.analog_count == analogs,
            "scale": np.isclose(header.scale_factor, self.point_scale, rtol=1e-3),
            "rate": self.point_rate > 1 and np.isclose(header.frame_rate, self.point_rate, 1e-3),
            "number of frames": frames > 1
            and (spare < _BLOCK or all((self.numbers("POINT:FRAMES") - frames) % 2**16 == 0)),
            # Some programs write POINT:DATA_START wrongly. Then the file's length decides.
            "start of the data": start > header.parameter_block
            and (all(self.numbers("POINT:DATA_START") == start) or 0 <= spare < _BLOCK),
        }
        for what in (what for what, agrees in agreements.items() if not agrees):
            raise Refusal(f"{path} is damaged: its header has the wrong {what}. {_AGAIN}")
        if spare < 0:
            held = max(frames + spare // frame_bytes, 0)
            raise Refusal(f"{path} is cut short: it holds {held} of its {frames} frames. {_AGAIN}")

    def times(self, per_frame: int) -> Array:
        """Return every sample's time, s, where the capture's first frame is at 0."""
        samples = np.arange(self.frame_count * per_frame) / per_frame
        return (max(int(self.first_frame) - 1, 0) + samples) / float(self.point_rate)

    def numbers(self, name: str) -> Array:
        """Return a parameter's values, with its last dimension first, or none if it is absent."""
        if (parameter := self.get(name)) is None or not parameter.total_bytes:
            return np.zeros(0)
        is_float = parameter.bytes_per_element == 4
        if not parameter.dimensions:
            return np.array([parameter.float_value if is_float else parameter.int16_value], float)
        return np.array(parameter.float_array if is_float else parameter.int_array, dtype=float)

    def texts(self, name: str) -> list[str]:
        """Return a parameter's strings, or none if it is absent."""
        if (parameter := self.get(name)) is None or not parameter.bytes:
            return []
        if len(parameter.bytes) < parameter.total_bytes:
            raise ValueError(f"{name} is cut short")
        return [str(text).strip("\0 ") for text in np.ravel(parameter.string_array)]


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[_File]:
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise Refusal(
                f"{path} is over the limit of {LARGEST_FILE // 10**6} MB. "
                "Export a shorter part of the trial."
            )
        with path.open("rb") as handle, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            file = _File(handle)
            file.check(path, size)
            yield file
    except Refusal:
        raise
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    except Exception as error:  # The library meets a damaged file with errors of every kind.
        raise Refusal(f"{path} is not a whole C3D file ({error}). {_AGAIN}") from error


def _metres(size: float, plausible: tuple[float, float], stated: str) -> float:
    """Return the unit, m, that makes ``size`` plausible. Files often state none, or a wrong one."""
    units = [METRES[name] for name in (plain_unit(stated), "mm", "m", "cm") if name in METRES]
    return next((unit for unit in units if plausible[0] <= size * unit <= plausible[1]), units[0])


def _plate(path: Path, file: _File, analogs: Array, index: int) -> Plate:
    def parameter(name: str, *shape: int) -> Array:
        values = file.numbers(f"FORCE_PLATFORM:{name}")
        return values.reshape(-1, *(shape or values.shape[-1:]))[index]

    if (kind := int(parameter("TYPE", 1)[0])) not in _CHANNELS:
        raise Refusal(
            f"Plate {index + 1} of {path} is of type {kind}, which armdraw cannot read. Export "
            "its forces as .mot or CSV, and give that file too."
        )
    channels = parameter("CHANNEL")[: _CHANNELS[kind]].astype(int) - 1
    if len(set(channels)) < _CHANNELS[kind] or channels.min() < 0:
        raise ValueError(f"plate {index + 1} lacks a channel")
    signals = analogs[channels].T
    if kind == 4:
        signals = signals @ parameter("CAL_MATRIX", 6, 6)

    units = file.texts("ANALOG:UNITS") + [""] * len(analogs)
    corners = parameter("CORNERS", 4, 3)
    size = _metres(float(np.linalg.norm(corners[0] - corners[2])), (0.2, 5.0), file.length_unit)
    signals *= NEWTONS.get(plain_unit(units[channels[2]]), 1.0)
    lever_unit = plain_unit(units[channels[3]]).removeprefix("n") or file.length_unit
    force, moment = _about_centre(kind, signals, size * parameter("ORIGIN", 3), lever_unit)

    x, y = corners[0] - corners[1], corners[0] - corners[3]
    axes = np.array([x, np.cross(np.cross(x, y), x), np.cross(x, y)])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    if not np.isfinite(axes).all():
        raise Refusal(f"Plate {index + 1} of {path} has no corners. Place it, and export again.")
    centre = np.tile(size * corners.mean(axis=0), (len(force), 1))
    time = file.times(file.analog_per_frame)
    return Plate(index + 1, time, force @ axes, centre, moment @ axes, ("xyz", "xyz"))


def _about_centre(kind: int, signals: Array, origin: Array, unit: str) -> tuple[Array, Array]:
    """Return the force, N, and its moment about the middle of the surface, N m, in a plate's axes.

    ``origin`` is the plate's parameter of that name, m. ``unit`` is the stated unit of length in
    the channels of the moment or of the centre of pressure.
    """
    if kind == 3:  # Four sensors, at (±a, ±b) and under the surface.
        (x12, x34, y14, y23, z1, z2, z3, z4), (a, b, depth) = signals.T, origin
        force = np.column_stack([x12 + x34, y14 + y23, z1 + z2 + z3 + z4])
        tilts = b * (z1 + z2 - z3 - z4), a * (z2 + z3 - z1 - z4)
        moment = np.column_stack([*tilts, b * (x34 - x12) + a * (y14 - y23)])
        return force, moment + np.cross(force, [0.0, 0.0, -abs(depth)])
    force, moment = signals[:, :3], signals[:, 3:]
    if kind == 1:  # The centre of pressure, and the torque about the vertical.
        moment = np.cross(moment * [1, 1, 0], force) + moment * [0, 0, 1]
    loaded = np.abs(force[:, 2]) > _SURE_LOAD
    levers = np.linalg.norm(moment[loaded, :2], axis=1) / np.abs(force[loaded, 2])
    moment = moment * _metres(np.quantile(levers, 0.75) if len(levers) else 0, (0.003, 2.5), unit)
    # The surface lies above the sensor, and z points down. Makers differ in the origin's sign.
    return force, moment + (kind != 1) * np.cross(force, -origin if origin[2] > 0 else origin)
