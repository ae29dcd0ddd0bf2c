"""Telling the user what a reader had to leave out."""

NOTHING_TO_DRAW = "There is nothing in it that a pen can draw."


def excerpt(text: str, longest: int) -> str:
    """Return the start of some text from a file, on one line and with no control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:longest]).split())


class Omissions:
    """Gathers omissions. Each kind is one notice, with ``{}`` for the things that it is about."""

    def __init__(self) -> None:
        self._things: dict[str, dict[str, None]] = {}

    def add(self, kind: str, thing: str) -> None:
        self._things.setdefault(kind, {})[excerpt(thing, 60)] = None

    def notices(self) -> list[str]:
        notices = []
        for kind, things in self._things.items():
            more = f" and {len(things) - 3} more" if len(things) > 3 else ""
            notices.append(kind.format(", ".join(list(things)[:3]) + more))
        return notices
