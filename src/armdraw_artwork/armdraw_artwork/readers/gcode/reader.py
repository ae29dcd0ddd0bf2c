"""The strokes that a G-code program draws.

G-code has no standard word that lowers a pen, so one rule decides. Of all the ways to read the
program, take the one that the program's own moves contradict least. A tie is refused.
"""

import re
from collections.abc import Iterator

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import units
from armdraw_artwork.readers.gcode.machine import Machine, Move
from armdraw_artwork.readers.gcode.readings import FEEDS, Program, Reading
from armdraw_artwork.readers.gcode.signals import KNOWN, Signals
from armdraw_artwork.readers.gcode.words import parse_block
from armdraw_artwork.readers.pens import NO_LAYER
from armdraw_artwork.readers.sketch import Figure, Sketch
from armdraw_common import text_file
from armdraw_common.errors import Refusal
from armdraw_common.printing import shell_word

_NOT_THE_PEN = "These are not taken to move the pen: {}. If one does, give it as --pen-down."
_SPINDLE_ON = re.compile(r"^[^;(\n]*M *0?[34](?![\d.])", re.IGNORECASE)


def read_gcode(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of G-code. Each tool is a layer."""
    lines = text_file.lines_of(data)
    limits.COMMANDS.check(len(lines))
    sketch = Sketch()
    given = units.given_unit(options)
    signals = Signals(any(map(_SPINDLE_ON.match, lines)))
    machine = Machine(given and 1000 * given, signals, sketch.omissions)
    for number, line in enumerate(lines, start=1):
        try:
            machine.run(parse_block(line), number)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
    if not any(move.is_aimed for move in machine.moves):
        raise Refusal("It has no moves, such as G1 X10 Y20. Export it as plain G-code.")
    notices = [] if machine.modes["unit"] else units.choose_unit(None, options)[1]

    program = Program(machine.moves, signals)
    if options.pen_down.strip():
        reading = program.named(options.pen_down)
    else:
        reading = _settled(program, machine.moves)
        if (reading.marks != program.feeds).any():
            notices.append(f"The pen is taken to be down at {reading.name}. See --pen-down.")
        for state in _passed_over(program, reading):
            sketch.omissions.add(_NOT_THE_PEN, repr(state[:30]))
    inked = np.flatnonzero(reading.marks | reading.dots | [move.is_hole for move in machine.moves])
    for move, number in machine.shifts.items():
        if len(inked) and inked[0] < move <= inked[-1]:
            raise Refusal(
                f"Line {number}: the drawing goes on from a place that only the machine knows. Set "
                "that origin with G92, delete the line, or split the file there."
            )
    for stroke, tool in _strokes(machine.moves, program, reading):
        sketch.add(Figure([stroke], f"tool {tool}" if tool else NO_LAYER))
    if not sketch.figures:
        notices.append("A line needs a feed move (G1, G2 or G3), or a pen that is lowered.")
    return sketch.artwork(1e-3, notices, options, paper_size)


def _objections(program: Program, reading: Reading, busiest: Reading) -> int:
    """How many things speak against a reading. ``busiest`` is the one with the most changes."""
    is_down, marks = reading.is_down, reading.marks
    changes, most = program.changes(marks), program.changes(busiest.marks)
    last = np.flatnonzero(marks | reading.dots | (program.feeds & ~program.way_home))[-1]
    objections = [
        (is_down & program.travel).any(),  # The pen is down in the first move, or a rapid one.
        (marks & program.way_home).any(),  # It draws the way home.
        (marks & ~program.feeds).any() and program.feeds.any(),  # It draws G0 in the place of G1.
        is_down[last + 1 :].all() or reading.signal == FEEDS,  # It is not lifted at the end.
        changes < most,  # Another reading changes more often,
        2 * changes + 2 < most and reading.signal != busiest.signal,  # or another signal far more.
        not reading.is_usual,  # Most machines mean something else,
        not reading.is_usual and program.overrules_rapids(marks),  # and so do G0 and G1 here.
    ]
    return sum(map(bool, objections))


def _settled(program: Program, moves: list[Move]) -> Reading:
    """The reading with the fewest objections, unless one with other lines has as few."""
    readings = program.readings()
    if not readings:
        return program.named(FEEDS)
    busiest = max(readings, key=lambda each: program.changes(each.marks))
    objections = {each: _objections(program, each, busiest) for each in readings}
    ranked = sorted(readings, key=objections.__getitem__)
    # Of readings with the same lines, the one whose signal does the lifting knows the dots.
    by_switches = sorted(readings, key=lambda each: (each.switches, -len(each.name)))
    by_lines = {each.lines: each for each in by_switches}
    if len({each.lines for each in ranked if objections[each] == objections[ranked[0]]}) == 1:
        return by_lines[ranked[0].lines]
    lengths = np.array([move.length for move in moves])
    offered = [by_lines[lines] for lines in dict.fromkeys(each.lines for each in ranked)]
    choices = ", or ".join(
        f"--pen-down {shell_word(each.name[:80])} to draw {lengths[each.marks].sum():.0f} mm"
        for each in offered[:4]
    )
    raise Refusal(f"Its moves do not show what lowers the pen. Give {choices}.")


def _passed_over(program: Program, reading: Reading) -> Iterator[str]:
    """A state of each other signal: one that we do not know, or that changes under the ink."""
    for signal, (names, which) in program.states.items():
        is_known = signal in KNOWN
        states = np.unique(which[reading.marks] if is_known else which)
        if signal != reading.signal and len(states) > is_known:
            yield from filter(None, (names[index] for index in states[-2:]))
    if reading.signal != "Z" and len(np.unique(program.z[reading.marks])) > 1:
        yield "Z"


def _strokes(
    moves: list[Move], program: Program, reading: Reading
) -> Iterator[tuple[Subpath, int]]:
    """Each stroke and each dot, with its tool."""
    stroke: Subpath | None = None
    tool = 0
    lifts = reading.dots | (program.goes_across & ~reading.marks)
    flags = np.array([reading.marks, reading.dots, lifts]).tolist()
    for move, marks, is_dot, is_lift in zip(moves, *flags, strict=True):
        if stroke and (is_lift or move.tool != tool):
            yield stroke, tool
            stroke = None
        tool = move.tool
        if is_dot or move.is_hole:
            yield Subpath([move.end] * 4), tool
        elif marks:
            stroke = stroke or Subpath([move.start])
            _extend(stroke, move)
    if stroke:
        yield stroke, tool


def _extend(stroke: Subpath, move: Move) -> None:
    if move.curve is None:
        stroke.line_to(move.end)
    elif isinstance(move.curve, list):
        stroke.cubic_to(*move.curve, move.end)
    else:
        stroke.turn_about(*move.curve, move.end)
