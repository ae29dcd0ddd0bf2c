"""An arm by its name. The class is written in ``serial_arm``, below the robots that subclass it."""

from armdraw_model.robots import build_arm
from armdraw_model.serial_arm import Arm, Capsule, one_pose

__all__ = ["Arm", "Capsule", "load_arm", "one_pose"]


def load_arm(name: str) -> Arm:
    """Return the nominal arm of any robot in the catalog, such as ur5 or planar2."""
    return build_arm(name)
