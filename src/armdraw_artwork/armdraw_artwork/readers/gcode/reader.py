"""The strokes that a G-code program draws."""

import re
from collections.abc import Iterator

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers import units
from armdraw_artwork.readers.gcode.machine import LeftOut, Machine, Move
from armdraw_artwork.readers.gcode.marking import Marking
from armdraw_artwork.readers.gcode.words import parse_block
from armdraw_artwork.readers.pens import NO_LAYER
from armdraw_artwork.readers.sketch import Figure, Sketch
from armdraw_common import text_file
from armdraw_common.errors import Refusal

_SPINDLE_ON = re.compile(r"^[^;(\n]*M *0?[34](?![\d.])", re.IGNORECASE | re.MULTILINE)


def read_gcode(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of G-code. Each tool is a layer."""
    lines = text_file.lines_of(data)
    limits.COMMANDS.check(len(lines))
    sketch = Sketch()
    unit, notices = units.choose_unit(None, options)
    machine = Machine(1000 * unit, any(map(_SPINDLE_ON.match, lines)), sketch.omissions)
    for number, line in enumerate(lines, start=1):
        try:
            if (block := parse_block(line)) is None:
                sketch.omissions.add(LeftOut.LINE, repr(line.strip()[:30]))
            else:
                machine.run(block, number)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
    if machine.states_unit:
        notices = []
    if not machine.moves:
        raise Refusal("It has no moves, such as G1 X10 Y20. Export it as plain G-code.")

    marking = Marking(machine.moves, machine.has_servo)
    for stroke, tool in _strokes(machine.moves, marking):
        sketch.add(Figure([stroke], f"tool {tool}" if tool else NO_LAYER))
    if not sketch.figures:
        notices.append("A line needs a feed move (G1, G2 or G3), with Z low or after M3.")
    return sketch.artwork(1e-3, marking.notices + notices, options, paper_size)


def _strokes(moves: list[Move], marking: Marking) -> Iterator[tuple[Subpath, int]]:
    """Each stroke, with its tool. A pen that is lowered and lifted on one spot leaves a dot."""
    stroke: Subpath | None = None
    tool, was_down, has_travelled = 0, False, False
    for move, marks, is_down in zip(moves, marking.marks, marking.is_down, strict=True):
        goes_on = (marks if move.goes_across else is_down or not was_down) and move.tool == tool
        if stroke and not goes_on:
            if len(stroke.controls) == 1 and not move.goes_across and not is_down:
                stroke.line_to(stroke.end)
            yield stroke, tool
            stroke = None
        tool = move.tool
        if move.is_hole:
            yield Subpath([move.end] * 4), tool
        elif marks:
            stroke = stroke or Subpath([move.start])
            _extend(stroke, move)
        elif is_down and not was_down and has_travelled and not move.goes_across:
            stroke = Subpath([move.end])
        was_down = is_down
        has_travelled |= move.goes_across or move.is_rapid
    if stroke:
        yield stroke, tool


def _extend(stroke: Subpath, move: Move) -> None:
    if move.curve is None:
        stroke.line_to(move.end)
    elif isinstance(move.curve, list):
        stroke.cubic_to(*move.curve, move.end)
    else:
        stroke.turn_about(*move.curve, move.end)
