"""The leg's segments, and their masses and inertias as fractions of the body's mass and length."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from ruamel.yaml import YAML, YAMLError

from armdraw_model.errors import Refusal
from armdraw_model.resources import data_path

SEGMENTS = {"foot": ("ankle", "mt5"), "shank": ("knee", "ankle"), "thigh": ("hip", "knee")}
"""Each segment's proximal and distal point, from the ground up."""

_LARGEST_FILE = 20_000  # bytes


@dataclass(frozen=True)
class Fractions:
    """One row of an anthropometric table.

    Attributes:
        mass: Of the body's mass.
        centre_of_mass: Of the segment's length, from its proximal end.
        radius_of_gyration: Of the segment's length, about the centre of mass.
    """

    mass: float
    centre_of_mass: float
    radius_of_gyration: float


def load_segments(path: Path | None = None) -> dict[str, Fractions]:
    """Return Dempster's table, with whatever the YAML file at ``path`` overrides."""
    rows = _read(data_path("config/gait/dempster.yaml"))
    table = {name: Fractions(**row) for name, row in rows.items()}
    for name, row in (_read(path) if path else {}).items():
        table[name] = replace(table[name], **row)
    if sum(row.mass for row in table.values()) >= 0.5:
        raise Refusal(f"{path}: one leg would weigh half the body. Give fractions, not kilograms.")
    return table


def _read(path: Path) -> dict[str, dict[str, float]]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise Refusal(
                f"{path} is too large for a table of three segments. Is it the right file?"
            )
        rows = YAML(typ="safe", pure=True).load(data)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    except (YAMLError, RecursionError) as error:
        raise Refusal(f"{path} is not valid YAML. Correct it:\n{error}") from error
    if not isinstance(rows, dict) or not all(isinstance(row, dict) for row in rows.values()):
        raise Refusal(f"{path} holds no segments. Write lines such as: thigh: {{mass: 0.14}}")
    keys = [field.name for field in fields(Fractions)]
    for name, row in rows.items():
        if name not in SEGMENTS:
            raise Refusal(f"{path}: {name!r} is not a segment. Use {', '.join(SEGMENTS)}.")
        for key, value in row.items():
            if key not in keys:
                raise Refusal(f"{path}: {name} has an unknown key {key!r}. Use {', '.join(keys)}.")
            if type(value) not in (int, float) or not 0 <= value <= 1:
                shown = repr(value) if isinstance(value, str | int | float) else "no number"
                raise Refusal(
                    f"{path}: the {key} of the {name} is {shown}. "
                    "Give a fraction from 0 to 1, such as 0.433."
                )
    return rows
