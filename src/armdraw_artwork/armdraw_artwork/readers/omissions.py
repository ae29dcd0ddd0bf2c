"""Telling the user what a reader had to leave out."""

from enum import Enum

NOTHING_TO_DRAW = "There is nothing in it that a pen can draw."


def excerpt(text: str, longest: int) -> str:
    """Return the start of some text from a file, on one line and with no control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:longest]).split())


class Omissions:
    """Gathers omissions, so that each kind makes one notice.

    A kind's value is its notice, in which ``{}`` stands for the things that it is about.
    """

    def __init__(self) -> None:
        self._things: dict[Enum, dict[str, None]] = {}

    def add(self, kind: Enum, thing: str) -> None:
        self._things.setdefault(kind, {})[excerpt(thing, 60)] = None

    def notices(self) -> list[str]:
        notices = []
        for kind, things in self._things.items():
            more = f" and {len(things) - 3} more" if len(things) > 3 else ""
            notices.append(kind.value.format(", ".join(list(things)[:3]) + more))
        return notices
