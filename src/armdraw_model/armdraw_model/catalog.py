"""The one list of robots, with what each can do. Ask it, rather than compare a robot's name."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from armdraw_common.errors import Refusal

DEFAULT_ROBOT = "ur5"

Capability = Literal["draws", "has_driver", "takes_torque", "has_force_sensor"]

_LACKS: dict[Capability, str] = {
    "draws": "cannot draw, as its pen cannot move across a sheet",
    "has_driver": "exists only in simulation",
    "takes_torque": "takes no torque commands",
    "has_force_sensor": "has no force sensor in its wrist",
}


@dataclass(frozen=True)
class Robot:
    """A kind of arm.

    Attributes:
        name: What ``--robot`` and a cell file call it. For a UR, it is the driver's ``ur_type``.
        title: What a sentence calls it.
        series: A UR's generation of control box, or None for a textbook arm. The UR8 Long and
            the UR15 to UR30 run the software of the e-Series, and count as that.
        draws: Whether its pen can move across a sheet.
    """

    name: str
    title: str
    series: Literal["CB3", "e-Series"] | None = None
    draws: bool = True

    @property
    def has_driver(self) -> bool:
        """Whether ur_robot_driver runs it. The other arms exist only in simulation."""
        return self.series is not None

    @property
    def takes_torque(self) -> bool:
        """Whether the driver's effort controller can command it."""
        return self.series == "e-Series"

    @property
    def has_force_sensor(self) -> bool:
        """Whether its wrist measures force. A CB3 only estimates it, from the motors' currents."""
        return self.series == "e-Series"

    @property
    def rate_hz(self) -> int:
        """How often it reports its joints and takes a command."""
        return 500 if self.series == "e-Series" else 125

    def require(self, capability: Capability, advice: str = "") -> None:
        """Refuse a robot that lacks ``capability``, with ``advice`` or else those that have it."""
        if not getattr(self, capability):
            advice = advice or f"Choose one of {', '.join(robot_names(capability))}."
            raise Refusal(f"The {self.name} {_LACKS[capability]}. {advice}")


CATALOG = {
    robot.name: robot
    for robot in (
        Robot("ur3", "UR3", "CB3"),
        Robot("ur5", "UR5", "CB3"),
        Robot("ur10", "UR10", "CB3"),
        Robot("ur3e", "UR3e", "e-Series"),
        Robot("ur5e", "UR5e", "e-Series"),
        Robot("ur7e", "UR7e", "e-Series"),
        Robot("ur10e", "UR10e", "e-Series"),
        Robot("ur12e", "UR12e", "e-Series"),
        Robot("ur16e", "UR16e", "e-Series"),
        Robot("ur8long", "UR8 Long", "e-Series"),
        Robot("ur15", "UR15", "e-Series"),
        Robot("ur18", "UR18", "e-Series"),
        Robot("ur20", "UR20", "e-Series"),
        Robot("ur30", "UR30", "e-Series"),
        Robot("planar2", "two-link arm"),
        Robot("pendulum", "pendulum", draws=False),
    )
}


def find_robot(name: str) -> Robot:
    """Return the robot of this name, or refuse the name."""
    if name not in CATALOG:
        raise Refusal(
            f"There is no robot named {name!r}. Choose one of {', '.join(CATALOG)}, or give a "
            "URDF, a xacro file or a YAML file with a DH table."
        )
    return CATALOG[name]


def is_file_name(robot: str | Path) -> bool:
    """Tell whether what ``--robot`` or a cell calls the robot is a file, and no listed name."""
    return isinstance(robot, Path) or "." in robot or "/" in robot


def robot_names(*capabilities: Capability) -> tuple[str, ...]:
    """Return the names of the robots that have all of these capabilities."""
    return tuple(
        name
        for name, robot in CATALOG.items()
        if all(getattr(robot, capability) for capability in capabilities)
    )


# Types for options and settings, from which pydantic and typer take their choices.
if TYPE_CHECKING:
    RobotName = str
    DrawingRobotName = str
else:
    RobotName = Literal[robot_names()]
    DrawingRobotName = Literal[robot_names("draws")]
