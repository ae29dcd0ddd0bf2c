"""Which moves leave a mark. G-code has no standard command for lifting a pen.

A move marks if it is a feed, the tool is low, and the switch is on. A test that would tell
nothing, such as that of Z in a program for a laser, is left out.
"""

import numpy as np

from armdraw_artwork.geometry.plane import Mask, Points
from armdraw_artwork.readers import heights
from armdraw_artwork.readers.gcode.machine import Move
from armdraw_common.arrays import Array


class Marking:
    """Judges a program's moves.

    Attributes:
        is_down: For each move, whether the pen is on the paper at its end.
        marks: For each move, whether it draws a line.
        notices: What had to be assumed.
    """

    def __init__(self, moves: list[Move], has_servo: bool) -> None:
        self.notices: list[str] = []
        self._across = np.array([move.goes_across for move in moves])
        is_rapid = np.array([move.is_rapid for move in moves])
        self._feeds = self._across & ~is_rapid
        # Some plotters draw with G0 too. That shows in a program that has no other move.
        has_feeds = bool(self._feeds.any())
        self._feeds = self._feeds if has_feeds else self._across
        self._travels = self._across & ~self._feeds & _within(self._feeds)

        z = np.array([move.heights for move in moves])
        is_low = self._by_height(np.array([move.end for move in moves]), z)
        switches = np.array([move.switch for move in moves])
        is_on = self._by_switch(switches, has_servo, has_feeds, is_low is not None)
        self.is_down = np.full(len(moves), is_low is not None or is_on is not None)
        self.marks = self._feeds & (has_feeds or self.is_down.any())
        if is_low is not None:
            self.is_down &= is_low[:, 1]
            self.marks &= is_low.all(axis=1)
        if is_on is not None:
            self.is_down &= is_on
            self.marks &= is_on

    def _by_height(self, ends: Points, z: Array) -> Mask | None:
        """Whether each move's start and end, (n, 2), are low enough to draw."""
        known = ~np.isnan(z[:, 1])
        if not known.any():
            return None
        feeding, travelling = z[known & self._feeds, 1], z[known & self._travels, 1]
        is_upside_down = len(feeding) and len(travelling) and travelling.max() < feeding.min()
        z = -z if is_upside_down else z
        places, levels = ends[known], z[known, 1]
        least = heights.least_lift(places, 1e-3)
        limit = heights.drawing_height(places, levels, least)
        if limit is None:
            return None
        if levels.min() < 0 <= levels.max() and not is_upside_down:
            # CAM tools put zero at the surface. Every pass and tab below it is part of the cut.
            lifts_to_zero = (heights.lift_tops(places, levels, least) == 0).any()
            limit = -1e-9 if lifts_to_zero or levels.max() == 0 else 0
        is_low = z <= limit
        if (self._feeds & (z > limit).all(axis=1)).any():
            side, level = ("below", -limit) if is_upside_down else ("above", limit)
            self.notices.append(f"Moves {side} Z = {round(level, 6) + 0:g} mm are taken as travel.")
        return is_low

    def _by_switch(
        self, switches: Array, has_servo: bool, has_feeds: bool, has_lifts: bool
    ) -> Mask | None:
        """Whether the laser is on, or the servo has the pen down, in each move."""
        fed = list(dict.fromkeys(switches[self._feeds].tolist()))
        travelled = set(switches[self._travels].tolist())
        if not switches.any() or not fed:
            return None
        if len(fed) == 1 and has_lifts:
            return None
        if fed == [0] and travelled - {0}:  # M3 lifts this pen, and M5 lets it fall.
            return np.asarray(switches == 0)
        if len(fed) == 1 and (fed == [0] or not has_feeds):  # It marks only while at rest: dots.
            return np.asarray((switches != 0) & (switches != fed[0]))
        powered = [switch for switch in fed if switch]
        on_feeds = self._feeds & (switches != 0)
        never_rests = not (self._across & ~on_feeds & _within(on_feeds)).any()
        if len(powered) == 2 and not has_lifts and (has_servo or never_rests):
            up, down = np.round(powered, 6)  # The pen has to travel before it can draw.
            self.notices.append(f"The pen is taken to be up at S{up:g} and down at S{down:g}.")
            return np.asarray(switches == powered[1])
        return np.isin(switches, powered)


def _within(mask: Mask) -> Mask:
    """Which places lie from the first true one to the last."""
    return np.logical_or.accumulate(mask) & np.logical_or.accumulate(mask[::-1])[::-1]
