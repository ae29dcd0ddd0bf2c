"""The force plates of a CSV, .mot or .forces file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.recording import Recording, read_recording
from armdraw_gait.sampling import even_frames, on_frames
from armdraw_gait.units import METRES, NEWTON_METRES, NEWTONS
from armdraw_model.arrays import Array

# A heading is one of these words and an axis. Whatever else it holds tells the plates apart.
_QUANTITIES = {
    "torque": r"(ground_?)?(torque|moment)(?P<plate>.*?)_?m?|(^|(?<=_))t(?P<number>\d*)_?",
    "point": r"(ground_?)?force(?P<plate>.*?)_?p|(^|(?<=_))(cop|p)(?P<number>\d*)_?",
    "force": r"(ground_?)?force(?P<plate>.*?)_?v?|(^|(?<=_))(grf|f)(?P<number>\d*)_?",
}
_ADAPTER = re.compile(r"([fpm])(\d+)[_ ]([xyz])", re.IGNORECASE)
"""OpenSim's C3D adapter names a plate's force, point and moment about that point f1, p1 and m1."""

_FARTHEST_M = 20.0
"""No plate lies this far from a lab's origin."""


@dataclass(frozen=True)
class Plate:
    """One plate's record on even frames, in the file's axes, NaN in its gaps.

    Attributes:
        number: From 1, in the order of the file's columns.
        force: (n, 3) N.
        point: (n, 3) m, the centre of pressure or any other point of the surface.
        torque: (n, 3) N m, about that point.
        axes: The axes that the file gives for the force and for the point, such as ("xy", "x").
        notice: What had to be assumed about the file, if anything.
    """

    number: int
    time: Array
    force: Array
    point: Array
    torque: Array
    axes: tuple[str, str]
    notice: str = ""


def read_plates(path: Path) -> list[Plate]:
    """Read columns such as fx, fy, cop_x, or OpenSim's ground_force_vx and ground_force_px."""
    table = read_recording(path, "Devices")
    found = [columns for columns in _group_columns(table) if columns["force"]]
    if not found:
        raise Refusal(
            f"{path} has no forces. Name its columns time_s, fx, fy and cop_x, or as OpenSim "
            "does. Give the file of markers first, and then the file of forces."
        )
    time, rows = even_frames(table.time(), path)
    length_unit, notice = table.length_unit or "m", ""
    if not table.length_unit and _adapter_kept_millimetres(table):
        length_unit = "mm"
        notice = f"{path.name} gives no unit. Its points are too far off for m, so they are in mm."
    units = {
        "force": (NEWTONS, "N"),
        "point": (METRES, length_unit),
        "torque": (NEWTON_METRES, "Nmm" if length_unit == "mm" else "Nm"),
    }
    plates = []
    for number, columns in enumerate(found, 1):
        vectors = {quantity: np.zeros((len(rows), 3)) for quantity in units}
        for quantity, (known, default) in units.items():
            stated = [table.units[column] for column in columns[quantity].values()]
            given = next(filter(None, stated), default)
            for axis, column in columns[quantity].items():
                vectors[quantity][:, "xyz".index(axis)] = table.numbers(column, known, given)
        force, point, torque = (on_frames(vector, rows) for vector in vectors.values())
        axes = "".join(columns["force"]), "".join(columns["point"])
        plates.append(Plate(number, time, force, point, torque, axes, notice))
    return plates


def _adapter_kept_millimetres(table: Recording) -> bool:
    """OpenSim's C3D adapter keeps the C3D file's unit of length, and does not say which it is."""
    points = [
        np.abs(np.nan_to_num(table.numbers(column, METRES, "m")))
        for column, name in enumerate(table.names)
        if _ADAPTER.fullmatch(name) and name[0] in "pP" and not table.units[column]
    ]
    # An empty plate's point is noise of any size, so a few far values prove nothing.
    return any(np.median(values[values > 0]) > _FARTHEST_M for values in points if values.any())


def _group_columns(table: Recording) -> list[dict[str, dict[str, int]]]:
    """Return each plate's column numbers, by quantity and axis."""
    plates: dict[tuple[str, int], dict[str, dict[str, int]]] = {}
    starts = {name[:-2].lower() for name in table.names}
    for column, name in enumerate(table.names):
        if (adapted := _ADAPTER.fullmatch(name)) and f"p{adapted[2]}" in starts:
            name = name.lower().replace("m", "torque")
        if not (parts := _parse(name)):
            continue
        label, quantity, axis = parts
        # Older .mot files give a second plate the very names of the first.
        repeat = sum(key[0] == label and axis in plate[quantity] for key, plate in plates.items())
        if repeat and not name.lower().startswith("ground"):
            raise Refusal(
                f"{table.path} has two columns named {name}. Keep one, or number the plates."
            )
        empty: dict[str, dict[str, int]] = {quantity: {} for quantity in _QUANTITIES}
        plates.setdefault((label, repeat), empty)[quantity][axis] = column
    return list(plates.values())


def _parse(name: str) -> tuple[str, str, str] | None:
    """Return a heading's plate, quantity and axis: '1_ground_force_px' gives 1, point and x."""
    heading = re.sub(r"\W+", "_", name.lower())
    for quantity, words in _QUANTITIES.items():
        if parts := re.fullmatch(
            rf"(?P<before>.*?)(?:{words})(?P<axis>[xyz])_?(?P<after>\d*|r|l)", heading
        ):
            label = "".join(parts[group] or "" for group in ("before", "plate", "number", "after"))
            return label.replace("_", ""), quantity, parts["axis"]
    return None
