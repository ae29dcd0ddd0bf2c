"""A pen that finds the sheet's height as it goes: by its force, or by a person's eye.

The plan gives the pen's place on the sheet, and its lifts. A ``Feeler`` adds an offset along the
paper's normal, and holds the plan's clock at both ends of a stroke while the pen lands and leaves.
"""

import math
from abc import ABC, abstractmethod
from enum import Enum, auto

import numpy as np

from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.touch.force_sensor import PenFailure

CLEARANCE, STEEPEST = 0.0005, 0.1
"""A landing starts ``CLEARANCE``, m, above the last touch, and higher by what a sheet of the
``STEEPEST`` slope could rise between the two."""

LEAVING_SPEED = 0.015
"""How fast the pen rises at the end of a stroke, until it is off the sheet, m/s."""

PACE_CHANGE = 0.6
"""How long the plan's clock takes to stop in mid-motion, or to start again, s."""

ZEROING_TIME = 0.4
"""How long a pen that is lifted in mid-stroke stays in the air, s."""

_BESIDE = 1e-6
"""The clock is held this far outside a stroke, s, so that a landing does not count as drawing."""


class Stage(Enum):
    """What the pen is doing. The plan's clock runs only while it travels or draws."""

    TRAVELLING = auto()
    LANDING = auto()
    DRAWING = auto()
    LEAVING = auto()
    ZEROING = auto()
    """It waits above the sheet in mid-stroke, for the sensor's new zero."""


class Feeler(ABC):
    """Takes the pen through each stroke's stages.

    Args:
        longest_down: After this long on the sheet, s, the pen is lifted and lands again.

    Attributes:
        offset: What to add to the plan's height, m.
        stopping: Set it to bring the plan's clock to rest for good.
    """

    roughness = 0.0055
    """How far above its plane or its map the sheet may be where the pen has not touched it, m."""

    def __init__(self, cell: Cell, path: PenPath, longest_down: float = math.inf) -> None:
        self._cell, self._path, self._longest_down = cell, path, longest_down
        self.stage, self.offset, self._stroke = Stage.TRAVELLING, 0.0, 0
        self.stopping = False
        self._in_stage, self._ramp, self._left_at = 0.0, 1.0, 0.0
        # The move to the next stroke: when it begins, and the offsets at its start and its end.
        self._hop = (0.0, 0.0, cell.press_depth + self.roughness)

    @property
    def pace(self) -> float:
        """How fast the plan's clock runs, 0 to 1."""
        moving = self.stage in (Stage.TRAVELLING, Stage.DRAWING)
        return moving * self._ramp**2 * (3 - 2 * self._ramp)

    @property
    def _height(self) -> float:
        """How far the commanded tip is above the expected sheet at a stroke, m."""
        return self.offset - self._cell.press_depth

    @property
    def _pressed_in(self) -> float:
        """How far the pen's spring is pressed in while it draws, m."""
        return 0.0

    def advance(self, time: float, period: float) -> float:
        """Move ``offset`` on by a cycle of ``period``, s, and return the plan's next time."""
        strokes = self._path.stroke_times
        start, end = strokes[self._stroke].tolist() if self._stroke < len(strokes) else (0, 0)
        self._in_stage += period
        if self.stage in (Stage.TRAVELLING, Stage.DRAWING):
            due = self.stage is Stage.DRAWING and self._in_stage > self._longest_down
            braking = self.stopping or (due and (self._ramp < 1 or end - time > 2 * PACE_CHANGE))
            self._ramp = min(max(self._ramp + (-period if braking else period) / PACE_CHANGE, 0), 1)
            time += period * self.pace
        if self.stage is Stage.TRAVELLING and self._stroke < len(strokes):
            time = min(time, start - _BESIDE)
            began, first, last = self._hop
            share = min(max((time - began) / (start - _BESIDE - began), 0.0), 1.0)
            self.offset = first + (last - first) * share**2 * (3 - 2 * share)
            if share == 1:
                self._enter(Stage.LANDING)
        elif self.stage is Stage.LANDING and self._land(period):
            self._enter(Stage.DRAWING)
        elif self.stage is Stage.DRAWING:
            self._draw(period)
            time = min(time, end + _BESIDE)
            if time > end or not self._ramp:
                self._left_at = self.offset
                self._enter(Stage.LEAVING)
        elif self.stage is Stage.LEAVING:
            self._leave(time, period, end)
        elif self.stage is Stage.ZEROING and self._in_stage > ZEROING_TIME:
            self._enter(Stage.LANDING)
        return time

    def _enter(self, stage: Stage) -> None:
        self.stage, self._in_stage = stage, 0.0

    def _leave(self, time: float, period: float, end: float) -> None:
        """Rise until the spring is free, and more. This asks no sensor, which may have drifted."""
        self.offset += LEAVING_SPEED * period
        spare = 0.0 if time > end else CLEARANCE
        if self.offset - self._left_at < 1.4 * self._pressed_in + spare:
            return
        if time <= end:
            return self._enter(Stage.ZEROING)
        self._enter(Stage.TRAVELLING)
        self._stroke += 1
        if self._stroke < len(self._path.stroke_times):
            tips = self._path.position.sample([time, self._path.stroke_times[self._stroke, 0]])[0]
            way, clear = float(np.linalg.norm(tips[1, :2] - tips[0, :2])), self.offset + CLEARANCE
            highest = max(clear, self._cell.press_depth + self.roughness)
            self._hop = (time, self.offset, min(clear + STEEPEST * way, highest))

    def _require_within_search(self, fix: str) -> None:
        if self._height < -(depth := self._cell.safety.max_search):
            raise PenFailure(
                f"The pen found no paper down to {1000 * depth:g} mm under where it should be. "
                f"{fix} Teach the paper again, or raise max_search_m in the cell file."
            )

    @abstractmethod
    def sense(self, time: float, q: Array, period: float, now: float) -> None:
        """Take the measured joints, rad, at the plan's ``time`` and the robot's ``now``, s."""

    @abstractmethod
    def _land(self, period: float) -> bool:
        """Lower the pen for a cycle, and tell whether it has landed."""

    @abstractmethod
    def _draw(self, period: float) -> None:
        """Keep the pen on the paper for a cycle."""


STEP, STEP_TIME = 0.0001, 0.5
"""Without a sensor the pen comes down by this much, m, this often, s."""


class KeyFeeler(Feeler):
    """Lowers the pen step by step, until a person says that it touches."""

    roughness = 0.0035  # Each millimetre costs the person 5 s.

    def __init__(self, cell: Cell, path: PenPath) -> None:
        super().__init__(cell, path)
        self._touched, self._waited = False, 0.0

    def touch(self) -> bool:
        """Note that the person saw the pen touch. Return False unless it is coming down."""
        self._touched = self.stage is Stage.LANDING
        return self._touched

    def sense(self, time: float, q: Array, period: float, now: float) -> None:
        """There is no sensor."""

    def _land(self, period: float) -> bool:
        self._require_within_search("Press t as soon as it touches.")
        self._waited += period
        if self._touched:
            self._touched, self._waited = False, 0.0
            return True
        if self._waited >= STEP_TIME:
            self.offset, self._waited = self.offset - STEP, 0.0
        return False

    def _draw(self, period: float) -> None:
        """It stays at the height at which it touched."""
