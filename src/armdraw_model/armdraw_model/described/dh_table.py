"""A Denavit-Hartenberg table in YAML, as a URDF. docs/your-own-arm.md explains the keys."""

import math
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from xml.etree.ElementTree import Element

import numpy as np
from pydantic import Field, model_validator

from armdraw_common.errors import Refusal
from armdraw_common.schema import validate
from armdraw_common.yaml_file import read_yaml
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell_schema import Mass, Moments, Positive, Section
from armdraw_model.described.bodies import Inertia
from armdraw_model.urdf_xml import NO_LIMIT, add, add_joint

SPEED = math.pi  # rad/s, where the table gives none
DENSITY = 5.0  # kg in a metre of link, for an arm that reaches 1 m. It goes with the square.

_LONGEST = 5.0  # m
_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_VARIABLE = r"(?:q|th|theta|θ)_?\d*\*?"
_EXAMPLE = "- {a: 0.3, alpha: pi/2, d: 0.1, theta: 0}"

Value = Annotated[float, Field(strict=True)] | str
Triple = tuple[Value, Value, Value]


class Row(Section):
    name: str | None = None
    type: Literal["revolute"] = "revolute"
    a: Value = 0.0
    alpha: Value = 0.0
    d: Value = 0.0
    theta: Value | None = None
    offset: Value | None = None
    limits: tuple[Value, Value] | None = None
    speed_rad_s: Positive | None = None
    accel_rad_s2: Positive | None = None
    torque_nm: Positive | None = None
    rotor_inertia_kg_m2: Mass | None = None
    mass: Mass | None = None
    centre: Triple | None = None
    inertia: Moments | None = None

    @model_validator(mode="before")
    @classmethod
    def _named(cls, given: object) -> object:
        if isinstance(given, list):
            raise ValueError(f"books order the columns differently, so name them: {_EXAMPLE}")
        return given

    @model_validator(mode="after")
    def _consistent(self) -> "Row":
        if self.mass is None and (self.centre or self.inertia):
            raise ValueError("a centre or an inertia needs a mass")
        return self


class Frame(Section):
    xyz: Triple = (0.0, 0.0, 0.0)
    rpy: Triple = (0.0, 0.0, 0.0)


class Table(Section):
    name: str | None = None
    convention: Literal["standard", "modified"]
    lengths: Literal["m", "cm", "mm"] = "m"
    angles: Literal["rad", "deg", "radians", "degrees"] = "rad"
    base: Frame = Field(default={}, validate_default=True)
    tool: Frame = Field(default={}, validate_default=True)
    joints: Annotated[list[Row], Field(max_length=100)]

    def length(self, value: Value, where: str) -> float:
        """Return a length in m. It may carry its own unit, as in ``300 mm``."""
        match = re.fullmatch(rf"([-+]?{_NUMBER})([cm]?m)?", str(value).lower().replace(" ", ""))
        if not match:
            raise ValueError(
                f"{where} should be a length such as 0.3 or 300 mm, not {value!r:.40}. Every joint "
                "is revolute"
            )
        metres = float(match[1]) * _METRES[match[2] or self.lengths]
        if abs(metres) > _LONGEST:
            raise ValueError(
                f"{where} is {metres:g} m. If the table is in millimetres, add 'lengths: mm'"
            )
        return metres

    def angle(self, value: Value, where: str) -> float:
        """Return an angle in rad, such as ``-pi/2``, ``3*pi/4``, ``90°`` or ``90 deg``."""
        written = re.sub(r"(np\.|math\.)?pi", "π", str(value).lower().replace(" ", ""))
        pattern = rf"([-+]?)({_NUMBER})?(\*?π)?(?:/({_NUMBER}))?(°|deg|degrees|rad)?"
        match = re.fullmatch(pattern, written)
        if not match or not (match[2] or match[3]) or not float(match[4] or 1):
            raise ValueError(
                f"{where} should be an angle such as 1.57, pi/2 or 90 deg, not {value!r:.40}"
            )
        sign, factor, pi, divisor, unit = match.groups()
        scale = math.pi if pi else 1.0 if (unit or self.angles)[0] == "r" else math.pi / 180
        radians = float(sign + (factor or "1")) * scale / float(divisor or 1)
        if abs(radians) > (6.3 if scale == 1 else 4 * math.pi + 1e-9):
            raise ValueError(
                f"{where} is {radians:g} rad. If the table is in degrees, add 'angles: deg'"
            )
        return radians

    def pose(self, frame: Frame, where: str) -> Array:
        """Return the ``base`` or the ``tool`` as a pose (4, 4)."""
        xyz = [self.length(value, f"{where}.xyz") for value in frame.xyz]
        return se3.make_pose(xyz, se3.from_rpy([self.angle(v, f"{where}.rpy") for v in frame.rpy]))


def read_table(path: Path) -> tuple[Element, list[str]]:
    """Return the URDF of the table in a file, and what had to be assumed for it."""
    document: Any = read_yaml(path)
    if isinstance(document, dict) and "format_version" in document:
        raise Refusal(f"{path} is a cell file, not a DH table. Give it as --cell.")
    if not (isinstance(document, dict) and {"convention", "joints"} <= document.keys()):
        raise Refusal(
            f"{path} is not a DH table. That needs the line 'convention: standard' or "
            f"'convention: modified', and 'joints:' with a row for each, such as: {_EXAMPLE}"
        )
    if isinstance(document["convention"], str):
        document["convention"] = document["convention"].lower()
    table = validate(Table, document, path)
    try:
        return _as_urdf(table)
    except ValueError as error:
        raise Refusal(f"In {path}: {error}.") from None


def _as_urdf(table: Table) -> tuple[Element, list[str]]:
    """Each link's frame is on its joint. In a standard table, the row's frame is at its far end."""
    steps = [_steps(table, row, f"joints[{index}]") for index, row in enumerate(table.joints)]
    behind = [table.pose(table.base, "base"), *(after for _, after in steps)]
    ahead = [*(before for before, _ in steps), table.pose(table.tool, "tool")]
    origins = [first @ second for first, second in zip(behind, ahead, strict=True)]
    reach = sum(float(np.linalg.norm(origin[:3, 3])) for origin in origins[1:])
    weighed = [row.mass is not None for row in table.joints]
    if any(weighed) and not all(weighed):
        raise ValueError(f"joints[{weighed.index(False)}] has no mass. Give all or none of them")

    robot = Element("robot", name=table.name or "arm")
    own, parent = Element("armdraw"), "base"
    add(robot, "link", name=parent)
    for index, row in enumerate(table.joints):
        where, child = f"joints[{index}]", f"link_{index + 1}"
        name, end = row.name or f"joint_{index + 1}", origins[index + 1][:3, 3]
        mass = DENSITY * reach**2 * (np.linalg.norm(end) + 0.1 * reach)
        inertia = _rod(float(mass if row.mass is None else row.mass), end, 0.03 * reach)
        row_in_link = steps[index][1]
        given = inertia.moved(se3.inverse(row_in_link))
        centre = [table.length(value, f"{where}.centre") for value in row.centre or ()]
        tensor = Inertia.of(0, (), row.inertia).tensor if row.inertia else given.tensor
        given = Inertia(given.mass, np.array(centre or given.centre), tensor)
        given.moved(row_in_link).physical().write(add(robot, "link", name=child))

        ends = [table.angle(value, f"{where}.limits") for value in row.limits or ()]
        lower, upper = ends or (-2 * np.pi, 2 * np.pi)
        if lower >= upper:
            raise ValueError(f"{where}.limits needs the lower limit, then the higher one")
        limits = {"velocity": row.speed_rad_s or SPEED, "effort": row.torque_nm or NO_LIMIT}
        joint = add_joint(robot, parent, child, origins[index], name)
        add(joint, "limit", lower=lower, upper=upper, **limits)
        extras = row.model_dump(include={"accel_rad_s2", "rotor_inertia_kg_m2"}, exclude_none=True)
        add(own, "joint", name=name, **extras)
        parent = child
    add(robot, "link", name="tool0")
    add_joint(robot, parent, "tool0", origins[-1])
    robot.append(own)
    return robot, [] if all(weighed) else ["The table has no masses, so each link is a light rod."]


def _steps(table: Table, row: Row, where: str) -> tuple[Array, Array]:
    """Return a row's fixed motions before its joint's turn, and after it."""
    a, d = table.length(row.a, f"{where}.a"), table.length(row.d, f"{where}.d")
    alpha = table.angle(row.alpha, f"{where}.alpha")
    # The column of theta often holds the joint's variable, as in "q2 + pi/2".
    written = "".join(str(row.theta or 0).lower().split())
    constant = re.sub(rf"^{_VARIABLE}(?=[-+]|$)|\+{_VARIABLE}$", "", written) or 0.0
    theta = table.angle(constant, f"{where}.theta")
    theta += table.angle(row.offset or 0.0, f"{where}.offset")
    along_z = se3.make_pose((0, 0, d), se3.so3_exp((0, 0, theta)).round(15))
    along_x = se3.make_pose((a, 0, 0), se3.so3_exp((alpha, 0, 0)).round(15))
    if table.convention == "standard":
        return np.eye(4), along_z @ along_x
    return along_x @ along_z, np.eye(4)


def _rod(mass: float, end: Array, radius: float) -> Inertia:
    """Return the inertia of a solid cylinder from the origin to ``end``."""
    across = mass * (float(end @ end) / 12 + radius**2 / 4)
    turn = se3.z_onto(end) if end.any() else None
    rod = Inertia.of(mass, (0, 0, 0), (across, across, mass * radius**2 / 2))
    return rod.moved(se3.make_pose(end / 2, turn))
