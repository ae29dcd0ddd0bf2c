"""The one list of schemes."""

from collections.abc import Mapping
from typing import Any

from armdraw_schemes.cartesian_law import CartesianLaw
from armdraw_schemes.jacobian_transpose import JacobianTranspose
from armdraw_schemes.resolved_rate import ResolvedRate

LAWS: Mapping[str, type[CartesianLaw] | None] = {
    "ik": None,
    "resolved-rate": ResolvedRate,
    "jacobian-transpose": JacobianTranspose,
}
"""Each scheme's streaming law. ``ik`` has none: it sends the joint plan as it is."""


def gains_of(law: type[CartesianLaw]) -> dict[str, Any]:
    """Return a law's gains, which are its fields after ``cell``, with their defaults."""
    fields = law.__dataclass_fields__.values()
    return {field.name: field.default for field in fields if field.name != "cell"}


def node_name(scheme: str) -> str:
    """Name a scheme's node."""
    return f"{scheme.replace('-', '_')}_scheme"
