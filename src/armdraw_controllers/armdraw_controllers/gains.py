"""A plugin's gains: its own defaults, under config/controllers/NAME.yaml, under the user's."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import parse_yaml, read_shipped, read_yaml
from armdraw_controllers.controller import Gains
from armdraw_controllers.suiting import sizes_of
from armdraw_model.catalog import CATALOG
from armdraw_model.resources import package_file
from armdraw_model.robots import UR_ROBOTS, ur_family

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics

REFERENCE_UR = "ur5"
"""The UR for which the shipped gains and torque limits are written."""

GainsSource = Mapping[str, Any] | str | Path | None
"""Gains by name, as ``read_gains`` takes them or as a mapping. They may be grouped by robot."""

_ASSIGNMENT = re.compile(r"(?:^|[,;\s]+)([\w.-]+)\s*=")


def read_gains(gains: GainsSource) -> dict[str, Any]:
    """Read a mapping, a YAML file, ``kp=900,kd=[60,50]``, or a YAML or JSON mapping in braces.

    A dot in a name opens a section: ``pd.kp=900`` is ``{pd: {kp: 900}}``.
    """
    flat = gains if isinstance(gains, Mapping) else _parse(str(gains or ""))
    nested: dict[str, Any] = {}
    for name, value in plain(flat).items():
        for key in reversed(name.split(".")):
            value = {key: value}
        nested = overridden(nested, value)
    return nested


def _parse(text: str) -> Mapping[str, Any]:
    in_braces = text.lstrip().startswith("{")
    if text.endswith((".yaml", ".yml")) or (text and not (in_braces or _ASSIGNMENT.match(text))):
        return _read(Path(text))
    _, *parts = _ASSIGNMENT.split(text)
    try:
        if in_braces:
            return dict(parse_yaml(text, "It"))
        return {k: parse_yaml(v, "It") for k, v in zip(parts[::2], parts[1::2], strict=True)}
    except (Refusal, ValueError, TypeError):
        raise Refusal(f"Cannot read the gains {text!r}. Write kp=900,kd=[60,50].") from None


def plain(value: Any) -> Any:
    """Return a value with lists and Python's numbers in the place of NumPy's, as JSON needs."""
    if isinstance(value, Mapping | Gains):
        return {str(key): plain(item) for key, item in dict(value).items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def overridden(gains: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay changes over gains, section by section."""
    merged = dict(gains)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overridden(merged[key], value) if both else value
    return merged


def load_gains(
    name: str, gains_type: type[Gains], robot: str, dynamics: "Dynamics", given: GainsSource
) -> Gains:
    """Return the checked gains of the plugin ``name`` on ``robot``."""
    shipped = _shipped(name)
    if robot in UR_ROBOTS and robot not in shipped:
        values = scaled_gains(name, shipped.get(REFERENCE_UR, {}), robot)
    elif robot in CATALOG:
        values = shipped.get(robot, {})
    else:
        values = _suited(shipped.get("any", {}), dynamics)
    values = {**values, **for_robot(name, gains_type, robot, given)}
    return checked_gains(gains_type, values, dynamics.dof, f"The gains of {name}")


def _suited(gains: Mapping[str, Any], dynamics: "Dynamics") -> dict[str, Any]:
    """Multiply out each gain that is written as ``[factor, size]``."""
    sized = {key: gain for key, gain in gains.items() if isinstance(gain, list)}
    sizes = sizes_of(dynamics) if sized else {}
    return {**gains, **{key: plain(factor * sizes[size]) for key, (factor, size) in sized.items()}}


def for_robot(name: str, gains_type: type[Gains], robot: str, gains: GainsSource) -> dict[str, Any]:
    """Read the user's gains of a plugin. If they are grouped by robot, take this one's."""
    given = read_gains(gains)
    grouped = given and all(
        key not in gains_type.model_fields and isinstance(value, Mapping)
        for key, value in given.items()
    )
    if grouped and robot not in given:
        raise Refusal(f"The gains of {name}: add a section {robot}, beside {', '.join(given)}.")
    return given[robot] if grouped else given


def checked_gains(
    gains_type: type[Gains], values: Mapping[str, Any], dof: int, source: str
) -> Gains:
    """Check gains for an arm of ``dof`` joints. A refusal begins with ``source``."""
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
    return read_shipped(file) if file.is_file() else {}


def _read(path: Path) -> Mapping[str, Any]:
    content = read_yaml(path.expanduser())
    if not isinstance(content, dict):
        raise Refusal(f"{path} holds no gains. Write lines such as 'kp: [100, 80]'.")
    return content


def _describe(problem: Mapping[str, Any], gains_type: type[Gains]) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        return f"{key} is not one of its gains ({', '.join(gains_type.model_fields) or 'none'})"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{key} is {problem['input']!r}: {message}" if key else message
