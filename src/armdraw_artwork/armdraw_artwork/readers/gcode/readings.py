"""The ways to read a program: each says which states of which signal have the pen down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Mask
from armdraw_artwork.readers import heights
from armdraw_artwork.readers.gcode.machine import Move
from armdraw_artwork.readers.gcode.signals import EXTRUSION, OFF, POWER, Signals, is_idle
from armdraw_artwork.readers.gcode.words import parse_block
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

FEEDS = "G1"
"""The signal, and the name, of the reading in which every feed move draws."""

_MOST_STATES = 6  # A signal with more, such as a knife's angle, does not work a pen.
_LEAST_HOP = 0.15  # mm; between only two heights, so small a step is a lift too
_USUAL = re.compile(r"M[34]\b|E$|G91 Z-")  # power, extrusion and a step down
_HEIGHT = re.compile(r"(TO +)?Z *([<>]?) *([-+]?(?:\d+\.?\d*|\.\d+))")


@dataclass(frozen=True, eq=False)
class Reading:
    """One meaning of a program. Each mask has an entry for every move.

    Attributes:
        name: What ``--pen-down`` calls it.
        is_usual: Whether most machines mean this: low draws, power draws, extrusion draws.
        is_down: Whether the signal has the pen down.
        marks: Whether the move draws a line.
        dots: Whether the pen is lowered here, and lifted again on the same spot.
    """

    signal: str
    name: str
    is_usual: bool
    is_down: Mask
    marks: Mask
    dots: Mask

    @property
    def lines(self) -> bytes:
        """The same for all readings that draw the same lines."""
        return self.marks.tobytes()

    @property
    def switches(self) -> float:
        """How often it lifts or lowers the pen. G0 and G1 outrank a signal that never lifts."""
        return 1.5 if self.signal == FEEDS else int(np.diff(self.is_down).sum())


class Program:
    """A program's moves as arrays, and its readings.

    Attributes:
        goes_across: Whether a move goes across the sheet.
        feeds: Whether it does so by a feed move, with power if the moves carry their own.
        travel: Marks the other moves across the sheet, and the first that says where it goes.
        way_home: Marks the last move across the sheet, if it ends at the origin.
        states: For each signal, the names of its states, and each move's index into them.
    """

    def __init__(self, moves: list[Move], signals: Signals) -> None:
        starts, ends, z, is_rapid, is_aimed, _, curves, _ = zip(*moves, strict=True)
        self.ends, self.z, self._is_aimed = np.array(ends), np.array(z), np.array(is_aimed)
        self.goes_across = (self.ends != starts) | np.array(list(map(bool, curves)))
        self._first = int(self._is_aimed.argmax())
        at_home = np.abs(self.ends) < 1e-6
        self.way_home = self.goes_across & np.logical_and.accumulate(at_home[::-1])[::-1]
        self.feeds = self.goes_across & ~np.array(is_rapid)
        self.states: dict[str, tuple[list[str], Indices]] = {}
        for signal, changes in signals.changes.items():
            names, which = np.unique([OFF.get(signal, ""), *changes.values()], return_inverse=True)
            which = which.repeat(np.diff([0, *changes, len(moves)]))
            self.states[signal] = names.tolist(), self._held(which)
        if EXTRUSION in self.states:  # Then an E alone only draws filament back.
            self.states.pop("E", None)
        if signals.is_inline and POWER in self.states:  # A laser's move with no power is travel.
            self.feeds &= self._is_in(POWER, self._active(POWER))
        self.travel = self.goes_across & ~self.feeds
        self._travels_rapidly = (self.travel & ~at_home).any()
        self.travel[self._first] = True
        self._has_two_heights = len(np.unique(self.z[self.goes_across & ~np.isnan(self.z)])) == 2

    def changes(self, mask: Mask) -> int:
        """How often something changes between one move across the sheet and the next."""
        return int(np.diff(mask[self.goes_across]).sum())

    def overrules_rapids(self, marks: Mask) -> bool:
        """Whether it leaves out a feed move, in a program that has G0 for its travel."""
        return bool(self._travels_rapidly and (self.feeds & ~marks & ~self.way_home).any())

    def readings(self) -> list[Reading]:
        """Every reading that draws something. One dot alone may be a beep."""
        found = [self.named(FEEDS), *self._by_height(1), *self._by_height(-1)]
        found += [reading for signal in self.states for reading in self._by_states(signal)]
        return [each for each in found if each.marks.any() or each.dots.sum() > (not each.is_usual)]

    def named(self, text: str) -> Reading:
        """The reading that ``--pen-down`` gives: a height, or states with commas between them."""
        text = text.strip().upper().replace("−", "-")
        if height := _HEIGHT.fullmatch(text):
            side, z = height[2], float(height[3])
            is_top = not (self.z[self.goes_across] > z + 1e-6).any()
            sign = -1 if side == ">" or (is_top and not side) else 1
            return self._at_height(text, sign * (self.z - z) < (0 if side else 1e-6))
        wanted = [_words(part) for part in text.split(",")]
        if wanted == [{FEEDS}]:
            return Reading(FEEDS, FEEDS, False, self.feeds, self.feeds, np.zeros_like(self.feeds))
        for signal, (names, _) in self.states.items():
            if down := [name for name in names if any(_is_meant(name, each) for each in wanted)]:
                return self._in_states(signal, down)
        options = ", ".join(repr(reading.name) for reading in self.readings()[:8])
        raise Refusal(f"It never gives {text[:40]!r}. Give --pen-down one of: {options}.")

    def _held(self, which: Indices) -> Indices:
        """A servo that is switched off for every move stays where it was last sent."""
        resting = np.unique(which[self.goes_across & (which != which[0])])
        is_resting = which == (resting[0] if len(resting) else which[0])
        pulses = set(which[:-1][is_resting[1:] & ~is_resting[:-1]]) - {which[0]}
        if len(resting) > 1 or len(pulses) != 2 or not self.feeds.any():
            return which
        return which[np.maximum.accumulate(np.where(is_resting, 0, np.arange(len(which))))]

    def _by_height(self, sign: int) -> Iterator[Reading]:
        """The pen is down below a height or, if ``sign`` is -1, above it."""
        limits = self._limits(sign * self.z)
        for limit in limits:
            name = f"Z{'<' if sign > 0 else '>'}{round(sign * limit, 6) + 0:g}"
            is_low, is_usual = sign * self.z < limit, sign > 0 and len(limits) == 1
            lands_on_the_spot = (np.diff(is_low) & is_low[1:] & ~self.goes_across[1:]).any()
            if lands_on_the_spot or sign > 0:  # A path that climbs as it goes presses no pen.
                yield self._at_height(name, is_low, is_usual)
            # A Z that goes to and fro between two heights, as the pen moves, may be a switch.
            if self._has_two_heights and not lands_on_the_spot and self.changes(is_low) > 1:
                yield self._at_height(f"to {name}", is_low, is_usual)

    def _limits(self, z: Array) -> list[float]:
        """The heights that may part drawing from travel, for a pen that draws where z is low."""
        known = ~np.isnan(z)
        if not known.any():
            return []
        places, levels = self.ends[known], z[known]
        least = heights.least_lift(places, 1e-3)
        least = min(least, _LEAST_HOP) if self._has_two_heights else least
        if (halfway := heights.drawing_height(places, levels, least)) is None:
            return []
        if not levels.min() < 0 <= levels.max():
            return [halfway]
        # CAM tools put zero at the surface. Every pass and tab below it is part of the cut.
        tops = heights.lift_tops(places, levels, least)
        surface = 0 if 0 in tops or levels.max() == 0 else 1e-3
        # But zero may be far above the paper. Then the pen comes back to where it first travels.
        comes_back = z[self.goes_across & (z < 0)].max(initial=-np.inf) in tops
        return [surface, halfway] if comes_back else [surface]

    def _at_height(self, name: str, is_low: Mask, is_usual: bool = False) -> Reading:
        """A move draws if both its ends are low or, by a name such as 'to Z<1', if its last is."""
        is_level = np.append(False, is_low[:-1]) | ~self.goes_across | (name[0] != "Z")
        return self._reading("Z", name, is_low & is_level, is_usual)

    def _by_states(self, signal: str) -> Iterator[Reading]:
        """The pen is down in every state that is set, in all of them but one, or in only one."""
        names, which = self.states[signal]
        active = self._active(signal)
        yield (whenever_set := self._in_states(signal, active))
        moved = [names[index] for index in np.unique(which[self.goes_across]) if names[index]]
        # A power that is switched off between strokes is a laser's, and its levels are no angles.
        if signal in OFF and _runs(whenever_set.is_down[self.goes_across]) > 1:
            moved = [name for name in moved if name not in active]
        for state in moved if len(moved) <= _MOST_STATES else ():
            yield self._in_states(signal, [state])
            yield self._in_states(signal, [name for name in active if name != state])

    def _active(self, signal: str) -> list[str]:
        return [name for name in self.states[signal][0] if not is_idle(signal, name)]

    def _is_in(self, signal: str, states: list[str]) -> Mask:
        names, which = self.states[signal]
        return np.isin(names, states)[which]

    def _in_states(self, signal: str, down: list[str]) -> Reading:
        is_usual = down == list(filter(_USUAL.match, self._active(signal))) and bool(down)
        is_any_power = signal in OFF and down == self._active(signal)
        name = ",".join(dict.fromkeys(each.split()[0] if is_any_power else each for each in down))
        return self._reading(signal, name, self._is_in(signal, down), is_usual)

    def _reading(self, signal: str, name: str, is_down: Mask, is_usual: bool) -> Reading:
        marks = self.goes_across & self._is_aimed & is_down
        # A plotter that lifts its pen for some moves, and has no feed with it down, draws by G0.
        if (marks & self.feeds).any() or is_down[self._is_aimed].all():
            marks &= self.feeds
        changes = np.flatnonzero(np.diff(is_down, prepend=False))
        lifted, across = changes[1::2], np.cumsum(self.goes_across)
        lowered = changes[::2][: len(lifted)]
        dots = np.zeros_like(marks)
        # Before the first move there may be a test of the pen.
        dots[lowered] = (across[lifted - 1] == across[lowered - 1]) & (lowered > self._first)
        return Reading(signal, name, is_usual, is_down, marks, dots)


def _runs(mask: Mask) -> int:
    return int(np.diff(mask, prepend=False, append=False).sum()) // 2


def _words(text: str) -> set[str]:
    """The words of a state as a user types it, spelled as the program's states are."""
    block = parse_block(text)
    codes = [f"G{code:g}" for code in block.g] + [f"M{code:g}" for code in block.m]
    return {*codes, *block.spelled("".join(block.values)).split(), *block.macro.split()}


def _is_meant(state: str, words: set[str]) -> bool:
    """Whether a state has all of some words. M3 alone means any power but 0."""
    own = set(state.split())
    return bool(words) and words <= own and ("S0" in own) == ("S0" in words)
