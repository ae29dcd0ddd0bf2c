"""From a line of G-code to its words: letters with numbers."""

import re
from dataclasses import dataclass, field

from armdraw_common.errors import Refusal

_COMMENT = re.compile(r"\([^)]*\)?|(?:;|//).*|\*\d+\s*$")
_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
# An E is an exponent in a word that stands apart, or in the form 3.1E-15. Otherwise it is a word.
_POWER = rf"(?:(?<=\s.)[-+]?{_DIGITS}E[-+]?|[-+]?\d(?:[.,]\d*)?E[-+])\d+(?![.\d])"
_INLINE_FLAG = r"(?<=[\d ])I(?= *(?:[A-Z] *[-+.\d]|$))"  # Marlin's, for a laser
# A letter and its number, or all that is left of the line.
_WORD = re.compile(rf"\s*(?:([A-Z])\s*({_POWER}|[-+]?\s*{_DIGITS}),?|{_INLINE_FLAG}|(\S.*))")
_NO_MOTION = re.compile(
    r"[%?]|\$(?!J)|#\s*[^\d<\s]|#$|(?:N\d+\s*)?M\s*(?:117|118|0?[01])\s+[A-Z]{2}"
)
_PROGRAMMED = re.compile(r"[#\[]|\bM\s*9[78]\b|^(?:N\d+\s*)?O\s*(?:<|\d+\s*[A-Z]{2})")
_LARGEST = 1e9


@dataclass
class Block:
    """A line's words: its G and M codes, and the value of every other letter.

    Attributes:
        macro: The whole line if it is something else, such as a firmware's macro or a title.
    """

    g: list[float] = field(default_factory=list)
    m: list[float] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    macro: str = ""

    def spelled(self, letters: str) -> str:
        """Those of some letters that it has, each with its value, after a space: ' P0 S90'."""
        return "".join(f" {key}{self.values[key] + 0:g}" for key in letters if key in self.values)


def parse_block(line: str) -> Block:
    """A line's words."""
    code = _COMMENT.sub(" ", line).strip(" \t\u00a0\x1a\ufeff/").replace("−", "-").upper()
    if "G28" in code or code.startswith("$H"):  # Homing may name its axes with no numbers.
        code = re.sub(r"([XYZ])(?! *[-+.\d])", r"\g<1>0", code.replace("$H", "G28"))
    block = Block()
    if _NO_MOTION.match(code):
        return block
    if _PROGRAMMED.search(code):
        raise Refusal(
            "It uses variables or subprograms, which are not worked out. Have the CAM tool write "
            "plain numbers, or export the drawing as SVG or DXF."
        )
    rest = ""
    for letter, number, rest in _WORD.findall(code):  # noqa: B007 (only the last has a rest)
        if not letter:
            continue
        value = float("".join(number.split()).replace(",", "."))
        if abs(value) > _LARGEST:
            raise Refusal(f"{letter}{number[:30]} is too large. Correct it.")
        if letter in "GM":
            (block.g if letter == "G" else block.m).append(value)
        elif letter in block.values:
            raise Refusal(f"It gives {letter} twice. Put each move on a line of its own.")
        else:
            block.values[letter] = value
    if rest and ({0, 1, 2, 3} & set(block.g) or set("XYZ") & set(block.values)):
        raise Refusal(f"{rest[:30]!r} is not a letter with a number. Correct it.")
    # After an M code there may be text, or letters with no number.
    return block if not rest or block.g or block.m else Block(macro=" ".join(code.split()))
