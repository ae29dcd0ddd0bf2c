"""The strokes that a G-code program draws."""

import re
from collections.abc import Iterator

import numpy as np

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import units
from armdraw_artwork.readers.gcode.evidence import best_readings
from armdraw_artwork.readers.gcode.machine import LeftOut, Machine, Move
from armdraw_artwork.readers.gcode.readings import FEEDS, Program, Reading
from armdraw_artwork.readers.gcode.signals import KNOWN, Signals
from armdraw_artwork.readers.gcode.words import parse_block
from armdraw_artwork.readers.pens import NO_LAYER
from armdraw_artwork.readers.sketch import Figure, Sketch
from armdraw_common import text_file
from armdraw_common.errors import Refusal
from armdraw_common.printing import shell_word

_SPINDLE_ON = re.compile(r"^[^;(\n]*M *0?[34](?![\d.])", re.IGNORECASE | re.MULTILINE)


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
    notices = [] if machine.states_unit else units.choose_unit(None, options)[1]

    program = Program(machine.moves, signals)
    if options.pen_down.strip():
        reading = program.named(options.pen_down)
    else:
        reading = _settled(program, machine.moves)
        if (reading.marks != program.feeds).any():
            notices.append(f"The pen is taken to be down at {reading.name}. See --pen-down.")
        for state in _passed_over(program, reading):
            sketch.omissions.add(LeftOut.SIGNAL, repr(state[:30]))
    for stroke, tool in _strokes(machine.moves, reading):
        sketch.add(Figure([stroke], f"tool {tool}" if tool else NO_LAYER))
    if not sketch.figures:
        notices.append("A line needs a feed move (G1, G2 or G3), or a pen that is lowered.")
    return sketch.artwork(1e-3, notices, options, paper_size)


def _settled(program: Program, moves: list[Move]) -> Reading:
    best = best_readings(program) or [program.named(FEEDS)]
    if len(best) > 1:
        lengths = np.array([move.length for move in moves])
        signals = {each.signal for each in best}
        offered: dict[bytes, Reading] = {}
        for each in best + [each for each in program.readings() if each.signal in signals]:
            offered.setdefault(each.marks.tobytes(), each)
        choices = ", or ".join(
            f"--pen-down {shell_word(each.name[:80])} to draw {lengths[each.marks].sum():.0f} mm"
            for each in list(offered.values())[:4]
        )
        raise Refusal(f"Its moves do not show what lowers the pen. Give {choices}.")
    return best[0]


def _passed_over(program: Program, reading: Reading) -> Iterator[str]:
    """A state of each other signal: one that we do not know, or that changes under the ink."""
    for signal, (names, which) in program.states.items():
        is_known = signal in KNOWN
        states = np.unique(which[reading.marks] if is_known else which)
        if signal != reading.signal and len(states) > is_known:
            yield from filter(None, (names[index] for index in states[-2:]))
    if reading.signal != "Z" and len(np.unique(program.z[reading.marks])) > 1:
        yield "Z"


def _strokes(moves: list[Move], reading: Reading) -> Iterator[tuple[Subpath, int]]:
    """Each stroke and each dot, with its tool."""
    stroke: Subpath | None = None
    tool = 0
    for move, marks, is_dot in zip(moves, reading.marks, reading.dots, strict=True):
        if stroke and (is_dot or move.tool != tool or (move.goes_across and not marks)):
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
