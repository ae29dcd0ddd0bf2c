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

LIGHT_PEN = 0.5
"""A pen that meets a push with less than this mass is too light for a UR's damping, kg."""

LINK_SHARE = 0.25
"""A link's size, as a share of the arm's reach."""


def sizes_of(dynamics: "Dynamics") -> dict[str, Array | float]:
    """Return what the gains under ``any`` in a shipped file are multiples of.

    - ``inertia``: what each joint moves at home, (dof,), kg m².
    - ``length``: a link's size, m.
    - ``mass``: the least that a push on the last link meets within 1 rad of home, kg.
    - ``heft``: how many times as heavy as a UR5 the arm is, and at least 1.
    - ``touch``: the mass that a push on the pen meets, over ``LIGHT_PEN``, and at most 1.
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
    pen = dynamics.pen(arm.home, np.zeros(arm.dof)).jacobian[:3]
    touch = min(1.0, 1 / (LIGHT_PEN * np.linalg.eigvalsh(pen @ inverses[0] @ pen.T).max()))
    sizes = {"length": length, "mass": 1 / mobility, "heft": heft, "touch": touch}
    return {"inertia": inertia, **sizes}
