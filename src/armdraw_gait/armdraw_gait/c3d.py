"""The markers and force plates of a C3D file, as named columns like those of a text file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_gait.units import scale_of
from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal

LARGEST_FILE = 50_000_000  # bytes
_BLOCK = 512  # bytes
_SIGNATURE = b"\x50"  # Every C3D file's second byte.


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
        with path.open("rb") as file:
            head = file.read(_BLOCK)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    if size > LARGEST_FILE:
        raise Refusal(
            f"{path} is over the limit of {LARGEST_FILE // 10**6} MB. "
            "Export a shorter part of the trial."
        )
    again = "Export it again from the capture software."
    # ezc3d would read on past the end of a file that stops within its parameters.
    first_data_block = min(int.from_bytes(head[16:18], order) for order in ("little", "big"))
    if head[1:2] != _SIGNATURE or size < _BLOCK * max(first_data_block, 2):
        raise Refusal(f"{path} is not a whole C3D file. {again}")
    try:
        return ezc3d.c3d(str(path), extract_forceplat_data=with_plates)
    except (OSError, RuntimeError, ValueError, IndexError, TypeError) as error:
        what = "the force plates of " * with_plates
        raise Refusal(f"Cannot read {what}{path} as C3D: {error}. {again}") from error


def _times(path: Path, file: Any, kind: str) -> Array:
    """Return the time of each sample of the ``points`` or the ``analogs``, s."""
    frames, rate = file["header"]["points"], file["header"][kind]["frame_rate"]
    count = file["data"][kind].shape[2]
    if count < 2 or not (rate > 0 and frames["frame_rate"] > 0):
        raise Refusal(f"{path} has no series of frames with a rate. Export the trial again.")
    return frames["first_frame"] / frames["frame_rate"] + np.arange(count) / rate
