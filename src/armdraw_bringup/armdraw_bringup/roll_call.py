"""Notices a node that hangs: its process lives, but DDS drops it after 20 s of silence."""

from collections.abc import Iterable

CALLED = ("drawing_server", "metrics_logger", "watchdog")
"""The nodes that send no steady stream. The others are missed sooner, when theirs stops."""

LEAVING = 5.0
"""A node that exits leaves the graph first. Its exit says more, so it gets this long for it, s."""


def describe_hang(name: str) -> tuple[str, str]:
    """Return a node's name, and what the user is told when it hangs."""
    return name, f"The {name} node hangs."


class RollCall:
    """Follows those of our own ``nodes`` that are ``CALLED``, each from when it first appears."""

    def __init__(self, nodes: Iterable[str] = CALLED) -> None:
        self._called = set(nodes) & set(CALLED)
        self._seen_at: dict[str, float] = {}

    def hang(self, present: Iterable[str], now: float) -> tuple[str, str] | None:
        """Describe a node that hangs, given the names on the graph and the time, s."""
        self._seen_at |= dict.fromkeys(self._called.intersection(present), now)
        for name, seen_at in self._seen_at.items():
            if now - seen_at > LEAVING:
                return describe_hang(name)
        return None
