"""Whether the pen touches the paper, from the best source that a run has.

The best is a simulated sheet that pushes back, which reports the true contact. The next is a force
sensor, if the pen is meant to press. The last is the tip's height over the cell's plane or map.
"""

from typing import NamedTuple

import numpy as np

from armdraw_core.pen_path import INK_HEIGHT
from armdraw_metrics.measuring.lines import Flags
from armdraw_metrics.recording.felt_force import FeltForce
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

DEPTH, FORCE, BOTTOMED, SENSED = "pen_depth_m", "pen_force_n", "pen_bottomed", "sensed_force_n"

TOUCHING = 0.5
"""By a sensor, the pen touches over this force, N."""

BOTTOMING = 0.8
"""By a sensor, the pen's spring has no travel left over this share of the cell's ``max_force``."""


class Witnesses(NamedTuple):
    """Which sources report the pen's contact: a simulated ``sheet``, and a force ``sensor``."""

    sheet: bool = False
    sensor: bool = False


class _Readings:
    """Rows of a time and three numbers, kept until the trace has been written up to that time."""

    def __init__(self) -> None:
        self.rows: list[tuple[float, ...]] = []

    def at(self, times: Array) -> Array:
        """Interpolate the numbers at ``times``, (n, 3), and forget the rows before those."""
        rows = np.array(sorted(self.rows) or [(0.0, 0.0, 0.0, 0.0)])
        self.rows = list(map(tuple, rows[max(rows[:, 0].searchsorted(times[-1]) - 1, 0) :]))
        return np.column_stack([np.interp(times, rows[:, 0], each) for each in rows.T[1:]])


class ContactLog:
    """Gives the trace its ``pen_down``, and the columns that ``formats`` names.

    Attributes:
        sheet: Append to its rows the time, the pen's depth and crush, m, and its force, N.
        sensor: Append to its rows the time, and the force in any axes, N.
    """

    def __init__(self, cell: Cell, witnesses: Witnesses, holds_force: bool) -> None:
        self._cell, self.witnesses = cell, witnesses
        self.sheet, self.sensor = _Readings(), _Readings()
        self._felt = FeltForce(-cell.pen_in_tool[:3, 2])
        feels = witnesses.sheet or (witnesses.sensor and (holds_force or cell.press_depth > 0))
        has_depth = witnesses.sheet or cell.height_map or cell.press_depth
        wanted = {DEPTH: has_depth, FORCE: feels, BOTTOMED: feels, SENSED: witnesses.sensor}
        formats = {DEPTH: "%.7f", FORCE: "%.3f", BOTTOMED: "%d", SENSED: "%.3f"}
        self.formats = {name: formats[name] for name in formats if wanted[name]}

    def measure(self, times: Array, poses: Array, planned: Flags) -> tuple[Flags, list[Array]]:
        """Return whether the pen inks at n joint states, and their columns.

        Args:
            poses: Of ``pen_tip`` in ``paper``, (n, 4, 4).
            planned: Whether the plan has the pen down.
        """
        height = self._cell.height_of(poses[:, :3, 3].round(9))
        ink = height < INK_HEIGHT if self._cell.can_lift else planned
        columns = {DEPTH: np.maximum(-height, 0)}
        if self.witnesses.sensor:
            columns[SENSED], force = self._felt.add(self.sensor.at(times), height, planned)
            if FORCE in self.formats:
                columns |= self._by_force(force)
                ink = columns["pen_down"] > 0
        if self.witnesses.sheet:
            depth, crush, force = self.sheet.at(times).T
            ink = depth > 1e-7
            columns |= {DEPTH: depth, FORCE: force, BOTTOMED: 1.0 * (crush > 1e-7)}
        return ink, [columns[name] for name in self.formats]

    def in_hindsight(self) -> dict[str, Array]:
        """Return the columns of the whole run that a sensor's later zeros have corrected."""
        if self.witnesses.sheet or FORCE not in self.formats:
            return {}
        return self._by_force(self._felt.in_hindsight())

    def _by_force(self, force: Array) -> dict[str, np.ndarray]:
        bottomed = force > BOTTOMING * self._cell.safety.max_force
        return {"pen_down": force > TOUCHING, FORCE: force, BOTTOMED: bottomed}
