"""What a lab's ``run`` returns, and the tables that show it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from armdraw_common.arrays import Array
from armdraw_metrics.measuring.tracking import COST_UNITS
from armdraw_metrics.reports.page import Section

Results = dict[str, dict[str, Any]]
"""Each case's figures: numbers, lists of numbers, switches, or None where there is no value."""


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


def numbered(name: str, values: Array) -> dict[str, Array]:
    """Name the columns of ``values``, (n, k): "q{}" gives q1 to qk."""
    return {name.format(number): column for number, column in enumerate(values.T, 1)}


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
    words = name if name in COSTS else re.sub(r"_(mm|ms|m|rad|kg|hz)$", "", name).replace("_", " ")
    return f"{words}, {term.unit}" if term.unit else words


def _cell(figure: object) -> object:
    return ", ".join(f"{part:.4g}" for part in figure) if isinstance(figure, list) else figure
