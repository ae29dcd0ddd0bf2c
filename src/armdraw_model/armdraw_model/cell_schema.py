"""What a cell file and a UR calibration file may hold. docs/cell.md explains each key."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from armdraw_model.height_map import HIGHEST
from armdraw_model.mounting import MOUNTINGS
from armdraw_model.paper import LONGEST_SIDE, SHORTEST_SIDE

FORMAT_VERSION = 1

# The bounds catch millimetres and degrees written for metres and radians. Numbers are strict, so
# that `true` is not 1.
Place = Annotated[float, Field(strict=True, ge=-10, le=10)]
Offset = Annotated[float, Field(strict=True, ge=-0.6, le=0.6)]
Angle = Annotated[float, Field(strict=True, ge=-6.3, le=6.3)]
Side = Annotated[float, Field(strict=True, ge=SHORTEST_SIDE, le=LONGEST_SIDE)]
Depth = Annotated[float, Field(strict=True, ge=0, le=0.01)]
Residual = Annotated[float, Field(strict=True, ge=0)]
Leeway = Annotated[float, Field(strict=True, gt=0, le=0.05)]
Speed = Annotated[float, Field(strict=True, gt=0, le=2)]
Delay = Annotated[float, Field(strict=True, ge=0, le=0.5)]
Rate = Annotated[float, Field(strict=True, ge=0.01)]
Height = Annotated[float, Field(strict=True, ge=-HIGHEST, le=HIGHEST)]
Force = Annotated[float, Field(strict=True, ge=1, le=100)]
Positive = Annotated[float, Field(strict=True, gt=0, le=1e6)]
Mass = Annotated[float, Field(strict=True, ge=0, le=1e4)]
Moment = Annotated[float, Field(strict=True, ge=-1e4, le=1e4)]
Tilt = Annotated[float, Field(strict=True, ge=0.001, le=1.1)]
Point = tuple[Place, Place, Place]
Angles = tuple[Angle, Angle, Angle]
Frame = Literal["base", "base_link"]
Taught = Literal["in simulation", "on a robot"]


def _three_or_six(given: list[float]) -> list[float]:
    if len(given) not in (3, 6) or min(given[:3]) < 0:
        raise ValueError("give [IXX, IYY, IZZ], none negative, and optionally IXY, IXZ, IYZ")
    return given


Moments = Annotated[list[Moment], AfterValidator(_three_or_six)]


class Section(BaseModel):
    """A mapping that refuses unknown keys. A key without a value counts as absent."""

    # Only a whole file's model is ever built, as six processes load the cell while they start.
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


class MountingSection(Section):
    rpy_rad: Angles

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, given: object) -> object:
        if isinstance(given, dict):
            return given
        if not (isinstance(given, str) and given in MOUNTINGS):
            raise ValueError(f"give {', '.join(MOUNTINGS)}, or {{rpy_rad: [ROLL, PITCH, YAW]}}")
        return {"rpy_rad": MOUNTINGS[given]}


class PenSection(Section):
    tip_m: tuple[Offset, Offset, Offset] | None = None
    rpy_rad: Angles | None = None
    press_depth_m: Depth = 0.0
    travel_m: Leeway | None = None
    max_tilt_rad: Tilt | None = None
    residual_m: Residual | None = None
    taught: Taught | None = None

    @model_validator(mode="after")
    def _within_travel(self) -> "PenSection":
        if self.travel_m and self.press_depth_m >= self.travel_m:
            raise ValueError("press_depth_m must be less than travel_m, or the pen is crushed")
        return self


class HeightMapSection(Section):
    x_m: tuple[Place, Place]
    y_m: tuple[Place, Place]
    z_m: Annotated[list[list[Height]], Field(min_length=2, max_length=100)]
    residual_m: Residual | None = None
    taught: Taught | None = None

    @model_validator(mode="after")
    def _a_grid(self) -> "HeightMapSection":
        if self.x_m[0] >= self.x_m[1] or self.y_m[0] >= self.y_m[1]:
            raise ValueError("x_m and y_m each need the grid's lower end, then its higher one")
        if len({len(row) for row in self.z_m}) > 1 or len(self.z_m[0]) < 2:
            raise ValueError("the rows of z_m need the same number of heights, two or more")
        return self


class PaperSection(Section):
    frame: Frame | None = None
    position_m: Point | None = None
    rpy_rad: Angles | None = None
    size_m: tuple[Side, Side] | None = None
    geometry_mark_m: Point | None = None
    residual_m: Residual | None = None
    taught: Taught | None = None
    height_map: HeightMapSection | None = None

    @model_validator(mode="after")
    def _whole_pose(self) -> "PaperSection":
        missing = [key for key in ("frame", "position_m", "rpy_rad") if getattr(self, key) is None]
        if missing and (self.position_m or self.rpy_rad):
            raise ValueError(f"a pose needs frame, position_m and rpy_rad; add {missing[0]}")
        return self


class BoxSection(Section):
    name: str | None = None
    frame: Frame = "base"
    min_m: Point
    max_m: Point

    @model_validator(mode="after")
    def _ordered(self) -> "BoxSection":
        if any(low >= high for low, high in zip(self.min_m, self.max_m, strict=True)):
            raise ValueError("each of min_m must be less than the same coordinate of max_m")
        return self


class JointLimitsSection(Section):
    min_rad: Angle | None = None
    max_rad: Angle | None = None
    speed_rad_s: Rate | None = None
    accel_rad_s2: Rate | None = None


class SafetySection(Section):
    speed_cap_m_s: Speed | None = None
    max_path_error_m: Leeway | None = None
    max_dig_m: Leeway | None = None
    max_search_m: Leeway | None = None
    max_force_n: Force | None = None
    keep_out: Annotated[list[BoxSection], Field(max_length=100)] = []
    joint_limits: dict[str, JointLimitsSection] = {}


class TuningSection(Section):
    lag_s: list[Delay]
    delay_s: list[Delay]


class PoseSection(Section):
    position_m: Point
    rpy_rad: Angles


class JointSection(JointLimitsSection):
    torque_nm: Positive | None = None
    rotor_inertia_kg_m2: Mass | None = None
    held_at: Angle | None = None

    @model_validator(mode="after")
    def _ordered(self) -> "JointSection":
        if None not in (self.min_rad, self.max_rad) and (self.min_rad or 0) >= (self.max_rad or 0):
            raise ValueError("min_rad must be less than max_rad")
        return self


class LinkSection(Section):
    mass_kg: Mass
    centre_m: Point
    inertia_kg_m2: Moments


class ArmKeys(Section):
    """What a cell adds to the file that describes its arm."""

    flange: str | None = None
    xacro_args: dict[str, bool | int | float | str] = {}
    joints: dict[str, JointSection] = {}
    links: dict[str, LinkSection] = {}
    may_touch: list[tuple[str, str]] = []

    @property
    def arguments(self) -> dict[str, str]:
        """``xacro_args`` as xacro takes them."""
        given = self.xacro_args.items()
        return {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in given}


class Heading(Section):
    format_version: Literal[1]
    robot: str | None = None


class CellFile(ArmKeys, Heading):
    home_rad: list[Angle] | None = None
    calibration: str | None = None
    mounting: MountingSection = Field(default="floor", validate_default=True)
    pen: PenSection = Field(default={}, validate_default=True)
    paper: PaperSection = Field(default={}, validate_default=True)
    table_height_m: Place | None = None
    safety: SafetySection = Field(default={}, validate_default=True)
    tuning: TuningSection | None = None
    poses: dict[Literal["start", "target"], PoseSection] = {}


class JointOrigin(Section):
    x: Place
    y: Place
    z: Place
    roll: Angle
    pitch: Angle
    yaw: Angle


class Kinematics(Section):
    shoulder: JointOrigin
    upper_arm: JointOrigin
    forearm: JointOrigin
    wrist_1: JointOrigin
    wrist_2: JointOrigin
    wrist_3: JointOrigin
    hash: str | None = None


class CalibrationFile(Section):
    """What ur_calibration writes: whole joint origins, not corrections."""

    kinematics: Kinematics
