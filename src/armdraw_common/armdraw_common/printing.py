"""Users' text, such as a file's name, made safe to print on a terminal."""

import re
import shlex

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff]")
"""What a terminal obeys rather than shows, and the bytes of a name that are not text."""


def printable(text: object) -> str:
    """Write each control character, except the end of a line, as its escape."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def one_line(text: object) -> str:
    """Write a name as ``printable`` does, with the ends of its lines escaped too."""
    return printable(text).replace("\n", "\\n")


def shell_word(text: object) -> str:
    """Quote a name so that it can be printed, and pasted into bash or zsh as one word."""
    word = str(text)
    if one_line(word) == word:
        return shlex.quote(word)
    raw = word.encode(errors="surrogateescape")
    plain = set(range(32, 127)) - set(b"\\'")
    return "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in raw) + "'"
