"""Checking a file's values against a pydantic model, with each fault named by its key."""

import difflib
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from armdraw_common.errors import Refusal

Model = TypeVar("Model", bound=BaseModel)

_UNITS = {
    "_m": "metres",
    "_rad": "radians",
    "_m_s": "metres a second",
    "_rad_s": "radians a second",
    "_rad_s2": "radians a second squared",
    "_s": "seconds",
    "_n": "newtons",
}


def validate(model: type[Model], document: Any, path: Path) -> Model:
    """Check a document against a model, and refuse it with every fault named by its key."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        faults = dict.fromkeys(_explain(model, fault) for fault in error.errors())
        raise Refusal(f"In {path}: {' '.join(list(faults)[:5])}") from error


def _explain(model: type[BaseModel], fault: ErrorDetails) -> str:
    keys = [part for part in fault["loc"] if isinstance(part, str)]
    where = "".join(f".{p}" if isinstance(p, str) else f"[{p}]" for p in fault["loc"]).lstrip(".")
    kind, given = fault["type"], repr(fault["input"])[:60]
    if kind == "extra_forbidden":
        known = _keys_under(model, keys[:-1])
        close = difflib.get_close_matches(keys[-1].lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(known)}."
        return f"{where} is not a known key. {advice}"
    if kind == "missing":
        return f"{where} is missing."
    if kind in ("model_type", "dict_type"):
        return f"{where or 'The file'} should hold 'key: value' lines, not {given}."
    if kind == "value_error":
        return f"{where}: {fault['ctx']['error']}."
    if kind in ("tuple_type", "list_type"):
        return f"{where} should be a list in square brackets, not {given}."
    if kind == "too_long":
        return (
            f"{where} takes only {fault['ctx']['max_length']} values. Is a comma meant as a point?"
        )
    unit = next((name for end, name in _UNITS.items() if keys and keys[-1].endswith(end)), None)
    advice = f" Give a plain number of {unit}, with a decimal point." if unit else ""
    return f"{where} {fault['msg'].removeprefix('Input ')}, not {given}.{advice}"


def _keys_under(model: type[BaseModel], keys: list[str]) -> list[str]:
    remaining = iter(keys)
    for key in remaining:
        annotation: Any = model.model_fields[key].annotation
        if get_origin(annotation) is dict:
            next(remaining)  # The user's own key, such as a joint's name.
            model = get_args(annotation)[1]
        else:
            model = (get_args(annotation) or [annotation])[0]
    return list(model.model_fields)
