"""A leg's motion and the ground's load on it, in the sagittal plane: x forward, y up."""

from dataclasses import dataclass

import numpy as np

from armdraw_gait.sampling import runs
from armdraw_model.arrays import Array

CONTACT_N = 20.0
"""The vertical force above which a foot is on the ground."""

RUNNING_STANCE = 0.4
"""A runner's foot stays on the ground for less than this, s, and a walker's for longer."""


@dataclass(frozen=True)
class Trial:
    """Evenly spaced frames. Moments are counter-clockwise, seen with x to the right.

    Attributes:
        time: (n,) s.
        points: (n, 2) m each: hip, knee, ankle and mt5; heel and toe, which may have NaN, if known.
        force: (n, 2) N, from the ground on the foot.
        ground_moment: (n,) N m, of the ground's load about the origin.
        floor: (n,) m, the height of the plate that the foot is on, or NaN.
        shared: (n,), whether a plate under the foot bears the other foot too.
        notices: What was filled, left out or assumed on the way from the files.
        side: Which leg it is, right or left, or "" if that is not known.
    """

    time: Array
    points: dict[str, Array]
    force: Array
    ground_moment: Array
    floor: Array
    shared: np.ndarray
    notices: tuple[str, ...] = ()
    side: str = ""

    @property
    def step(self) -> float:
        """The time from one frame to the next, s."""
        return float(self.time[-1] - self.time[0]) / (len(self.time) - 1)

    @property
    def stance(self) -> np.ndarray:
        """Whether the foot is on the ground, (n,)."""
        return self.force[:, 1] > CONTACT_N

    @property
    def gait(self) -> str:
        """Either walking or running. It is empty if no stance lies wholly within the trial."""
        upward = self.force[:, 1]
        durations = [
            (end - start) * self.step
            for start, end in runs(self.stance)
            if start > 0 and end < len(upward) and upward[start:end].max() > upward.max() / 2
        ]
        if not durations:
            return ""
        return "running" if max(durations) < RUNNING_STANCE else "walking"

    @property
    def centre_of_pressure(self) -> Array:
        """The x at which the force crosses the floor, (n,) m, and NaN outside stance."""
        upward = np.where(self.stance, self.force[:, 1], np.nan)
        return (self.ground_moment + self.floor * self.force[:, 0]) / upward


def cross(lever: Array, force: Array) -> Array:
    """Return the counter-clockwise moment of planar forces, (n,), from two (n, 2) arrays."""
    return lever[:, 0] * force[:, 1] - lever[:, 1] * force[:, 0]
