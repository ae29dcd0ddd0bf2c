"""The leg's segments, and their masses and inertias as fractions of the body's mass and length."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from armdraw_common.errors import Refusal
from armdraw_common.schema import validate
from armdraw_common.yaml_file import read_yaml
from armdraw_model.resources import package_file

SEGMENTS = {"foot": ("ankle", "mt5"), "shank": ("knee", "ankle"), "thigh": ("hip", "knee")}
"""Each segment's proximal and distal point, from the ground up."""


class Fractions(BaseModel):
    """One row of an anthropometric table.

    Attributes:
        mass: Of the body's mass.
        centre_of_mass: Of the segment's length, from its proximal end.
        radius_of_gyration: Of the segment's length, about the centre of mass.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    mass: float = Field(ge=0, le=0.3)
    centre_of_mass: float = Field(ge=0, le=1)
    radius_of_gyration: float = Field(ge=0, le=1)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")

    foot: Fractions
    shank: Fractions
    thigh: Fractions


@cache
def dempster() -> dict[str, Fractions]:
    """Return Dempster's table."""
    path = package_file("armdraw_gait", "config/gait/dempster.yaml")
    return dict(validate(_Table, read_yaml(path), path))


def load_segments(path: Path) -> dict[str, Fractions]:
    """Return Dempster's table, with whatever the YAML file at ``path`` overrides."""
    rows, overrides = {name: dict(row) for name, row in dempster().items()}, read_yaml(path)
    if not isinstance(overrides, dict):
        raise Refusal(f"{path} holds no segments. Write lines such as: thigh: {{mass: 0.14}}")
    for name, row in overrides.items():
        rows[name] = {**rows.get(name, {}), **row} if isinstance(row, dict) else row
    return dict(validate(_Table, rows, path))
