"""Following G-code as a controller does, to a list of moves in mm."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from armdraw_artwork.readers.gcode.signals import EXTRUSION, Z_STEP, Signals
from armdraw_artwork.readers.gcode.words import Block
from armdraw_artwork.readers.omissions import Omissions
from armdraw_common.errors import Refusal

_MOTIONS = {0, 1, 2, 3, 5}
_DRILLING = {73, 81, 82, 83, 84, 85, 86, 89}
_HOMING = {28, 30}
_WORK_OFFSETS = {54, 55, 56, 57, 58, 59}
_PROBING = {38.2, 38.3, 38.4, 38.5}
_SETTINGS = {4, 10, 11, 28.1, 30.1, 43.1, 52, 92}  # Their axis words are no places to go to.
_NO_EFFECT = {8, 9, 15, 29, 40, 43, 44, 49, 50, 61, 61.1, 64, 69, 93, 94, 95, 96, 97, 98, 99}
_MISMATCH = 0.05  # mm, and 1% of the radius: how far an arc's end may be off its circle


class LeftOut(Enum):
    """Each value is a notice, in which ``{}`` stands for the things that it is about."""

    SIGNAL = "These are not taken to move the pen: {}. If one does, give it as --pen-down."
    COMPENSATION = "Cutter compensation is ignored, so the programmed line is drawn ({})."
    WORK_OFFSET = "Offsets that only the machine knows count as zero ({})."


class Move(NamedTuple):
    """One step of the program, mm. A change of Z or of a signal alone starts where it ends.

    Attributes:
        z: The height at its end; NaN while the program has not set it.
        is_aimed: Whether the program says where it goes, which may be where it is already.
        curve: An arc's centre and its turn, rad anticlockwise, or a cubic's two control points.
    """

    start: complex
    end: complex
    z: float
    is_rapid: bool
    is_aimed: bool
    tool: int
    curve: tuple[complex, float] | list[complex] | None = None
    is_hole: bool = False

    @property
    def goes_across(self) -> bool:
        return self.start != self.end or self.curve is not None

    @property
    def length(self) -> float:
        """Its length from above, with a cubic's taken as its chord."""
        if isinstance(self.curve, tuple):
            return abs((self.start - self.curve[0]) * self.curve[1])
        return abs(self.end - self.start)


class Machine:
    """A controller's modes and position. ``run`` adds each block's moves to ``moves``.

    Attributes:
        states_unit: Whether the program has given G20 or G21.
    """

    def __init__(self, given_unit: float | None, signals: Signals, omissions: Omissions) -> None:
        """Start at the origin. A unit that is given, mm, beats the program's own."""
        self.moves = [Move(0j, 0j, math.nan, False, False, 0)]
        self.states_unit = False
        self._given_unit, self._unit = given_unit, given_unit or 1.0
        self._signals, self._omissions = signals, omissions
        self._at, self._z, self._filament = 0j, math.nan, 0.0
        # The origin is the sum of the chosen work offset, and of those of G52 and G92.
        self._offsets: defaultdict[float, dict[str, float]] = defaultdict(dict)
        self._work_offset: float = 54
        self._motion: float = 0
        self._plane: float = 17
        self._is_relative = self._has_absolute_centres = self._extrudes_relatively = False
        self._tool = self._next_tool = 0
        self._has_changer = False
        self._last_handle = 0j

    def run(self, block: Block, line: int) -> None:
        for code in block.g:
            self._set_mode(code, line)
        if block.m or not block.values or "S" in block.values or "T" in block.values:
            self._set_tool(block)
            for signal, state in self._signals.of_block(block).items():
                self._signal(signal, state)
        values = {letter: self._unit * value for letter, value in block.values.items()}
        codes, axes = set(block.g), values.keys() & set("XYZ")
        if codes & _HOMING:
            self._go(*self._aim(dict.fromkeys(axes or "XYZ", 0.0) | _unknown_z(axes or "Z")), True)
        elif codes & {53, *_PROBING}:  # Neither draws, and only the machine knows where they end.
            if axes - {"Z"}:
                self._omissions.add(LeftOut.WORK_OFFSET, f"G{max(codes):g} on line {line}")
            self._go(*self._aim({axis: values[axis] for axis in axes} | _unknown_z(axes)), True)
        elif codes & _SETTINGS:
            self._set_offset(block, {axis: values[axis] for axis in axes}, line)
        elif codes & _MOTIONS or not _takes_axes(block):
            self._move(block, values)

    def _set_mode(self, code: float, line: int) -> None:
        if code in _MOTIONS or code in _DRILLING:
            self._motion = code
        elif code == 80:
            self._motion = 0 if self._motion in _DRILLING else self._motion
        elif code in (20, 21, 70, 71):
            self._unit = self._given_unit or (25.4 if code in (20, 70) else 1.0)
            self.states_unit = True
        elif code in (90, 91):
            self._is_relative = code == 91
        elif code in (90.1, 91.1):
            self._has_absolute_centres = code == 90.1
        elif code in (17, 18, 19):
            self._plane = code
        elif code in (92.1, 92.2):
            self._offsets[92].clear()
        elif code in (41, 42, 41.1, 42.1):
            self._omissions.add(LeftOut.COMPENSATION, f"G{code:g} on line {line}")
        elif code in _WORK_OFFSETS:
            if code != self._work_offset and self._at and not self._offsets[code]:
                self._omissions.add(LeftOut.WORK_OFFSET, f"G{code:g} on line {line}")
            self._work_offset = code
        elif code not in {53, *_NO_EFFECT, *_HOMING, *_PROBING, *_SETTINGS}:
            raise Refusal(
                f"G{code:g} is not known, and may change the drawing. Delete it, or have the CAM "
                "tool write for GRBL."
            )

    def _set_tool(self, block: Block) -> None:
        codes = set(block.m)
        if "T" in block.values and codes <= {3, 4, 6}:
            self._next_tool = int(block.values["T"])
        # Once M6 changes the tools, a T alone only gets the next one ready.
        self._has_changer |= 6 in codes
        if 6 in codes or not self._has_changer:
            self._tool = self._next_tool
        if codes & {82, 83}:
            self._extrudes_relatively = 83 in codes

    def _set_offset(self, block: Block, places: dict[str, float], line: int) -> None:
        """G92 and G10 L20 name the present spot. G52 and G10 L2 give an offset itself."""
        code, kind = max(_SETTINGS.intersection(block.g)), block.values.get("L")
        if code == 10 and kind in (2, 20):
            code = 53 + block.values["P"] if block.values.get("P") else self._work_offset
        if code == 92:
            self._filament = block.values.get("E", self._filament)
            places = places if block.values else dict.fromkeys("XYZ", 0.0)
        if code == 92 or kind == 20:
            self._z = self._height if "Z" in places else self._z
            others = {52, 92, self._work_offset if code == 92 else code} - {code}
            places = {
                axis: self._position[axis] - place - self._origin(axis, others)
                for axis, place in places.items()
            }
        if code in (52, 92, *_WORK_OFFSETS):
            self._offsets[code] |= places
        elif places and code in (10, 43.1):
            self._omissions.add(LeftOut.WORK_OFFSET, f"G{code:g} on line {line}")

    def _origin(self, axis: str, offsets: Iterable[float] = ()) -> float:
        chosen = [self._offsets[each] for each in offsets or (52, 92, self._work_offset)]
        return math.fsum(offset.get(axis, 0) for offset in chosen)

    @property
    def _height(self) -> float:
        return 0.0 if math.isnan(self._z) else self._z

    @property
    def _position(self) -> dict[str, float]:
        return {"X": self._at.real, "Y": self._at.imag, "Z": self._height}

    def _aim(self, places: dict[str, float]) -> tuple[complex, float]:
        """The point and the height at which some axes have new places."""
        end = complex(places.get("X", self._at.real), places.get("Y", self._at.imag))
        return end, round(places.get("Z", self._z), 9)

    def _signal(self, signal: str, state: str) -> None:
        if self._signals.set(signal, state, len(self.moves)):
            self._go(self._at, self._z, is_rapid=False)

    def _move(self, block: Block, values: dict[str, float]) -> None:
        is_arc = self._motion in (2, 3)
        is_aimed = bool(values.keys() & set("XYIJ" if is_arc else "XY"))
        for axis in values.keys() & set("ABCUVW" if is_aimed else "ABCEUVW"):
            self._signal(axis, block.spelled(axis).strip())
        was_at = 0 if self._extrudes_relatively or self._is_relative else self._filament
        self._filament = block.values.get("E", was_at)
        if is_aimed:
            self._signal(EXTRUSION, "E" * (self._filament > was_at))
        elif "Z" not in values:
            return
        elif self._is_relative:  # Steps up and down that differ leave no height to go by.
            self._signal(Z_STEP, f"G91{block.spelled('Z')}")
        base = self._position.__getitem__ if self._is_relative else self._origin
        end, z = self._aim({axis: values[axis] + base(axis) for axis in "XYZ" if axis in values})
        if self._motion in _DRILLING:
            self._go(end, self._z, True, is_aimed)
            self.moves.append(self.moves[-1]._replace(start=end, is_hole=True))
        elif is_arc and self._plane == 17:  # From above, an upright arc is a straight line.
            self._go(end, z, False, is_aimed, self._arc(end, values, block.values.get("P", 1)))
        elif self._motion == 5:
            first = _vector(values, "IJ") if values.keys() & set("IJ") else -self._last_handle
            self._last_handle = _vector(values, "PQ")
            self._go(end, z, False, is_aimed, [self._at + first, end + self._last_handle])
        else:
            self._go(end, z, self._motion == 0, is_aimed)

    def _arc(
        self, end: complex, values: dict[str, float], turns: float
    ) -> tuple[complex, float] | None:
        """An arc's centre, and its turn in rad."""
        start, sign = self._at, 1 if self._motion == 3 else -1
        if values.keys() & set("IJ"):
            origin = complex(self._origin("X"), self._origin("Y"))
            centre = (origin if self._has_absolute_centres else start) + _vector(values, "IJ")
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
        is_aimed: bool = False,
        curve: tuple[complex, float] | list[complex] | None = None,
    ) -> None:
        self.moves.append(Move(self._at, end, z, is_rapid, is_aimed, self._tool, curve))
        self._at, self._z = end, z


def _unknown_z(axes: Iterable[str]) -> dict[str, float]:
    return {"Z": math.nan} if "Z" in axes else {}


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
