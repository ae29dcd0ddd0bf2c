"""Options as users type them, checked with messages that name the option."""

import difflib
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from armdraw_common.errors import Refusal

Model = TypeVar("Model", bound=BaseModel)


def flag_of(name: str) -> str:
    """Spell an option as on the command line."""
    return f"--{name.replace('_', '-')}"


def validated(kind: type[Model], values: Mapping[str, object]) -> Model:
    """Make options from values by name, or refuse the first that is wrong."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
    name = str(first["loc"][0]) if first["loc"] else "options"
    if isinstance(refusal := first.get("ctx", {}).get("error"), Refusal):
        raise refusal
    if first["type"] == "extra_forbidden":
        nearest = difflib.get_close_matches(name, kind.model_fields, n=1, cutoff=0)[0]
        raise Refusal(f"There is no option {name}. Did you mean {nearest}?")
    rule = first["msg"].removeprefix("Input ")
    raise Refusal(f"{flag_of(name)} {rule}, not {first['input']!r}.")
