"""Notices a node that hangs: its process lives, but DDS drops it after 20 s of silence."""

import math
from collections.abc import Collection, Iterable

CALLED = ("drawing_server", "metrics_logger", "watchdog")
"""The nodes that send no steady stream. The others are missed sooner, when theirs stops."""

LEAVING = 5.0
"""A node that exits leaves the graph first. Its exit says more, so it gets this long for it, s."""

SUSPENDED = 10.0
"""After a gap this long, as from Ctrl-Z, our own DDS may drop healthy nodes' names for good, s.

The nodes followed from then on are those that are still listed as long after the gap.
"""

SLOW_STOP = "Stopping the graph, which can take over a minute."


def describe_hang(name: str) -> tuple[str, str]:
    """Return a node's name, and what the user is told when it hangs."""
    return name, f"The {name} node hangs."


class RollCall:
    """Follows those of our own ``nodes`` that are ``CALLED``, each from when it first appears."""

    def __init__(self, nodes: Iterable[str] = CALLED) -> None:
        self._called = set(nodes) & set(CALLED)
        self._seen: set[str] = set()
        self._missed_since: dict[str, float] = {}
        self._called_at, self._woke_at = math.inf, -math.inf

    def hang(self, present: Collection[str], now: float) -> tuple[str, str] | None:
        """Describe a node that hangs, given the names on the graph and the wall clock, s."""
        if now - self._called_at > SUSPENDED:
            self._woke_at = now
        self._called_at = now
        if now - self._woke_at < SUSPENDED:
            self._seen.clear()
        self._seen |= self._called.intersection(present)
        missing = sorted(self._seen.difference(present))
        self._missed_since = {name: self._missed_since.get(name, now) for name in missing}
        for name, since in self._missed_since.items():
            if now - since > LEAVING:
                return describe_hang(name)
        return None
