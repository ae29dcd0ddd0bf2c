"""What a lab takes and gives. Its module has ``Options(LabOptions)`` and ``run(options)``."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from armdraw_common.validation import flag_of
from armdraw_metrics.page import Section
from armdraw_metrics.tracking import COST_UNITS

Results = dict[str, dict[str, Any]]
"""Each case's figures: numbers, lists of numbers, switches, or None where there is no value."""

Gain = Annotated[float, Field(ge=0, le=1e6)]
Positive = Annotated[float, Field(ge=1e-6, le=1e6)]
Angle = Annotated[float, Field(ge=-100, le=100)]
Coordinate = Annotated[float, Field(ge=-100, le=100)]
Seconds = Annotated[float, Field(ge=0.01, le=300)]


def _split(value: object) -> object:
    return value.strip("[]() ").replace(",", " ").split() if isinstance(value, str) else value


COMMAS = BeforeValidator(_split)
"""Lets a list be typed as 1,2,3."""

JointGains = Annotated[list[Gain], Field(min_length=2, max_length=2), COMMAS]
TwoAngles = Annotated[list[Angle], Field(min_length=2, max_length=2), COMMAS]
SixAngles = Annotated[list[Angle], Field(min_length=6, max_length=6), COMMAS]
Point = Annotated[list[Coordinate], Field(min_length=2, max_length=2), COMMAS]
Series = Annotated[list[Positive], Field(min_length=1, max_length=12), COMMAS]
Elbow = Annotated[Literal["up", "down"], Field(description="The IK branch: up or down.")]


def following(rule: Callable[[dict[str, Any]], object], description: str) -> Any:
    """Declare an option whose default is a ``rule`` of the options above it, by name."""
    return Field(default_factory=rule, description=description)


class LabOptions(BaseModel):
    """A lab's numbers. Each field is an option of its command; the docstring is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def idle(self) -> dict[str, str]:
        """Return the fields that play no part in this run, each with the option that idles it."""
        return {}

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> "LabOptions":
        for name, cause in self.idle().items():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(
                    f"{flag_of(name)} has no effect with {cause}. Leave one of them out."
                )
        return self


class Term(NamedTuple):
    """A figure's unit, or "" for a count, a ratio or a switch, and what the figure means."""

    unit: str
    meaning: str


Terms = Mapping[str, Term]

_COSTS = {
    "J_e": "The squared error, summed over the run: ∫ eᵀe dt. The error e is the desired joint "
    "angles less the measured ones.",
    "J_max": "The largest error of the run: max ‖e‖, where ‖e‖ is the length of the vector e.",
    "J_tau": "The effort: ∫ τᵀτ dt, where τ is the joints' torques.",
}
COSTS = {name: Term(COST_UNITS[name], meaning) for name, meaning in _COSTS.items()}


@dataclass(frozen=True)
class Outcome:
    """What a lab found.

    Attributes:
        finding: A sentence or two, computed from the results.
        results: The figures by case.
        sections: The report's plots, with what each shows.
        tables: The data: columns by name, for each CSV file's name.
        experiment: What was run, in words that define every symbol on the page.
        terms: Each figure of the results, by its name, other than ``COSTS``.
    """

    finding: str
    results: Results
    sections: Sequence[Section]
    tables: Mapping[str, Mapping[str, ArrayLike]]
    experiment: str = ""
    terms: Terms = field(default_factory=dict)


def results_table(results: Results, terms: Terms | None = None) -> list[list[Any]]:
    """Lay the results out with a row for each case, under a header with their units."""
    used = _terms_used(results, terms)
    rows = [[case, *(_cell(row.get(name)) for name in used)] for case, row in results.items()]
    return [["case", *map(_heading, used, used.values())], *rows]


def meanings_table(results: Results, terms: Terms | None = None) -> list[list[str]]:
    """Define each figure of the results, the header first."""
    rows = [
        [_heading(name, term), term.meaning] for name, term in _terms_used(results, terms).items()
    ]
    return [["figure", "meaning"], *rows]


def _terms_used(results: Results, terms: Terms | None) -> dict[str, Term]:
    known = {**COSTS, **(terms or {})}
    return {name: known.get(name, Term("", "")) for row in results.values() for name in row}


def _heading(name: str, term: Term) -> str:
    words = name if name in COSTS else re.sub(r"_(mm|m|rad|kg)$", "", name).replace("_", " ")
    return f"{words}, {term.unit}" if term.unit else words


def _cell(figure: object) -> object:
    return ", ".join(f"{part:.4g}" for part in figure) if isinstance(figure, list) else figure


def span(values: ArrayLike) -> str:
    """Give an estimate to three digits if it holds still to 1%, and otherwise give its range."""
    low, high = float(np.min(values)), float(np.max(values))
    if high - low <= 0.01 * max(-low, high):
        return f"{(low + high) / 2:#.3g}".rstrip(".")
    # The range is rounded outward, at the first digit in which it moves.
    digits = max(-int(np.floor(np.log10(high - low))), 0)
    scale = 10.0**digits
    return (
        f"{np.floor(low * scale) / scale:.{digits}f} to {np.ceil(high * scale) / scale:.{digits}f}"
    )


def compared(value: float, other: float) -> str:
    """Say how ``value`` stands to ``other``, as in "3.2 times smaller than"."""
    low, high = sorted((value, other))
    if high <= 1.005 * low:
        return "the same as"
    word = "smaller" if value < other else "larger"
    if high < 1.5 * low:
        return f"{100 * abs(value / other - 1):.0f}% {word} than"
    if high > 1e6 * low:
        return f"over a million times {word} than"
    return f"{float(f'{high / low:.2g}'):g} times {word} than"
