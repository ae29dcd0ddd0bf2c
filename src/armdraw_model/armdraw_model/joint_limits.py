"""Lowering an arm's joint limits, as a cell file asks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.cell_schema import JointLimitsSection

HOME_MARGIN = 0.1
"""How far the home pose stays inside a joint's limits, rad."""

ROUNDING = 0.01
"""A limit may be written this much beyond the arm's own, as 3.15 for π, and then means that."""

_TURN = 2 * np.pi
# Each key, the arm's attribute that it sets, and the sign of a change that would loosen it.
_KEYS = (
    ("min_rad", "lower", -1),
    ("max_rad", "upper", 1),
    ("speed_rad_s", "max_velocity", 1),
    ("accel_rad_s2", "max_acceleration", 1),
)


def lowered(arm: Arm, given: Mapping[str, JointLimitsSection], source: str) -> Arm:
    """Return the arm with the limits ``given`` by joint name, and with its home inside them."""
    limits = {attribute: getattr(arm, attribute).copy() for _, attribute, _ in _KEYS}
    for name, section in given.items():
        where = f"In {source}: safety.joint_limits.{name}"
        if name not in arm.joint_names:
            raise Refusal(
                f"{where} is not a joint of the {arm.name}. It has {', '.join(arm.joint_names)}."
            )
        joint = arm.joint_names.index(name)
        for key, attribute, sign in _KEYS:
            value, own = getattr(section, key), limits[attribute][joint]
            if value is not None and sign * (value - own) > ROUNDING:
                raise Refusal(
                    f"{where}.{key} is {value:g}, beyond the {arm.name}'s own {own:.3g}. A cell "
                    "can only lower a limit. Give it in radians, not degrees."
                )
            if value is not None and sign * (value - own) < 0:
                limits[attribute][joint] = value
        if limits["upper"][joint] - limits["lower"][joint] < 2 * HOME_MARGIN:
            raise Refusal(
                f"{where} leaves the joint no room. Make max_rad at least {2 * HOME_MARGIN:g} "
                "more than min_rad."
            )
    home = _inside(arm.home, limits["lower"] + HOME_MARGIN, limits["upper"] - HOME_MARGIN)
    return replace(arm, home=home, **limits)


def _inside(q: Array, lower: Array, upper: Array) -> Array:
    """Bring each angle between its bounds: by whole turns where that can, else to the nearer."""
    turned = q + _TURN * np.array([[0], [-1], [1]])
    clipped = turned.clip(lower, upper)
    return clipped[np.abs(clipped - turned).argmin(axis=0), np.arange(len(q))]
