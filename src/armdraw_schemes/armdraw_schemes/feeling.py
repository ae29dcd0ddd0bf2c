"""A pen that finds the sheet's height as it goes: by its force, or by a person's eye.

The plan gives the pen's place on the sheet, and its lifts. A ``Feeler`` adds an offset along the
paper's normal, and holds the plan's clock at both ends of a stroke while the pen lands and leaves.
"""

from abc import ABC, abstractmethod
from enum import Enum, auto

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.pen_path import PenPath

ROUGHNESS = 0.0035
"""How far above its plane or its map the sheet may be where the pen has not touched it, m."""

CLEARANCE, STEEPEST = 0.0005, 0.1
"""A landing starts ``CLEARANCE``, m, above the last touch, and higher by what a sheet of the
``STEEPEST`` slope could rise between the two."""

SPRING = 0.005
"""How far a pen that has found the sheet may be pressed beyond the depth of the search, m."""

LEAVING_SPEED = 0.015
"""How fast the pen rises at the end of a stroke, until it is off the sheet, m/s."""

_BESIDE = 1e-6
"""The clock is held this far outside a stroke, s, so that a landing does not count as drawing."""


class Stage(Enum):
    """What the pen is doing. The plan's clock stands while it is landing or leaving."""

    TRAVELLING = auto()
    LANDING = auto()
    DRAWING = auto()
    LEAVING = auto()


class Feeler(ABC):
    """Takes the pen through each stroke's stages.

    Attributes:
        offset: What to add to the plan's height, m.
    """

    def __init__(self, cell: Cell, path: PenPath) -> None:
        self._cell, self._path = cell, path
        self.stage, self.offset, self._stroke = Stage.TRAVELLING, 0.0, 0
        # The move to the next stroke: when it begins, and the offsets at its start and its end.
        self._hop = (0.0, 0.0, cell.press_depth + ROUGHNESS)

    @property
    def _height(self) -> float:
        """How far the commanded tip is above the expected sheet at a stroke, m."""
        return self.offset - self._cell.press_depth

    def advance(self, time: float, period: float, stopping: bool) -> float:
        """Move ``offset`` on by a cycle of ``period``, s, and return the plan's next time."""
        strokes = self._path.stroke_times
        if self._stroke == len(strokes):
            return time + period
        start, end = strokes[self._stroke].tolist()
        if self.stage is Stage.TRAVELLING:
            time = min(time + period, start - _BESIDE)
            began, first, last = self._hop
            share = min(max((time - began) / (start - _BESIDE - began), 0.0), 1.0)
            self.offset = first + (last - first) * share**2 * (3 - 2 * share)
            self.stage = Stage.LANDING if share == 1 else Stage.TRAVELLING
        elif self.stage is Stage.LANDING:
            self.stage = Stage.DRAWING if self._land(period, stopping) else Stage.LANDING
        elif self.stage is Stage.DRAWING:
            self._draw(period)
            time = min(time + period, end + _BESIDE)
            self.stage = Stage.LEAVING if time > end else Stage.DRAWING
        else:
            self.offset += LEAVING_SPEED * period
            if self._is_free():
                self._plan_hop(time)
        return time

    def _plan_hop(self, time: float) -> None:
        """Choose how high to be over the next stroke, from the height that has just been found."""
        self.stage, self._stroke = Stage.TRAVELLING, self._stroke + 1
        if self._stroke < len(self._path.stroke_times):
            tips = self._path.position.sample([time, self._path.stroke_times[self._stroke, 0]])[0]
            way, clear = float(np.linalg.norm(tips[1, :2] - tips[0, :2])), self.offset + CLEARANCE
            highest = max(clear, self._cell.press_depth + ROUGHNESS)
            self._hop = (time, self.offset, min(clear + STEEPEST * way, highest))

    def _require_within_search(self, fix: str) -> None:
        if self._height < -(depth := self._cell.safety.max_search):
            raise RunFailure(
                f"The pen found no paper down to {1000 * depth:g} mm under where it should be. "
                f"{fix} Teach the paper again, or raise max_search_m in the cell file."
            )

    @abstractmethod
    def sense(self, time: float, q: Array, period: float) -> None:
        """Take the measured joints, rad, at the plan's ``time``, s. Raise if the arm must stop."""

    @abstractmethod
    def _land(self, period: float, stopping: bool) -> bool:
        """Lower the pen for a cycle, and tell whether it has landed."""

    @abstractmethod
    def _draw(self, period: float) -> None:
        """Keep the pen on the paper for a cycle."""

    @abstractmethod
    def _is_free(self) -> bool:
        """Tell whether the rising pen has left the paper."""


STEP, STEP_TIME = 0.0001, 0.5
"""Without a sensor the pen comes down by this much, m, this often, s."""


class KeyFeeler(Feeler):
    """Lowers the pen step by step, until a person says that it touches."""

    def __init__(self, cell: Cell, path: PenPath) -> None:
        super().__init__(cell, path)
        self._touched, self._waited = False, 0.0

    def touch(self) -> bool:
        """Note that the person saw the pen touch. Return False unless it is coming down."""
        self._touched = self.stage is Stage.LANDING
        return self._touched

    def sense(self, time: float, q: Array, period: float) -> None:
        """There is no sensor."""

    def _land(self, period: float, stopping: bool) -> bool:
        self._require_within_search("Press t as soon as it touches.")
        self._waited += period
        if self._touched or stopping:
            self._touched, self._waited = False, 0.0
            return True
        if self._waited >= STEP_TIME:
            self.offset, self._waited = self.offset - STEP, 0.0
        return False

    def _draw(self, period: float) -> None:
        """It stays at the height at which it touched."""

    def _is_free(self) -> bool:
        return True


def deepest(cell: Cell) -> float:
    """Return how far under the expected sheet a feeling pen may ever be commanded, m."""
    return cell.safety.max_search + SPRING
