"""Following G-code as a controller does, to a list of moves in mm."""

import cmath
import math
import re
from collections import defaultdict
from typing import NamedTuple

from armdraw_artwork.readers.gcode.signals import EXTRUSION, HARMLESS, Z_STEP, Signals
from armdraw_artwork.readers.gcode.words import Block
from armdraw_artwork.readers.omissions import Omissions
from armdraw_common.errors import Refusal

_DRILLING = {73, 81, 82, 83, 84, 85, 86, 89}
_MOTIONS = {0, 1, 2, 3, 5, 80, *_DRILLING}
_MM_PER_UNIT: dict[float, float] = {20: 25.4, 70: 25.4, 21: 1, 71: 1}
_WORK_OFFSETS = range(54, 60)
# A mode holds until another code of its group is given.
_GROUPS = {"motion": _MOTIONS, "unit": _MM_PER_UNIT, "distance": (90, 91), "plane": (17, 18, 19)}
_GROUPS |= {"centres": (90.1, 91.1), "offset": _WORK_OFFSETS}
_GROUP_OF: dict[float, str] = {code: group for group in _GROUPS for code in _GROUPS[group]}
_HOMING = {28, 30}
_UNSEEN_MOVES = {53, 38.2, 38.3, 38.4, 38.5}  # Only the machine knows where these end.
_SETTINGS = {4, 10, 11, 28.1, 30.1, 43.1, 52, 92, 92.1, 92.2}  # Their axes are no places to go to.
_COMPENSATION = {41, 42, 41.1, 42.1}
_NO_EFFECT = {8, 9, 15, 29, 40, 43, 44, 49, 50, 61, 61.1, 64, 69, 93, 94, 95, 96, 97, 98, 99}
_MACRO_WITH_AXES = re.compile(r"\b[XY](_ADJUST)?=|^\$J")
_MISMATCH = 0.05  # mm, and 1% of the radius: how far an arc's end may be off its circle
_UNCOMPENSATED = "Cutter compensation is ignored, so the programmed line is drawn ({})."

Curve = tuple[complex, float] | list[complex] | None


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
    curve: Curve = None
    is_hole: bool = False

    @property
    def length(self) -> float:
        """Its length from above, with a cubic's taken as its chord."""
        if isinstance(self.curve, tuple):
            return abs((self.start - self.curve[0]) * self.curve[1])
        return abs(self.end - self.start)


class Machine:
    """A controller's modes and position. ``run`` adds each block's moves to ``moves``.

    Attributes:
        modes: The code in force in each group. There is no unit until the program gives one.
        shifts: The lines that move the origin or the pen by an amount that only the machine
            knows, by the index of the next move.
    """

    def __init__(self, given_unit: float | None, signals: Signals, omissions: Omissions) -> None:
        """Start at the origin. A unit that is given, mm, beats the program's own."""
        self.moves = [Move(0j, 0j, math.nan, False, False, 0)]
        self.modes: dict[str, float] = dict.fromkeys(_GROUPS, 0) | {"plane": 17, "offset": 54}
        self.shifts: dict[int, int] = {}
        self._given_unit, self._signals, self._omissions = given_unit, signals, omissions
        self._at, self._z, self._filament = 0j, math.nan, 0.0
        self._offsets: defaultdict[float, dict[str, float]] = defaultdict(dict)
        self._origin = dict.fromkeys("XYZ", 0.0)  # the chosen work offset, plus G52's and G92's
        self._tool = self._next_tool = 0
        self._has_changer = self._extrudes_relatively = False
        self._lost_axes: set[str] = set()  # those that only the machine knows the place of
        self._last_handle = 0j

    def run(self, block: Block, line: int) -> None:
        special = [code for code in block.g if self._set_mode(code, line)]
        if block.m or "T" in block.values:
            self._set_tool(block)
        if block.m or "S" in block.values or not block.values:
            for signal, state in self._signals.of_block(block).items():
                self._signal(signal, state)
        unit = self._given_unit or _MM_PER_UNIT.get(self.modes["unit"], 1)
        values = {letter: unit * value for letter, value in block.values.items()}
        places = {axis: values[axis] for axis in "XYZ" if axis in values}
        # An M code may have axis words of its own, as a printer's settings do.
        owners = {code for code in block.m if code > 9 and code not in (30, 106, 107)}
        if special and special[0] in _SETTINGS:
            self._set_offset(special[0], block, places, line)
        elif special:  # Homing, probing and moves in the machine's own coordinates never draw.
            self._lost_axes |= places.keys() - {"Z"}
            if special[0] in _HOMING:
                places = dict.fromkeys(places or "XYZ", 0.0)
                self._lost_axes -= places.keys()
            self._go(self._aim(places), math.nan if "Z" in places else self._z, is_rapid=True)
        elif not (owners or block.macro) or _MOTIONS.intersection(block.g):
            self._move(block, values, places, line)
        elif _may_shift(block, owners):
            self.shifts[len(self.moves)] = line

    def _set_mode(self, code: float, line: int) -> bool:
        """Obey a G code. Tell whether it is one that takes the block's axis words for itself."""
        if group := _GROUP_OF.get(code):
            was, self.modes[group] = self.modes[group], code
            if group == "offset" and code != was:
                self._update_origin()
                # Offsets that the program sets are taken to be from the first one, G54.
                if not (self._offsets[code] or (code == 54 and self._offsets[was])):
                    self.shifts[len(self.moves)] = line
        elif code in _COMPENSATION:
            self._omissions.add(_UNCOMPENSATED, f"G{code:g} on line {line}")
        elif code in _SETTINGS | _HOMING | _UNSEEN_MOVES:
            return True
        elif code not in _NO_EFFECT:
            raise Refusal(
                f"G{code:g} is not known, and may change the drawing. Delete it, or have the CAM "
                "tool write for GRBL."
            )
        return False

    def _set_tool(self, block: Block) -> None:
        codes = set(block.m)
        if codes <= {3, 4, 6}:
            self._next_tool = int(block.values.get("T", self._next_tool))
        # Once M6 changes the tools, a T alone only gets the next one ready.
        self._has_changer |= 6 in codes
        if 6 in codes or not self._has_changer:
            self._tool = self._next_tool
        if codes & {82, 83}:
            self._extrudes_relatively = 83 in codes

    def _set_offset(self, code: float, block: Block, places: dict[str, float], line: int) -> None:
        """G92 and G10 L20 name the present spot. G52 and G10 L2 give an offset itself."""
        kind = block.values.get("L")
        if code == 10 and kind in (2, 20):
            code = 53 + block.values["P"] if block.values.get("P") else self.modes["offset"]
        if code == 92:
            self._filament = block.values.get("E", self._filament)
            places = places if block.values else dict.fromkeys("XYZ", 0.0)
        if code == 92 or kind == 20:
            here = self._position()
            self._z = here["Z"] if "Z" in places else self._z
            others = self._sum({52, 92, self.modes["offset"] if code == 92 else code} - {code})
            places = {axis: here[axis] - place - others[axis] for axis, place in places.items()}
        if code in (52, 92, *_WORK_OFFSETS):
            self._offsets[code] |= places
            if len(places) > 1:  # The origin is known again.
                self.shifts.pop(len(self.moves), None)
        elif code in (92.1, 92.2):
            self._offsets[92].clear()
        elif code in (10, 43.1) and places.keys() - {"Z"}:
            self.shifts[len(self.moves)] = line
        self._update_origin()

    def _update_origin(self) -> None:
        self._origin = self._sum({52, 92, self.modes["offset"]})

    def _sum(self, offsets: set[float]) -> dict[str, float]:
        return {axis: math.fsum(self._offsets[o].get(axis, 0) for o in offsets) for axis in "XYZ"}

    def _position(self) -> dict[str, float]:
        return {"X": self._at.real, "Y": self._at.imag, "Z": 0 if math.isnan(self._z) else self._z}

    def _aim(self, places: dict[str, float]) -> complex:
        return complex(places.get("X", self._at.real), places.get("Y", self._at.imag))

    def _signal(self, signal: str, state: str) -> None:
        if self._signals.set(signal, state, len(self.moves)):
            self._go(self._at, self._z, is_rapid=False)

    def _move(
        self, block: Block, values: dict[str, float], places: dict[str, float], line: int
    ) -> None:
        motion, is_relative = self.modes["motion"], self.modes["distance"] == 91
        is_aimed = not values.keys().isdisjoint("XYIJ" if motion in (2, 3) else "XY")
        for axis in values.keys() & ("ABCUVW" if is_aimed else "ABCEUVW"):
            self._signal(axis, block.spelled(axis).strip())
        was_at = 0 if self._extrudes_relatively or is_relative else self._filament
        self._filament = block.values.get("E", was_at)
        if is_aimed:
            self._signal(EXTRUSION, "E" * (self._filament > was_at))
            if self._lost_axes and motion and (is_relative or self._lost_axes - places.keys()):
                self.shifts[len(self.moves)] = line
            self._lost_axes.difference_update(() if is_relative else places)
        elif not places:
            return
        elif is_relative:  # Steps up and down that differ leave no height to go by.
            self._signal(Z_STEP, f"G91{block.spelled('Z')}")
        base = self._position() if is_relative else self._origin
        places = {axis: place + base[axis] for axis, place in places.items()}
        end, z = self._aim(places), round(places["Z"], 9) if "Z" in places else self._z
        if motion in _DRILLING:
            self._go(end, self._z, True, is_aimed)
            self.moves.append(self.moves[-1]._replace(start=end, is_hole=True))
        elif motion in (2, 3) and self.modes["plane"] == 17:  # From above, others are straight.
            self._go(end, z, False, is_aimed, self._arc(end, values, block.values.get("P", 1)))
        elif motion == 5:
            first = -self._last_handle if values.keys().isdisjoint("IJ") else _vector(values, "IJ")
            self._last_handle = _vector(values, "PQ")
            self._go(end, z, False, is_aimed, [self._at + first, end + self._last_handle])
        else:
            self._go(end, z, motion in (0, 80), is_aimed)

    def _arc(self, end: complex, values: dict[str, float], turns: float) -> Curve:
        """An arc's centre, and its turn in rad."""
        start, sign = self._at, 1 if self.modes["motion"] == 3 else -1
        if values.keys() & set("IJ"):
            origin = _vector(self._origin, "XY") if self.modes["centres"] == 90.1 else start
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
        self, end: complex, z: float, is_rapid: bool, is_aimed: bool = False, curve: Curve = None
    ) -> None:
        self.moves.append(Move(self._at, end, z, is_rapid, is_aimed, self._tool, curve))
        self._at, self._z = end, z


def _may_shift(block: Block, owners: set[float]) -> bool:
    """Whether a macro or an M code does something to X or Y. M428 makes this spot the origin."""
    has_axes = owners - HARMLESS and not block.values.keys().isdisjoint("XY")
    return bool(has_axes or 428 in owners or _MACRO_WITH_AXES.search(block.macro))


def _vector(values: dict[str, float], letters: str) -> complex:
    return complex(values.get(letters[0], 0), values.get(letters[1], 0))


def _require_equal(radius: float, other: float) -> None:
    if abs(radius - other) > _MISMATCH + 0.01 * radius:
        raise Refusal(
            f"The arc does not fit its ends: its radius is both {radius:.4g} and {other:.4g} mm. "
            "If I and J are absolute, put G90.1 at the top of the file."
        )
