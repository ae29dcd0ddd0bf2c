"""Splitting HPGL into commands: two letters each, then numbers or text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from armdraw_common.errors import Refusal

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]\d+)?")
# Between commands: separators, and the escapes that set up a serial port or a printer.
_BETWEEN = re.compile(
    r"(?:@PJL[^\n\x1b]*|[\s;,:@^\0-\x1a]"
    r"|\x1b(?:\.[^\x1b](?:[\d;]*:)?|[!-/][`-~]?(?:[-+\d.]*[`-~])*[-+\d.]*[@-^]|[0-~]))*"
)
_NAME = re.compile("!?[A-Za-z]{2}")  # A cutter's own commands start with !.
_NUMBERS = re.compile(r"(?:[-+\d.,\s]+|(?<=\d)e(?=[-+]\d))*")
_QUOTED = re.compile(r'(?:[-+\d.,\s]+|"[^"]*")*')
_TO_SEMICOLON = re.compile("[^;]*")
_LARGEST = 2**30  # the language's own limit


class Command(NamedTuple):
    """A command's name in capitals, its numbers or its text, and where in the file it starts."""

    name: str
    numbers: list[float]
    text: str
    position: int


def commands(source: str) -> Iterator[Command]:
    """Each command in turn."""
    label_end, position = "\x03", 0
    while (start := _end_of(_BETWEEN, source, position)) < len(source):
        if not (named := _NAME.match(source, start)):
            raise refusal_at(source, start, "This is not an HPGL command. Correct or delete it.")
        name, first = named[0].upper(), named.end()
        numbers: list[float] = []
        if name in ("LB", "BL", "WD"):
            position = source.find(label_end, first) + 1
            if not position:
                fix = "The label has no end. End it with character 3 (ETX), or as DT says."
                raise refusal_at(source, start, fix)
        elif name in ("DT", "SM"):
            symbol = source[first : first + 1].strip(";")
            label_end = (symbol or "\x03") if name == "DT" else label_end
            position = _end_of(_NUMBERS, source, first + len(symbol))
        elif name in ("CO", "BP", "MG", "PE"):
            position = _end_of(_TO_SEMICOLON if name == "PE" else _QUOTED, source, first)
        else:
            position = _end_of(_NUMBERS, source, first)
            numbers = [float(text) for text in _NUMBER.findall(source, first, position)]
            if any(abs(number) > _LARGEST for number in numbers):
                raise refusal_at(source, start, "A number is too large. Correct it.")
            label_end = "\x03" if name in ("IN", "DF") else label_end
        yield Command(name, numbers, "" if numbers else source[first:position], start)


def refusal_at(source: str, position: int, why: str) -> Refusal:
    """A refusal that quotes the place, since a whole file is often one line."""
    line = source.count("\n", 0, position) + 1
    return Refusal(f"Line {line}, at {source[position : position + 24]!r}: {why}")


def encoded_polyline(text: str) -> Iterator[Command]:
    """The plain commands that a PE command stands for."""
    base, flags, fraction = 64, "", 1.0
    value, weight, pair = 0, 1, []
    for character in text:
        code = ord(character)
        if character in ":<>=":
            flags += character
        elif character == "7":
            base = 32
        elif code >= 63:
            # A number's digits come lowest first. Its last one is from a range of its own.
            last_digits = 191 if base == 64 else 95
            value += weight * (code - (last_digits if code >= last_digits else 63))
            weight *= base
            if value > 2 * _LARGEST or weight > 2**60:
                raise Refusal("A number is too large. Export the file again.")
            if code < last_digits:
                continue
            number, value, weight = -(value // 2) if value % 2 else value // 2, 0, 1
            if ":" in flags:
                yield Command("SP", [number], "", 0)
            elif ">" in flags:
                fraction = 2.0 ** -min(max(number, -26), 26)
            else:
                pair.append(number * fraction)
            flags = flags.replace(":", "").replace(">", "")
            if len(pair) == 2:
                yield Command("PU" if "<" in flags else "PD", [], "", 0)
                yield Command("PA" if "=" in flags else "PR", pair, "", 0)
                flags, pair = "", []


def _end_of(pattern: re.Pattern[str], source: str, position: int) -> int:
    match = pattern.match(source, position)
    return match.end() if match else position
