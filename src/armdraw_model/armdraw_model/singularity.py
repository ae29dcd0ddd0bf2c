"""How near an arm is to each of its singularities."""

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arm import Arm
from armdraw_model.arrays import Array


def margins(arm: Arm, q: ArrayLike) -> dict[str, Array]:
    """Return, by name, the sine of the angle that a joint must turn to reach each singularity.

    A UR arm has ``wrist`` (axes 4 and 6 parallel), ``elbow`` (straight or folded) and ``shoulder``
    (the wrist centre straight above or below axis 2). Each has shape (n,) for q (n, dof).
    """
    signed = arm.signed_margins(arm.chain.joint_array(q))
    return {name: np.abs(sine) for name, sine in signed.items()}
