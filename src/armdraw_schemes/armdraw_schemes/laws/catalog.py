"""The schemes, by name. All but ``ik`` are plugins: a ``CartesianLaw`` with its gains."""

import dataclasses
import functools
import math
import re
import typing
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import create_model

from armdraw_common import plugins
from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.controller import Gains
from armdraw_controllers.gains import checked_gains
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.laws.cartesian_law import CartesianLaw

GROUP = "armdraw.schemes"

SHIPPED = ("ik", "resolved-rate", "jacobian-transpose")


@dataclasses.dataclass(frozen=True)
class Guarded(CartesianLaw):
    """A law whose exceptions and unusable commands become a ``RunFailure`` with its name."""

    name: str
    law: CartesianLaw

    def command(self, q: Array, last: Array, wanted: Array, target: Array, period: float) -> Array:
        try:  # It gets copies of what the stream goes on using.
            answer = self.law.command(q, last.copy(), wanted, target.copy(), period)
            goal = np.asarray(answer, dtype=float)
        except (Exception, SystemExit) as error:
            raise RunFailure(f"The scheme {self.name} raised {plugins.describe(error)}") from error
        if goal.shape != last.shape or not math.isfinite(sum(goal.tolist())):
            raise RunFailure(
                f"The scheme {self.name} returned {answer}. "
                f"It must return {len(last)} finite joint angles."
            )
        return goal


def law_type(scheme: str) -> type[CartesianLaw] | None:
    """Return a scheme's streaming law. ``ik`` has none: it sends the joint plan as it is."""
    if scheme == "ik":
        return None
    if not plugins.is_own_code(scheme) and scheme not in plugins.installed(GROUP).names:
        names = ", ".join(map(repr, ["ik", *sorted(plugins.installed(GROUP).names)]))
        raise Refusal(f"--scheme should be {names} or file.py:Class, not {scheme!r}.")
    return plugins.find("scheme", scheme, GROUP, CartesianLaw)  # type: ignore[type-abstract]


@functools.lru_cache(maxsize=32)
def gains_type(law: type[CartesianLaw] | None) -> type[Gains]:
    """Describe a law's gains: its annotated attributes that have a default, but no private one."""
    hints = typing.get_type_hints(law, include_extras=True) if law else {}
    fields: dict[str, Any] = {
        name: (hint, getattr(law, name))
        for name, hint in hints.items()
        if hasattr(law, name) and name[0] != "_" and typing.get_origin(hint) is not typing.ClassVar
    }
    try:
        return create_model("SchemeGains", __base__=Gains, **fields)
    except TypeError as error:
        raise Refusal(
            f"The gains of {law and law.__name__} must be numbers, text or PerJoint. Start the "
            "name of any other annotated attribute with an underscore."
        ) from error


def make_law(name: str, cell: Cell, gains: Mapping[str, Any]) -> Guarded:
    """Set up a streaming scheme's law for a cell. ``gains`` override single defaults."""
    law = law_type(name)
    assert law is not None
    values = dict(checked_gains(gains_type(law), gains, cell.arm.dof, f"The gains of {name}"))
    fields = {field.name for field in dataclasses.fields(law) if field.init}
    try:
        made = law(cell, **{key: value for key, value in values.items() if key in fields})
    except Exception as error:
        raise Refusal(f"The scheme {name} cannot start: {plugins.describe(error)}") from error
    vars(made).update({key: value for key, value in values.items() if key not in fields})
    return Guarded(cell, name, made)


def node_name(scheme: str) -> str:
    """Name a scheme's node."""
    return re.sub(r"\W|^(?=\d)", "_", plugins.short_name(scheme), flags=re.ASCII) + "_scheme"
