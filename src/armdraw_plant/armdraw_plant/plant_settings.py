"""How a simulated arm differs from its model. Controllers never see these values."""

from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from armdraw_model.errors import Refusal
from armdraw_model.resources import package_file

SHIPPED = ("ideal", "realistic")


class PlantSettings(BaseModel):
    """The keys of a plant file, explained in config/plant/realistic.yaml. The default is ideal."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    servo_delay_cycles: int = Field(default=0, ge=0, le=100)
    servo_lag_s: float = Field(default=0.0, ge=0, le=0.5)
    position_noise_rad: float = Field(default=0.0, ge=0, le=0.01)
    velocity_noise_rad_s: float = Field(default=0.0, ge=0, le=0.5)
    mass_error: float = Field(default=0.0, ge=-0.3, le=0.5)
    payload_kg: float = Field(default=0.0, ge=0, le=10)
    coulomb_friction_nm: float = Field(default=0.0, ge=0, le=50)
    viscous_friction_nms: float = Field(default=0.0, ge=0, le=50)
    wrist_friction_share: float = Field(default=0.2, ge=0, le=1)
    origin_error_m: float = Field(default=0.0, ge=0, le=0.02)
    origin_error_rad: float = Field(default=0.0, ge=0, le=0.02)
    effort_delay_cycles: int = Field(default=0, ge=0, le=100)
    effort_jitter_cycles: int = Field(default=0, ge=0, le=100)
    seed: int = Field(default=0, ge=0)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_yes_and_no(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("give a number")
        return value


def load_plant_settings(plant: str | Path) -> PlantSettings:
    """Load ``ideal``, ``realistic``, or a YAML file that overrides keys of ``realistic``."""
    if plant in SHIPPED:
        file = package_file("armdraw_plant", f"config/plant/{plant}.yaml")
        return PlantSettings.model_validate(_read_keys(file))
    keys = load_plant_settings("realistic").model_dump() | _read_keys(Path(plant).expanduser())
    try:
        return PlantSettings.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0]
        if key not in PlantSettings.model_fields:
            known = ", ".join(PlantSettings.model_fields)
            raise Refusal(f"{plant} has the unknown key {key}. Use any of: {known}.") from None
        raise Refusal(f"{plant} sets {key} to {first['input']!r}. {first['msg']}.") from None


def _read_keys(path: Path) -> dict[str, object]:
    try:
        keys = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise Refusal(
            f"Cannot read the plant file {path}: {error.strerror}. "
            "The plant is ideal, realistic or a YAML file."
        ) from None
    except yaml.YAMLError as error:
        raise Refusal(f"The plant file {path} is not valid YAML: {error}") from None
    if not isinstance(keys, dict):
        raise Refusal(f"The plant file {path} needs lines such as 'payload_kg: 1.5'.")
    return keys
