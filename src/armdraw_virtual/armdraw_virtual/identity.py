"""What a robot says about itself: its software's version and its model."""

from typing import NamedTuple

from armdraw_common.errors import Refusal
from armdraw_model.arm import Arm
from armdraw_model.ur import URArm
from armdraw_model.ur_ik import Lengths

CB3_VERSION = (3, 15, 8, 0)
E_SERIES_VERSION = (5, 25, 1, 0)
"""The first version that takes both torques and friction scales."""

_TYPE_NUMBERS = {
    "UR5": 1,
    "UR10": 2,
    "UR3": 3,
    "UR16": 4,
    "UR18": 5,
    "UR8LONG": 6,
    "UR20": 7,
    "UR30": 8,
    "UR15": 9,
}
_REPORTS_AS = {"UR7": "UR5", "UR12": "UR10"}


class Identity(NamedTuple):
    """``model`` is such as UR5, with no series. ``version`` is major, minor, bugfix and build."""

    model: str
    type_number: int
    version: tuple[int, int, int, int]
    lengths: Lengths


def identity_of(arm: Arm) -> Identity:
    """Return a UR's identity, and refuse any other arm."""
    if not isinstance(arm, URArm):
        raise Refusal(f"The virtual robot is a UR, and {arm.name} is none. Try --robot ur5.")
    model = arm.name.removesuffix("e").upper()
    model = _REPORTS_AS.get(model, model)
    version = CB3_VERSION if arm.rate_hz == 125 else E_SERIES_VERSION
    return Identity(model, _TYPE_NUMBERS[model], version, arm.lengths)
