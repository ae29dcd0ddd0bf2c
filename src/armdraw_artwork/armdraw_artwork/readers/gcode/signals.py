"""All that a program switches or sets, apart from X, Y and Z, and that may therefore work a pen."""

from armdraw_artwork.readers.gcode.words import Block

POWER, FAN, COOLANT, EXTRUSION, Z_STEP = KNOWN = "M3", "M106", "M8", "extrusion", "G91 Z"
COMMANDS = "commands"  # macros, and M codes with no value
OFF = {POWER: "M5", FAN: "M107"}

_POWER_CODES = {3, 4, 5}
# Stops, tool changes, motors, heaters, displays, queries, and limits of speed.
_NO_SIGNAL = {0, 1, 2, 6, 17, 18, 30, 73, 82, 83, 84, 104, 105, 109, 110, 114, 115, 117, 118, 140}
_NO_SIGNAL |= {190, 201, 203, 204, 205, 220, 221, 400, 486, 900}


class Signals:
    """The signals of one program. A state is the words that set it, such as 'M280 P0 S90'.

    Attributes:
        changes: For each signal, its states by the index of the first move that has them.
        is_inline: Whether moves carry their own power, as only a laser's do.
    """

    def __init__(self, has_spindle: bool) -> None:
        """In a program with no M3 or M4, an S alone switches the power on."""
        self.changes: dict[str, dict[int, str]] = {}
        self.is_inline = False
        self._has_spindle = has_spindle
        self._now = dict(OFF)
        self._switch, self._power = OFF[POWER], ""

    def set(self, signal: str, state: str, move: int) -> bool:
        """Record a state, and tell whether it is a change."""
        if self._now.get(signal, "") == state:
            return False
        self._now[signal] = self.changes.setdefault(signal, {})[move] = state
        return True

    def of_block(self, block: Block) -> dict[str, str]:
        """The states that a block sets, by signal."""
        if block.macro:
            name, _, arguments = block.macro.partition(" ")
            return {name if "=" in arguments else COMMANDS: block.macro}
        states = {}
        if block.g in ([10], [11]) and not block.values:  # A printer's own lift, and its way back.
            states[COMMANDS] = f"G{block.g[0]:g}"
        codes = [code for code in block.m if code not in _NO_SIGNAL | _POWER_CODES]
        for code in codes:
            # M300's P is how long it lasts. Any other P says which servo or pin is meant.
            name = f"M{code:g}{block.spelled('' if code == 300 else 'PE')}"
            if code in (106, 107):
                states[FAN] = f"M{code:g}{block.spelled('S')}"
            elif code in (7, 8, 9):
                states[COOLANT] = f"M{code:g}"
            else:
                value = block.spelled("SQ")
                states[name if value else COMMANDS] = name + value
        has_power = "S" in block.values and 4 not in block.g and all(m < 10 for m in block.m)
        if has_power:
            self._power = block.spelled("S")
            self._switch = self._switch if self._has_spindle else "M3"
            self.is_inline |= bool(block.values.keys() & set("XY"))
        for code in _POWER_CODES.intersection(block.m):
            self._switch = f"M{code:g}"
        states[POWER] = self._switch + self._power * (self._switch != OFF[POWER])
        return states


def is_off(state: str) -> bool:
    """Whether a state of the power or of the fan gives none."""
    return state in OFF.values() or state.endswith(" S0")
