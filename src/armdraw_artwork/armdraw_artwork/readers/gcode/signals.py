"""All that a program switches or sets, apart from X, Y and Z, and that may therefore work a pen."""

from armdraw_artwork.readers.gcode.words import Block

POWER, FAN, COOLANT, EXTRUSION, Z_STEP = KNOWN = "M3", "M106", "M8", "extrusion", "G91 Z"
COMMANDS = "commands"  # macros, and M codes with no value
OFF = {POWER: "M5", FAN: "M107"}
# Stops, tool changes, motors, heaters, displays, queries, and limits of speed.
HARMLESS = {0, 1, 2, 6, 17, 18, 30, 73, 82, 83, 84, 104, 105, 109, 110, 114, 115, 117, 118, 140}
HARMLESS |= {190, 201, 203, 204, 205, 220, 221, 400, 486, 566, 900}

_SHARED = {7: COOLANT, 8: COOLANT, 9: COOLANT, 106: FAN, 107: FAN}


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
        if block.g in ([10], [11]) and not block.values:  # A printer's own lift, and its way back.
            return {COMMANDS: f"G{block.g[0]:g}"}
        if "S" in block.values and 4 not in block.g and max(block.m, default=0) < 10:
            self._power = block.spelled("S")
            self._switch = self._switch if self._has_spindle else POWER
            self.is_inline |= not block.values.keys().isdisjoint("XY")
        states = {}
        for code in block.m:
            if code in (3, 4, 5):
                self._switch = f"M{code:g}"
            elif code not in HARMLESS:
                # M300's P is how long it lasts. Any other P says which servo or pin is meant.
                name = f"M{code:g}{block.spelled('' if code == 300 else 'PE')}"
                value = block.spelled("SQ")
                states[_SHARED.get(int(code), name if value else COMMANDS)] = name + value
        return states | {POWER: self._switch + self._power * (self._switch != OFF[POWER])}


def is_idle(signal: str, state: str) -> bool:
    """Whether a state is none at all: not set yet, or a power or a fan that is off."""
    return not state or (signal in OFF and (state.startswith(OFF[signal]) or state.endswith(" S0")))
