"""Options as users type them, checked with messages that name the option."""

import difflib
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from armdraw_common.errors import Refusal

Options = TypeVar("Options", bound=BaseModel)


def validated(kind: type[Options], values: Mapping[str, object]) -> Options:
    """Make options from values by name, or refuse the first that is wrong."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
    name = str(first["loc"][0]) if first["loc"] else "options"
    if first["type"] == "extra_forbidden":
        nearest = difflib.get_close_matches(name, kind.model_fields, n=1, cutoff=0)[0]
        raise Refusal(f"There is no option {name}. Did you mean {nearest}?")
    rule = first["msg"].removeprefix("Input ")
    raise Refusal(f"--{name.replace('_', '-')} {rule}, not {first['input']!r}.")
