"""Joint angles at a UR's singularities, for tests and benchmarks."""

import numpy as np


def made_singular(arm, q, *names):
    """Return q moved to the nearest wrist, elbow or shoulder singularity, or to several."""
    moved = np.array(q, dtype=float)
    for name, joint in (("elbow", 2), ("wrist", 4)):
        if name in names:
            moved[..., joint] = np.pi * np.rint(moved[..., joint] / np.pi)
    if "shoulder" in names:
        ahead, up = arm.wrist_centre(moved)
        moved[..., 1] += np.arctan2(ahead * np.copysign(1, up), np.abs(up))
    return moved
