"""One line of the benchmarks' table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A figure beside its peer's. ``met`` is None where the figure is only reported."""

    what: str
    ours: str
    peer: str
    target: str
    met: bool | None
