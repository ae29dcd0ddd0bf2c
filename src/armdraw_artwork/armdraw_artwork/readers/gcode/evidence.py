"""What lowers the pen. G-code has no standard word for it, so the program's own moves decide.

A reading gets a point for each of these signs. The one with the most wins, and a tie is refused.

- The pen is up for the first move.
- A last move to the origin draws nothing.
- The pen is lifted after the last move, or is up for a last move that is rapid or to the origin.
- Its strokes begin where rapid moves end, more than any rival's do.
- It lifts and lowers the pen as often as any rival.
- It is what most machines mean.

Each signal's readings compete first, and then the signals.
"""

import numpy as np

from armdraw_artwork.geometry.plane import Mask
from armdraw_artwork.readers.gcode.readings import FEEDS, Program, Reading


def best_readings(program: Program) -> list[Reading]:
    """The readings that the evidence favours, each with other lines. One, if it settles it."""
    readings, finalists = program.readings(), []
    for signal in dict.fromkeys(reading.signal for reading in readings):
        finalists += _best(program, [each for each in readings if each.signal == signal])
    # A spindle that runs throughout, while G0 does the lifting, says nothing of its own.
    return _best(
        program,
        [
            each
            for each in finalists
            if each.dots.any()
            or (each.marks != program.feeds).any()
            or _switches(program, each.is_down) >= _switches(program, each.marks)
        ],
    )


def _best(program: Program, rivals: list[Reading]) -> list[Reading]:
    if len(rivals) < 2:
        return rivals
    after_rapids = np.array([_starts_after_rapids(program, each) for each in rivals])
    switches = np.array([_switches(program, each.marks) for each in rivals])
    points = np.array([_at_the_ends(program, each) + each.is_usual for each in rivals])
    points += (after_rapids == after_rapids.max()) & (after_rapids > 0)
    points += switches == switches.max()
    # Of readings that draw the same lines, the one whose signal does the lifting knows the dots.
    by_lifting = sorted(rivals, key=lambda each: (_lifts(program, each), each.signal == FEEDS))
    by_lines = {each.marks.tobytes(): each for each in by_lifting}
    winners = (rivals[index].marks.tobytes() for index in np.flatnonzero(points == points.max()))
    return [by_lines[lines] for lines in dict.fromkeys(winners)]


def _at_the_ends(program: Program, reading: Reading) -> int:
    """How many of the first three signs a reading has."""
    first, last = np.flatnonzero(program.is_aimed)[[0, -1]]
    starts_down = reading.marks[first] or (program.is_rapid[first] and reading.is_down[first])
    goes_home = abs(program.ends[last]) < 1e-6
    if reading.is_down[last]:
        ends_up = not reading.is_down[last:].all()
    else:
        ends_up = goes_home or program.is_rapid[last]
    return (
        int(not starts_down)
        + int(goes_home and not reading.marks[last])
        + int(ends_up and reading.signal != FEEDS)
    )


def _starts_after_rapids(program: Program, reading: Reading) -> int:
    """The strokes that begin after a rapid move, less the lifts and drops between feeds."""
    marks = reading.marks[program.goes_across]
    # A way home is no sign of where a stroke begins.
    is_rapid = (program.is_rapid & (program.ends != 0))[program.goes_across]
    is_feed = program.feeds[program.goes_across]
    between_feeds = np.diff(marks) & is_feed[1:] & is_feed[:-1]
    return int((marks[1:] & ~marks[:-1] & is_rapid[:-1]).sum() - between_feeds.sum())


def _lifts(program: Program, reading: Reading) -> int:
    """How often a reading's signal works the pen."""
    own = 0 if reading.signal == FEEDS else _switches(program, reading.is_down)
    return own + int(reading.dots.sum())


def _switches(program: Program, mask: Mask) -> int:
    return int(np.diff(mask[program.goes_across]).sum())
