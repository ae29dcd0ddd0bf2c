"""The markers and force plates of a C3D file, as named columns like those of a text file."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.table import LARGEST_FILE
from armdraw_gait.units import scale_of
from armdraw_model.arrays import Array

_BLOCK = 512  # bytes
_SIGNATURE = b"\x50"  # Every C3D file's second byte.
_PROCESSORS = {b"T": ("<", 15), b"U": ("<", 13), b"V": (">", 12)}
"""For Intel, DEC and MIPS files: the byte order, and the header's byte with the scale's sign."""

_AGAIN = "Copy it again, or export it again from the capture software."


@dataclass(frozen=True)
class C3dTable:
    """The same interface as ``Table``. ``columns`` is (names, frames), and ``times`` is in s."""

    path: Path
    names: list[str]
    units: list[str]
    columns: Array
    times: Array
    length_unit: str = ""

    def numbers(self, column: int, known: dict[str, float], default: str) -> Array:
        """Return a column in SI units, NaN in its gaps. ``known`` has its possible units."""
        what = f"{self.path}: {self.names[column]}"
        values = self.columns[column] * scale_of(self.units[column] or default, known, what)
        return np.where(np.isfinite(values), values, np.nan)

    def time(self) -> Array:
        """Return every frame's time, s, where the capture's first frame is at 0."""
        return self.times


def is_c3d(path: Path) -> bool:
    """Tell a C3D file by its name."""
    return path.suffix.lower() == ".c3d"


def read_c3d_markers(path: Path) -> C3dTable:
    """Return the columns NAME_x, NAME_y and NAME_z of every marker."""
    file = _open(path, with_plates=False)
    point, positions = file["parameters"]["POINT"], file["data"]["points"][:3]
    labels = [name for key in ("LABELS", "LABELS2") if key in point for name in point[key]["value"]]
    if not positions.size:
        raise Refusal(f"{path} has no markers. Reconstruct and label them, and export it again.")
    names = [f"{label}_{axis}" for label in labels[: positions.shape[1]] for axis in "xyz"]
    unit = next(filter(None, point["UNITS"]["value"]), "mm")
    columns = positions.swapaxes(0, 1).reshape(-1, positions.shape[2])
    return C3dTable(path, names, [unit] * len(names), columns, _times(path, file, "points"))


def read_c3d_plates(path: Path) -> C3dTable:
    """Return each plate's force on the foot and centre of pressure, in the lab's axes."""
    file = _open(path, with_plates=True)
    names, units, columns = [], [], []
    for number, plate in enumerate(file["data"]["platform"], 1):
        for name, key, unit in (
            ("f", "force", plate["unit_force"]),
            ("cop_", "center_of_pressure", plate["unit_position"]),
        ):
            names += [f"{name}{axis}{number}" for axis in "xyz"]
            units += [unit] * 3
            columns.append(plate[key])
    if not columns:
        raise Refusal(
            f"{path} has no force plates. Export it with them, or give a file of forces after it."
        )
    return C3dTable(path, names, units, np.vstack(columns), _times(path, file, "analogs"))


def _open(path: Path, with_plates: bool) -> Any:
    import ezc3d

    try:
        size = path.stat().st_size
        if size > LARGEST_FILE:
            raise Refusal(
                f"{path} is over the limit of {LARGEST_FILE // 10**6} MB. "
                "Export a shorter part of the trial."
            )
        with path.open("rb") as file:
            _check_whole(path, file, size)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    try:
        return ezc3d.c3d(str(path), extract_forceplat_data=with_plates)
    except (OSError, RuntimeError, ValueError, IndexError, TypeError) as error:
        what = "the force plates of " * with_plates
        raise Refusal(f"Cannot read {what}{path} as C3D: {error}. {_AGAIN}") from error


def _check_whole(path: Path, file: BinaryIO, size: int) -> None:
    """Refuse a file of ``size`` bytes that is shorter than its header says. ezc3d does not."""
    header = file.read(_BLOCK)
    broken = Refusal(f"{path} is not a whole C3D file. {_AGAIN}")
    if len(header) < _BLOCK or header[1:2] != _SIGNATURE:
        raise broken
    file.seek(_BLOCK * max(header[0] - 1, 0) + 3)  # The parameters' fourth byte is the processor.
    if not (processor := _PROCESSORS.get(file.read(1))):
        raise broken
    order, sign_byte = processor
    points, analogs, first, last, data_block = struct.unpack_from(f"{order}2x4H6xH", header)
    data_bytes = size - _BLOCK * (data_block - 1)
    if data_bytes < 0:
        raise broken
    # A point is four numbers. A negative scale means floats of 4 bytes, and not integers of 2.
    frame_bytes = (4 * points + analogs) * (4 if header[sign_byte] >= 128 else 2)
    if data_bytes < (frames := last - first + 1) * frame_bytes:
        raise Refusal(
            f"{path} is cut short: it holds {data_bytes // frame_bytes} of its {frames} frames. "
            f"{_AGAIN}"
        )


def _times(path: Path, file: Any, kind: str) -> Array:
    """Return the time of each sample of the ``points`` or the ``analogs``, s."""
    frames, rate = file["header"]["points"], file["header"][kind]["frame_rate"]
    count = file["data"][kind].shape[2]
    if count < 2 or not (rate > 0 and frames["frame_rate"] > 0):
        raise Refusal(f"{path} has no series of frames with a rate. Export the trial again.")
    return frames["first_frame"] / frames["frame_rate"] + np.arange(count) / rate
