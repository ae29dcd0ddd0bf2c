"""How to read a trial's files."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from armdraw_common.errors import Refusal


@dataclass(frozen=True)
class GaitOptions:
    """Whatever is None or empty is worked out from the files.

    Attributes:
        side: right or left.
        markers: NAME or NAME+NAME by landmark, where the usual names do not hold.
        static: A standing trial with the knee's and ankle's markers that the walking one lacks.
        cluster: A+B+C, the markers on the shank that carry those.
        hip_offset: m behind, below and outward from mid-ASIS.
        plates: Counted from 1, in the order of the file's columns.
        forward: The markers' axis in which the subject faces, such as x or -y. Likewise ``up``.
        force_axes: Forward and up in the file of forces, where its axes are not the markers'.
        flip_force: The file has the force on the plate, not the force on the foot.
        start: The first time to use, s. Likewise ``end``.
        max_gap: The longest gap that is filled, s.
    """

    side: str | None = None
    markers: dict[str, str] = field(default_factory=dict)
    static: Path | None = None
    cluster: str | None = None
    hip_offset: tuple[float, ...] = ()
    plates: tuple[int, ...] = ()
    forward: str | None = None
    up: str | None = None
    force_axes: tuple[str, ...] = ()
    flip_force: bool = False
    start: float = -math.inf
    end: float = math.inf
    max_gap: float = 0.1

    def __post_init__(self) -> None:
        offset = self.hip_offset
        if offset and not (len(offset) == 3 and all(abs(part) < 0.3 for part in offset)):
            raise Refusal("--hip-offset takes three distances under 300 mm, such as 55,90,95.")
        if offset and "hip" in self.markers:
            raise Refusal("--hip and --hip-offset both place the hip. Give one of them.")
        if self.cluster and not self.static:
            raise Refusal("--cluster carries markers over from a static trial. Give --static too.")
        if self.force_axes and len(self.force_axes) != 2:
            raise Refusal("--force-axes takes the forward and the up axis, such as y,-z.")
        if not self.start < self.end:
            raise Refusal("--from must be earlier than --to.")
        if not 0 <= self.max_gap <= 1:
            raise Refusal(f"--max-gap is {self.max_gap:g}. Give from 0 to 1 s.")
