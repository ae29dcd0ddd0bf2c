"""A plugin's gains: its own defaults, under config/controllers/NAME.yaml, under the user's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from armdraw_controllers.controller import Gains
from armdraw_model.errors import Refusal
from armdraw_model.resources import package_file
from armdraw_model.yaml_file import read_yaml

GainsSource = Mapping[str, Any] | str | Path | None
"""Gains by name, or a YAML file of them. Either may group them by robot."""


def load_gains(
    name: str, gains_type: type[Gains], robot: str, dof: int, given: GainsSource
) -> Gains:
    """Return the checked gains of the plugin ``name`` on ``robot``."""
    shipped = package_file("armdraw_controllers", "config/controllers") / f"{name}.yaml"
    values = _read(shipped).get(robot, {}) if shipped.is_file() else {}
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
