"""A plugin's gains: its own defaults, under config/controllers/NAME.yaml, under the user's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from armdraw_controllers.controller import Gains
from armdraw_model.errors import Refusal
from armdraw_model.resources import package_file
from armdraw_model.robots import UR_ROBOTS, ur_family
from armdraw_model.yaml_file import read_yaml

REFERENCE_UR = "ur5"
"""The UR for which the shipped gains and torque limits are written."""

GainsSource = Mapping[str, Any] | str | Path | None
"""Gains by name, or a YAML file of them. Either may group them by robot."""


def load_gains(
    name: str, gains_type: type[Gains], robot: str, dof: int, given: GainsSource
) -> Gains:
    """Return the checked gains of the plugin ``name`` on ``robot``."""
    shipped = _shipped(name)
    values = shipped.get(robot, {})
    if robot not in shipped and robot in UR_ROBOTS:
        values = scaled_gains(name, shipped.get(REFERENCE_UR, {}), robot)
    source = f"The gains of {name}"
    if isinstance(given, str | Path) and given:
        source, given = f"{given}, the gains of {name}", _read(Path(given))
    if given:
        values = {**values, **_for_robot(given, gains_type, robot, source)}
    try:
        return gains_type.model_validate(values, context={"dof": dof})
    except ValidationError as error:
        problems = "; ".join(_describe(problem, gains_type) for problem in error.errors())
        raise Refusal(f"{source}: {problems}.") from None


def scaled_gains(name: str, gains: Mapping[str, Any], robot: str) -> dict[str, Any]:
    """Return a UR5's gains of the plugin ``name`` for another UR, whose joints then respond alike.

    The plugin's shipped file names the gains that grow with a joint's inertia.
    """
    scale = np.array(ur_family()[robot]["gain_scale"])
    scaled = _shipped(name).get("scaled", ())
    return {key: (scale * gain).tolist() if key in scaled else gain for key, gain in gains.items()}


def _shipped(name: str) -> Mapping[str, Any]:
    file = package_file("armdraw_controllers", "config/controllers") / f"{name}.yaml"
    return _read(file) if file.is_file() else {}


def _read(path: Path) -> Mapping[str, Any]:
    content = read_yaml(path.expanduser())
    if not isinstance(content, dict):
        raise Refusal(f"{path} holds no gains. Write lines such as 'kp: [100, 80]'.")
    return content


def _for_robot(given: Any, gains_type: type[Gains], robot: str, source: str) -> Mapping[str, Any]:
    grouped = all(
        key not in gains_type.model_fields and isinstance(value, Mapping)
        for key, value in given.items()
    )
    if grouped and robot not in given:
        raise Refusal(f"{source}: add a section {robot}, beside {', '.join(map(str, given))}.")
    return given[robot] if grouped else given


def _describe(problem: Mapping[str, Any], gains_type: type[Gains]) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        return f"{key} is not one of its gains ({', '.join(gains_type.model_fields) or 'none'})"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{key} is {problem['input']!r}: {message}" if key else message
