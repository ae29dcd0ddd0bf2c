"""Check that a moving arm's measured pose keeps to the plan."""

import math
from dataclasses import dataclass, replace

import numpy as np

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.parameters import SchemeParameters
from armdraw_schemes.planning.joint_plan import JointPlan

LONGEST_LAG = 0.15
"""How far a healthy arm may trail its commands, s."""

MOVED = 0.001
"""If a joint turns this far while the arm should be still, the plan is dropped, rad."""

NEARBY = np.linspace(-0.6, 0.6, 61)
"""The tip must be near the plan's position at one of these offsets from the expected time, s."""


@dataclass(frozen=True)
class Bounds:
    """How far the arm may be from its plan.

    Attributes:
        path: The tip's distance from the planned path, m.
        depth: The tip's depth in the paper, m.
        joint: A joint's error beyond what lag explains, rad.
        paused: How far a paused arm's joints may be from the plan, if it is to go on, rad.
        planar: Over the sheet, the path's bound is in its plane, as the pen feels for its height.
    """

    path: float
    depth: float
    joint: float
    paused: float
    planar: bool = False

    @classmethod
    def of(cls, cell: Cell, parameters: SchemeParameters) -> "Bounds":
        """Read a cell's bounds. A simulated experiment may stray far more."""
        bounds = cls(cell.safety.max_path_error, cell.max_depth(), joint=0.01, paused=MOVED)
        if parameters.experiment and not parameters.target.uses_driver:
            bounds = cls(path=0.5, depth=0.1, joint=0.5, paused=0.5)
        if parameters.feels:
            return replace(
                bounds, depth=cell.max_depth(feeling=True) + cell.safety.max_dig, planar=True
            )
        return bounds

    def joint_tolerances(self, plan: JointPlan) -> Array:
        """Return how far each joint may be from its command during a plan, (dof,), rad."""
        return self.joint + LONGEST_LAG * np.abs(plan.commands.rates).max(axis=0)


class Stall:
    """Notices when someone jogs the arm while the robot is paused, which spoils the plan.

    Attributes:
        rests: Whether the arm has had the time to come to rest.
    """

    def __init__(self) -> None:
        self.rests = False
        self._since = math.inf
        self._rest: list[float] = []

    def moved(self, scaling: float, time: float, q: list[float]) -> bool:
        """Take a joint state with its ``time``, s, and tell whether the arm has left its rest."""
        self._since = math.inf if scaling > 0 else min(self._since, time)
        self.rests = time - self._since >= 3 * LONGEST_LAG
        if not self.rests:
            self._rest = q
            return False
        return bool(np.abs(np.subtract(q, self._rest)).max() > MOVED)


def find_straying(cell: Cell, bounds: Bounds, plan: JointPlan, time: float, q: Array) -> str | None:
    """Say how the latest measured joint angles ``q`` (n, dof) break the bounds, if they do.

    The last of them was measured at ``time`` on the plan's clock, s.
    """
    tips = cell.pen_pose(np.concatenate([q, [plan.joints.value_at(time)]]))[:, :3, 3]
    depth = -cell.height_of(tips[:-1]).min()
    if time > 0 and not depth <= bounds.depth:
        return f"The pen dug {1000 * depth:.1f} mm into the paper. Check the cell and the arm."
    axes = 2 if bounds.planar and time > 0 else 3
    tip, expected = tips[-2:, :axes]
    if math.dist(tip, expected) <= bounds.path:
        return None
    line = cell.pen_pose(plan.joints.sample(time + NEARBY)[0])[:, :axes, 3]
    steps, offsets = np.diff(line, axis=0), tip - line[:-1]
    along = np.clip((offsets * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-18), 0, 1)
    distance = np.linalg.norm(offsets - along[:, None] * steps, axis=1).min()
    if not distance <= bounds.path:
        return (
            f"The pen left its path by {1000 * distance:.1f} mm. Check that nothing holds the "
            "arm, or lower --speed."
        )
    return None
