"""From a line of G-code to its words: letters with numbers."""

import re
from dataclasses import dataclass, field

from armdraw_common.errors import Refusal

_COMMENT = re.compile(r"\([^)]*\)?|(?:;|//).*|\*\d+\s*$")
# Printing a small number gives 1e-05. A capital E is a word of its own.
_WORD = re.compile(r"\s*([A-Za-z])\s*([-+]?\s*(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d+)?),?")
_NO_MOTION = re.compile(r"[%$]|#\s*[^\d<\s]|#$|(?:N\d+\s*)?M\s*(?:117|118|0?[01])\s+[A-Z]{2}", re.I)
_PROGRAMMED = re.compile(r"[#\[]|\bM\s*9[78]\b|^(?:N\d+\s*)?O\s*(?:<|\d+\s*[A-Z]{2})", re.I)
_LARGEST = 1e9


@dataclass
class Block:
    """A line's words: its G and M codes, and the value of every other letter."""

    g: list[float] = field(default_factory=list)
    m: list[float] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)


def parse_block(line: str) -> Block | None:
    """A line's words, or None if it is something else, such as a title or a firmware's macro."""
    code = _COMMENT.sub(" ", line).strip(" \t\u00a0\x1a/").replace("−", "-")
    block = Block()
    if _NO_MOTION.match(code):
        return block
    if _PROGRAMMED.search(code):
        raise Refusal(
            "It uses variables or subprograms, which are not worked out. Have the CAM tool write "
            "plain numbers, or export the drawing as SVG or DXF."
        )
    position = 0
    while word := _WORD.match(code, position):
        letter, position = word[1].upper(), word.end()
        value = float("".join(word[2].split()).replace(",", "."))
        if abs(value) > _LARGEST:
            raise Refusal(f"{word[0].strip()[:30]} is too large. Correct it.")
        if letter in "GM":
            (block.g if letter == "G" else block.m).append(value)
        elif letter in block.values:
            raise Refusal(f"It gives {letter} twice. Put each move on a line of its own.")
        else:
            block.values[letter] = value
    rest = code[position:].strip()
    if rest and ({0, 1, 2, 3} & set(block.g) or set("XYZ") & set(block.values)):
        raise Refusal(f"{rest[:30]!r} is not a letter with a number. Correct it.")
    # After an M code there may be text, or letters with no number. G28 X Y has such letters too.
    return block if not rest or block.g or block.m else None
