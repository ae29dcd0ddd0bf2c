"""Following G-code as a controller does, to a list of moves in mm."""

import cmath
import math
from enum import Enum
from typing import NamedTuple

from armdraw_artwork.readers.gcode.words import Block
from armdraw_artwork.readers.omissions import Omissions
from armdraw_common.errors import Refusal

_MOTIONS = {0, 1, 2, 3, 5}
_DRILLING = {73, 81, 82, 83, 84, 85, 86, 89}
_HOMING = {28, 30}
_WORK_OFFSETS = {54, 55, 56, 57, 58, 59}
# Their axis words are settings, or places in the machine's own frame.
_NOT_IN_THE_DRAWING = {4, 10, 28.1, 30.1, 38.2, 38.3, 38.4, 38.5, 43.1, 53}
_NO_EFFECT = {8, 9, 15, 29, 40, 43, 44, 49, 50, 61, 61.1, 64, 69, 93, 94, 95, 96, 97, 98, 99}
_SERVOS = {280, 300}
_MISMATCH = 0.05  # mm, and 1% of the radius: how far an arc's end may be off its circle


class LeftOut(Enum):
    """Each value is a notice, in which ``{}`` stands for the things that it is about."""

    LINE = "Lines that are not G-code are ignored ({}). If they move the pen, use M3 and M5."
    AXIS = "Axes other than X, Y and Z are ignored ({})."
    COMPENSATION = "Cutter compensation is ignored, so the programmed line is drawn ({})."
    WORK_OFFSET = "The machine's work offsets are not in the file, so all count as zero ({})."


class Move(NamedTuple):
    """One step of the program, mm. A change of Z or of the switch alone starts where it ends.

    Attributes:
        heights: Z at its start and its end; NaN until the program sets Z.
        switch: The laser's or spindle's power, or the servo's angle; 0 while it is off.
        curve: An arc's centre and its turn, rad anticlockwise, or a cubic's two control points.
    """

    start: complex
    end: complex
    heights: tuple[float, float]
    is_rapid: bool
    switch: float
    tool: int
    curve: tuple[complex, float] | list[complex] | None = None
    is_hole: bool = False

    @property
    def goes_across(self) -> bool:
        return self.start != self.end or self.curve is not None


class Machine:
    """A controller's modes and position. ``run`` adds each block's moves to ``moves``.

    Attributes:
        states_unit: Whether the program has given G20 or G21.
        has_servo: Whether it has set a servo, which is never off.
    """

    def __init__(self, unit: float, has_spindle: bool, omissions: Omissions) -> None:
        """Start at the origin, with a unit in mm. With no spindle, a fan's output is the laser."""
        self.moves: list[Move] = []
        self.states_unit = self.has_servo = False
        self._unit, self._has_spindle, self._omissions = unit, has_spindle, omissions
        self._at, self._z = 0j, math.nan
        self._origin = dict.fromkeys("XYZ", 0.0)
        self._motion: float = 0
        self._is_relative = self._has_absolute_centres = False
        self._plane, self._work_offset = 17.0, 0.0
        self._power: float = 1
        self._is_on = not has_spindle
        self._is_switched = has_spindle
        self._tool = self._next_tool = 0
        self._has_changer = False
        self._last_handle = 0j

    def run(self, block: Block, line: int) -> None:
        for code in block.g:
            self._set_mode(code, line)
        self._set_switch(block)
        values = {letter: self._unit * value for letter, value in block.values.items()}
        codes = set(block.g)
        if codes & _HOMING:
            named = values.keys() & set("XYZ")
            home = complex(
                self._at.real if named and "X" not in named else 0,
                self._at.imag if named and "Y" not in named else 0,
            )
            self._go(home, self._z if named and "Z" not in named else math.nan, is_rapid=True)
        elif 92 in codes:
            here = dict(zip("XYZ", (self._at.real, self._at.imag, self._height), strict=True))
            self._origin |= {axis: here[axis] - values[axis] for axis in "XYZ" if axis in values}
            self._z = self._height if "Z" in values else self._z
        elif 53 in codes and "Z" in values:
            self._go(self._at, math.nan, is_rapid=True)
        elif not codes & _NOT_IN_THE_DRAWING and (codes & _MOTIONS or not _takes_axes(block)):
            self._move(values, block.values.get("P", 1), line)

    @property
    def _height(self) -> float:
        return 0.0 if math.isnan(self._z) else self._z

    def _set_mode(self, code: float, line: int) -> None:
        if code in _MOTIONS or code in _DRILLING:
            self._motion = code
        elif code == 80:
            self._motion = 0 if self._motion in _DRILLING else self._motion
        elif code in (20, 21, 70, 71):
            self._unit, self.states_unit = 25.4 if code in (20, 70) else 1.0, True
        elif code in (90, 91):
            self._is_relative = code == 91
        elif code in (90.1, 91.1):
            self._has_absolute_centres = code == 90.1
        elif code in (17, 18, 19):
            self._plane = code
        elif code in (92.1, 92.2):
            self._origin = dict.fromkeys("XYZ", 0.0)
        elif code in (41, 42, 41.1, 42.1):
            self._omissions.add(LeftOut.COMPENSATION, f"G{code:g} on line {line}")
        elif code in _WORK_OFFSETS:
            if self._work_offset not in (0, code):
                self._omissions.add(LeftOut.WORK_OFFSET, f"G{code:g} on line {line}")
            self._work_offset = code
        elif code != 92 and code not in _NO_EFFECT | _HOMING | _NOT_IN_THE_DRAWING:
            raise Refusal(
                f"G{code:g} is not known, and may change the drawing. Delete it, or have the CAM "
                "tool write for GRBL."
            )

    def _set_switch(self, block: Block) -> None:
        before, codes = self._switch, set(block.m)
        if "T" in block.values and codes <= {3, 4, 6}:
            self._next_tool = int(block.values["T"])
        # Once M6 changes the tools, a T alone only gets the next one ready.
        self._has_changer |= 6 in codes
        if 6 in codes or not self._has_changer:
            self._tool = self._next_tool
        is_fan = not self._has_spindle and bool(codes & {106, 107})
        if codes & {3, 4} or codes & _SERVOS or (is_fan and 106 in codes):
            self._is_on = self._is_switched = True
            self._power = block.values.get("S", 255 if is_fan else self._power)
            if codes & _SERVOS:
                self.has_servo, self._power = True, self._power or 1e-9  # An angle of 0 is not off.
        elif 5 in codes or is_fan:
            self._is_on = False
        if "S" in block.values and codes <= {5} and 4 not in block.g:
            self._power, self._is_switched = block.values["S"], True
            self._is_on |= not self._has_spindle and not codes
        if self._switch != before:
            self._go(self._at, self._z, is_rapid=False)

    @property
    def _switch(self) -> float:
        return self._power if self._is_on and self._is_switched else 0

    def _move(self, values: dict[str, float], turns: float, line: int) -> None:
        for axis in sorted(values.keys() & set("ABCEUVW")):
            self._omissions.add(LeftOut.AXIS, axis)
        is_arc = self._motion in (2, 3)
        if not values.keys() & set("XYZIJ" if is_arc else "XYZ"):
            return
        x, y, z = (
            values[axis] + (base if self._is_relative else self._origin[axis])
            if axis in values
            else now
            for axis, now, base in (
                ("X", self._at.real, self._at.real),
                ("Y", self._at.imag, self._at.imag),
                ("Z", self._z, self._height),
            )
        )
        end = complex(x, y)
        if self._motion in _DRILLING:
            self._go(end, self._z, is_rapid=True)
            self.moves.append(self.moves[-1]._replace(start=end, is_hole=True))
        elif is_arc and self._plane == 17:  # From above, an upright arc is a straight line.
            self._go(end, z, False, self._arc(end, values, turns))
        elif self._motion == 5:
            first = _vector(values, "IJ") if values.keys() & set("IJ") else -self._last_handle
            self._last_handle = _vector(values, "PQ")
            self._go(end, z, False, [self._at + first, end + self._last_handle])
        else:
            self._go(end, z, is_rapid=self._motion == 0)

    def _arc(
        self, end: complex, values: dict[str, float], turns: float
    ) -> tuple[complex, float] | None:
        """An arc's centre, and its turn in rad."""
        start, sign = self._at, 1 if self._motion == 3 else -1
        if values.keys() & set("IJ"):
            origin = _vector(self._origin, "XY") if self._has_absolute_centres else start
            centre = origin + _vector(values, "IJ")
        elif "R" in values and end != start:
            half = (end - start) / 2
            rise = math.sqrt(max(values["R"] ** 2 - abs(half) ** 2, 0))
            centre = start + half + math.copysign(rise, sign * values["R"]) * 1j * half / abs(half)
            _require_equal(abs(values["R"]), abs(start - centre))
        elif end == start and "R" not in values:
            return None
        else:
            raise Refusal("The arc has no centre. Give it I and J, or R and another end.")
        _require_equal(abs(start - centre), abs(end - centre))
        if centre in (start, end):
            return None
        turn = sign * cmath.phase((end - centre) / (start - centre)) % math.tau
        is_whole = abs(end - start) < 1e-9 or turns >= 2
        return centre, sign * (turn % (math.tau - 1e-9) + math.tau * is_whole)

    def _go(
        self,
        end: complex,
        z: float,
        is_rapid: bool,
        curve: tuple[complex, float] | list[complex] | None = None,
    ) -> None:
        move = Move(self._at, end, (self._z, z), is_rapid, self._switch, self._tool, curve)
        self.moves.append(move)
        self._at, self._z = end, z


def _takes_axes(block: Block) -> bool:
    """Whether an M code has axis words of its own, as a printer's settings do."""
    return any(code > 9 and code not in (30, 106, 107) for code in block.m)


def _vector(values: dict[str, float], letters: str) -> complex:
    return complex(values.get(letters[0], 0), values.get(letters[1], 0))


def _require_equal(radius: float, other: float) -> None:
    if abs(radius - other) > _MISMATCH + 0.01 * radius:
        raise Refusal(
            f"The arc does not fit its ends: its radius is both {radius:.4g} and {other:.4g} mm. "
            "If I and J are absolute, put G90.1 at the top of the file."
        )
