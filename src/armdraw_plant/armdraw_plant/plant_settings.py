"""How a simulated arm differs from its model. Controllers never see these values."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import parse_yaml, read_shipped, read_yaml
from armdraw_controllers.gains import plain
from armdraw_model.resources import package_file
from armdraw_plant.surface import read_surface

SHIPPED = ("ideal", "realistic", "warped")

PEN_STIFFNESS = 1000.0
"""Of a pen that touches the paper, unless the plant file gives another, N/m."""

SERVO_DAMPING = 0.35
"""The damping ratio of a servo that rings, unless the plant file gives another."""

Angle = Annotated[float, Field(ge=-6.3, le=6.3)]
Offset = Annotated[float, Field(ge=-0.6, le=0.6)]
Place = Annotated[float, Field(ge=-10, le=10)]


class PlantSettings(BaseModel):
    """The keys of a plant file, explained in config/plant/realistic.yaml. The default is ideal."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    servo_delay_cycles: int = Field(default=0, ge=0, le=100)
    servo_lag_s: float = Field(default=0.0, ge=0, le=0.5)
    servo_resonance_hz: float | None = Field(default=None, ge=0.5, le=50)
    servo_damping: float | None = Field(default=None, ge=0, le=2)
    position_noise_rad: float = Field(default=0.0, ge=0, le=0.01)
    velocity_noise_rad_s: float = Field(default=0.0, ge=0, le=0.5)
    mass_error: float = Field(default=0.0, ge=-0.3, le=0.5)
    payload_kg: float = Field(default=0.0, ge=0, le=10)
    coulomb_friction_nm: float | None = Field(default=0.0, ge=0, le=50)
    viscous_friction_nms: float | None = Field(default=0.0, ge=0, le=50)
    wrist_friction_share: float = Field(default=0.2, ge=0, le=1)
    origin_error_m: float = Field(default=0.0, ge=0, le=0.02)
    origin_error_rad: float = Field(default=0.0, ge=0, le=0.02)
    origin_errors_hidden: bool = False
    pen_tip_m: tuple[Offset, Offset, Offset] | None = None
    paper_position_m: tuple[Place, Place, Place] | None = None
    paper_rpy_rad: tuple[Angle, Angle, Angle] | None = None
    effort_delay_cycles: int = Field(default=0, ge=0, le=100)
    effort_jitter_cycles: int = Field(default=0, ge=0, le=100)
    surface: str = ""
    pen_stiffness_n_m: float | None = Field(default=None, ge=10, le=50_000)
    pen_travel_m: float = Field(default=0.005, ge=0, le=0.02)
    pen_drag: float = Field(default=0.2, ge=0, le=1)
    force_noise_n: float = Field(default=0.0, ge=0, le=10)
    force_bias_n: float = Field(default=0.0, ge=0, le=100)
    force_drift_n_s: float = Field(default=0.0, ge=0, le=1)
    force_offset_n: float = Field(default=0.0, ge=0, le=10)
    force_spike_n: float = Field(default=0.0, ge=0, le=1000)
    force_gain: float = Field(default=1.0, ge=-2, le=2)
    force_rate_hz: float | None = Field(default=None, ge=1)
    tcp_rpy_rad: tuple[Angle, Angle, Angle] = (0.0, 0.0, 0.0)
    seed: int = Field(default=0, ge=0)

    @property
    def has_contact(self) -> bool:
        """Whether the sheet pushes back. Otherwise the pen passes through it."""
        return bool(self.surface or self.pen_stiffness_n_m)

    @property
    def pen_stiffness(self) -> float:
        """The stiffness of the pen's spring where there is contact, N/m."""
        return self.pen_stiffness_n_m or PEN_STIFFNESS

    @property
    def damping(self) -> float:
        """The damping ratio of the servo's resonance, where it has one."""
        return SERVO_DAMPING if self.servo_damping is None else self.servo_damping

    def with_contact(self) -> "PlantSettings":
        """Return the settings with a sprung pen, for a motion that feels for the paper."""
        return self.model_copy(update={"pen_stiffness_n_m": self.pen_stiffness})

    @field_validator("servo_damping")
    @classmethod
    def _require_resonance(cls, value: float | None, field: ValidationInfo) -> float | None:
        if value is not None and not field.data.get("servo_resonance_hz"):
            raise ValueError("it damps a resonance, so give servo_resonance_hz too")
        return value

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_yes_and_no(cls, value: object, field: ValidationInfo) -> object:
        values = value if isinstance(value, list) else [value]
        if field.field_name != "origin_errors_hidden" and bool in map(type, values):
            raise ValueError("give a number")
        return value


def load_plant_settings(plant: str | Path) -> PlantSettings:
    """Load one of ``SHIPPED``, or a YAML file or mapping that overrides keys of its ``base``."""
    keys = _keys_of(plant)
    if plant not in ("ideal", "realistic"):
        if (base := keys.pop("base", "realistic")) not in SHIPPED:
            raise Refusal(f"{plant} has the base {base!r}. Give one of {', '.join(SHIPPED)}.")
        keys = load_plant_settings(base).model_dump() | keys
    try:
        settings = PlantSettings.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0]
        if key not in PlantSettings.model_fields:
            known = ", ".join(PlantSettings.model_fields)
            raise Refusal(f"{plant} has the unknown key {key}. Use any of: {known}.") from None
        raise Refusal(f"{plant} sets {key} to {first['input']!r}. {first['msg']}.") from None
    if settings.surface:
        read_surface(Path(settings.surface))  # A bad one is refused before any node starts.
    return settings


def with_keys(plant: str, changes: Mapping[str, Any]) -> str:
    """Return a plant with other values for some keys, as a mapping in braces."""
    keys = {"base": plant} if plant in SHIPPED else _keys_of(plant)
    return as_text(keys | dict(changes))


def as_text(plant: Any) -> Any:
    """Write a mapping in braces, so that it can go wherever a plant's name does."""
    if not isinstance(plant, Mapping):
        return plant
    return json.dumps(_anchored(plain(plant), Path()), default=str)


def _keys_of(plant: str | Path) -> dict[str, Any]:
    if plant in SHIPPED:
        file = package_file("armdraw_plant", f"config/plant/{plant}.yaml")
        return _anchored(read_shipped(file), file.parent)
    if str(plant).startswith("{"):
        return _anchored(parse_yaml(str(plant), "--plant"), Path())
    file = Path(plant).expanduser()
    return _anchored(_read_keys(file), file.parent)


def _anchored(keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Give a surface's file, which is relative to ``folder``, its whole path."""
    if isinstance(surface := keys.get("surface"), str | Path) and surface:
        return keys | {"surface": str((folder / Path(surface).expanduser()).absolute())}
    return keys


def _read_keys(path: Path) -> dict[str, object]:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise.)
        raise Refusal(
            f"Cannot read the plant file {path}: there is no such file. "
            f"The plant is {', '.join(SHIPPED)} or a YAML file."
        )
    keys = read_yaml(path)
    if not isinstance(keys, dict):
        raise Refusal(f"The plant file {path} needs lines such as 'payload_kg: 1.5'.")
    return dict(keys)
