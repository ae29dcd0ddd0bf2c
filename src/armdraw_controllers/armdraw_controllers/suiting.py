"""How large an arm is to a feedback law, so that one set of gains suits any arm."""

from typing import TYPE_CHECKING

import numpy as np

from armdraw_model.arrays import Array

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics

MOST_COUPLING = 9.0
"""A motion of several joints may respond this many times as fast as one joint alone.

With the shipped damping, a 1 kHz loop is stable up to twice this.
"""

UR5_INERTIA = 4.0
"""About what a UR5's first joints move, kg m²."""

LINK_SHARE = 0.25
"""A link's size, as a share of the arm's reach."""


def sizes_of(dynamics: "Dynamics") -> dict[str, Array | float]:
    """Return what the gains under ``any`` in a shipped file are multiples of.

    ``inertia`` (dof,), kg m², is what each joint moves at home, and ``length``, m, a link's size.
    ``mass``, kg, is the least that a push on the last link meets. ``heft`` is how many times
    heavier than a UR5 the arm is, and at least 1. Poses within 1 rad of home count.
    """
    arm = dynamics.arm
    around = arm.home + np.random.default_rng(0).uniform(-1, 1, (24, arm.dof))
    poses = np.array([arm.home, *np.clip(around, arm.lower, arm.upper)])
    inverses = np.linalg.inv([dynamics.mass_matrix(q) for q in poses])
    inertia = dynamics.mass_matrix(arm.home).diagonal().copy()
    for _ in range(500):  # Lower the gains of just those joints that make up the fastest motion.
        roots = np.sqrt(inertia)
        speeds, motions = np.linalg.eigh(roots[:, None] * inverses * roots)
        worst = speeds[:, -1].argmax()
        if speeds[worst, -1] <= MOST_COUPLING:
            break
        inertia *= 1 - 0.2 * motions[worst, :, -1] ** 2
    length = LINK_SHARE * arm.reach
    levers = arm.body_jacobian(poses) * np.repeat([1, length], 3)[:, None]
    mobility = np.linalg.eigvalsh(levers @ inverses @ levers.swapaxes(1, 2)).max()
    heft = max(1.0, float(inertia.max()) / UR5_INERTIA)
    return {"inertia": inertia, "length": length, "mass": float(1 / mobility), "heft": heft}
