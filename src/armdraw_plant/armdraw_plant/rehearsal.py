"""Read what a simulation is to act out: a start pose, and a fault."""

import math
import re
from typing import NamedTuple

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array

SENSOR_FAULTS = ("lost-force", "frozen-force")
FAULT_KINDS = (
    "protective-stop",
    "speed-slider",
    "lost-states",
    "program-stop",
    "cable",
    "stall",
    "late-driver",
    *SENSOR_FAULTS,
)


class Fault(NamedTuple):
    """One of ``FAULT_KINDS``, ``after`` s from the pen's first touch."""

    kind: str
    after: float


def parse_start(text: str, arm: Arm) -> Array:
    """Read ``Q1,Q2,...``, rad, as joint angles (dof,). No text means the arm's home."""
    if not text.strip():
        return np.array(arm.home, dtype=float)
    example = ",".join(f"{angle:.3g}" for angle in arm.home)
    fix = f"Give the {arm.name}'s {arm.dof} joint angles in radians, such as {example}"
    words = re.split(r"\s*,\s*|\s+", text.strip().strip("[]() "))
    q = np.array([_number(word) for word in words])
    if len(q) != arm.dof or not np.isfinite(q).all():
        raise Refusal(f"{text!r} is not a pose. {fix}")
    for name, angle, lower, upper in zip(arm.joint_names, q, arm.lower, arm.upper, strict=True):
        if not lower <= angle <= upper:
            raise Refusal(f"{name} turns from {lower:.4g} to {upper:.4g}, not to {angle:g}. {fix}")
    return q


def parse_fault(text: str) -> Fault | None:
    """Read ``KIND@SECONDS``. No text means no fault."""
    if not text.strip():
        return None
    kind, _, seconds = (part.strip() for part in text.partition("@"))
    if kind not in FAULT_KINDS:
        raise Refusal(f"There is no fault {kind!r}. Choose from {', '.join(FAULT_KINDS)}.")
    after = _number(seconds)
    if not 0 <= after < math.inf:
        raise Refusal(f"The fault needs a time in seconds, zero or more, as in {kind}@2.5")
    return Fault(kind, after)


def _number(word: str) -> float:
    try:
        return float(word.replace("−", "-"))
    except ValueError:
        return math.nan
