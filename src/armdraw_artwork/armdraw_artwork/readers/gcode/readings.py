"""The ways to read a program: each says which states of which signal have the pen down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import Indices, Mask
from armdraw_artwork.readers import heights
from armdraw_artwork.readers.gcode.machine import Move
from armdraw_artwork.readers.gcode.signals import EXTRUSION, OFF, POWER, Z_STEP, Signals, is_off
from armdraw_artwork.readers.gcode.words import parse_block
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

FEEDS = "G1"
"""The signal, and the name, of the reading in which every feed move draws."""

_MOST_STATES = 6  # A signal with more, such as a knife's angle, does not work a pen.
_LEAST_HOP = 0.15  # mm; between only two heights, so small a step is a lift too
_HEIGHT = re.compile(r"Z *([<>]?) *([-+]?(?:\d+\.?\d*|\.\d+))")


@dataclass(frozen=True, eq=False)
class Reading:
    """One meaning of a program. Each mask has an entry for every move.

    Attributes:
        name: What ``--pen-down`` calls it.
        is_usual: Whether most machines mean this: low draws, power draws, extrusion draws.
        is_down: Whether the signal has the pen down at the move's end.
        marks: Whether the move draws a line.
        dots: Whether the pen is lowered here, and lifted again on the same spot.
    """

    signal: str
    name: str
    is_usual: bool
    is_down: Mask
    marks: Mask
    dots: Mask


class Program:
    """A program's moves as arrays, and its readings.

    Attributes:
        states: For each signal, the names of its states, and each move's index into them.
    """

    def __init__(self, moves: list[Move], signals: Signals) -> None:
        self.ends = np.array([move.end for move in moves])
        self.z = np.array([move.z for move in moves])
        self.is_rapid = np.array([move.is_rapid for move in moves])
        self.is_aimed = np.array([move.is_aimed for move in moves])
        self.goes_across = np.array([move.goes_across for move in moves])
        self.feeds = self.goes_across & ~self.is_rapid
        self._is_inline = signals.is_inline
        self.states: dict[str, tuple[list[str], Indices]] = {}
        for signal, changes in signals.changes.items():
            if signal == "E" and EXTRUSION in signals.changes:  # It only draws filament back.
                continue
            names, which = np.unique([OFF.get(signal, ""), *changes.values()], return_inverse=True)
            self.states[signal] = names.tolist(), which.repeat(np.diff([0, *changes, len(moves)]))
        if self._is_inline and POWER in self.states:  # A laser's move with no power is travel.
            powers, which = self.states[POWER]
            self.feeds &= ~np.array([is_off(power) for power in powers])[which]

    def readings(self) -> list[Reading]:
        """Every reading that draws something."""
        found = [self._by_feeds(), *self._by_height(1), *self._by_height(-1)]
        found += [reading for signal in self.states for reading in self._by_states(signal)]
        return [each for each in found if each.marks.any() or each.dots.sum() + each.is_usual > 1]

    def named(self, text: str) -> Reading:
        """The reading that ``--pen-down`` gives: a height, or states with commas between them."""
        text = text.strip().upper().replace("−", "-")
        if height := _HEIGHT.fullmatch(text):
            side, z = height[1], float(height[2])
            is_top = not (self.z[self.goes_across] > z + 1e-6).any()
            sign = -1 if side == ">" or (is_top and not side) else 1
            return self._reading("Z", text, sign * (self.z - z) < (0 if side else 1e-6))
        wanted = [_words(part) for part in text.split(",")]
        if wanted == [{FEEDS}]:
            return self._by_feeds()
        for signal, (names, _) in self.states.items():
            down = [name for name in names if any(_is_meant(name, words) for words in wanted)]
            if down:
                return self._in_states(signal, down)
        options = ", ".join(repr(reading.name) for reading in self.readings()[:8])
        raise Refusal(f"It never gives {text[:40]!r}. Give --pen-down one of: {options}.")

    def _by_feeds(self) -> Reading:
        return Reading(FEEDS, FEEDS, False, self.feeds, self.feeds, np.zeros_like(self.feeds))

    def _by_height(self, sign: int) -> Iterator[Reading]:
        """The pen is down below a height or, if ``sign`` is -1, above it."""
        for limit in _limits(self, sign * self.z):
            name = f"Z{'<' if sign > 0 else '>'}{round(sign * limit, 6) + 0:g}"
            is_usual = sign > 0 and len(self.states.get(Z_STEP, [[]])[0]) < 3
            reading = self._reading("Z", name, sign * self.z < limit, is_usual)
            # A path that climbs as it goes, such as a helix, does not press a pen.
            if (
                sign > 0
                or not (np.diff(reading.is_down) & self.feeds[1:] & reading.is_down[1:]).any()
            ):
                yield reading

    def _by_states(self, signal: str) -> Iterator[Reading]:
        names, which = self.states[signal]
        moved = [names[index] for index in np.unique(which[self.goes_across]) if names[index]]
        if signal in OFF:
            on = [name for name in names if not is_off(name)]
            powered = self._in_states(signal, on, signal == POWER, signal)
            yield powered
            if not self._is_inline:
                yield self._in_states(signal, [name for name in names if is_off(name)])
            # Its levels are a servo's angles only if it is not switched off between them.
            if np.diff(powered.is_down[self.goes_across], prepend=False, append=False).sum() > 2:
                return
            moved = [name for name in moved if name in on]
        if len(moved) <= _MOST_STATES:
            yield from (self._in_states(signal, [down], signal == EXTRUSION) for down in moved)
            for up in moved * (signal not in OFF):
                yield self._in_states(signal, [name for name in names if name not in (up, "")])

    def _in_states(
        self, signal: str, down: list[str], is_usual: bool = False, name: str = ""
    ) -> Reading:
        names, which = self.states[signal]
        return self._reading(signal, name or ",".join(down), np.isin(names, down)[which], is_usual)

    def _reading(self, signal: str, name: str, is_down: Mask, is_usual: bool = False) -> Reading:
        was_down = np.append(False, is_down[:-1])
        marks = self.goes_across & self.is_aimed & is_down & was_down
        # A plotter that lifts its pen for some moves, and has no feed with it down, draws by G0.
        if (marks & self.feeds).any() or is_down[self.is_aimed].all():
            marks &= self.feeds
        lifted = np.flatnonzero(was_down & ~is_down)
        lowered = np.flatnonzero(is_down & ~was_down)[: len(lifted)]
        across = np.cumsum(self.goes_across)
        dots = np.zeros_like(marks)
        # Before the first move there may be a test of the pen.
        dots[lowered] = (across[lifted - 1] == across[lowered]) & (lowered > self.is_aimed.argmax())
        return Reading(signal, name, is_usual, is_down, marks, dots)


def _limits(program: Program, z: Array) -> Iterator[float]:
    """The heights that may part drawing from travel, for a pen that draws where z is low."""
    known = ~np.isnan(z)
    if not known.any():
        return
    places, levels = program.ends[known], z[known]
    least = heights.least_lift(places, 1e-3)
    if len(np.unique(z[known & program.goes_across])) == 2:
        least = min(least, _LEAST_HOP)
    if (halfway := heights.drawing_height(places, levels, least)) is None:
        return
    if levels.min() < 0 <= levels.max():
        # CAM tools put zero at the surface. Every pass and tab below it is part of the cut.
        tops = heights.lift_tops(places, levels, least)
        yield 0 if (tops == 0).any() or levels.max() == 0 else 1e-3
        # But zero may be far above the paper. Then the pen comes back to where it first travels.
        if z[program.goes_across & (z < 0)].max(initial=-np.inf) not in tops:
            return
    yield halfway


def _words(text: str) -> set[str]:
    """The words of a state as a user types it, spelled as the program's states are."""
    block = parse_block(text)
    codes = [f"G{code:g}" for code in block.g] + [f"M{code:g}" for code in block.m]
    return {*codes, *block.spelled("".join(block.values)).split(), *block.macro.split()}


def _is_meant(state: str, words: set[str]) -> bool:
    """Whether a state has all of some words. M3 alone means any power but 0."""
    own = set(state.split())
    return bool(words) and words <= own and ("S0" in own) == ("S0" in words)
