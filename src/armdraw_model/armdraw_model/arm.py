"""Load an arm by its name. ``Arm`` is defined in ``serial_arm``, to avoid a circular import."""

from armdraw_model.robots import build_arm
from armdraw_model.serial_arm import Arm, Capsule, one_pose

__all__ = ["Arm", "Capsule", "load_arm", "one_pose"]


def load_arm(name: str) -> Arm:
    """Return the nominal arm of any robot in the catalog, such as ur5 or planar2."""
    return build_arm(name)
