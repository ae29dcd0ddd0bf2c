"""The clock of a replay."""

import math

SPEEDS = (0.25, 1, 4, 16, 64)


class Playback:
    """A time between ``start`` and ``end``, s, which starts at the end."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.end, self.time = start, end, end
        self.speed: float = 1
        self.playing = False

    def seek(self, time: object) -> None:
        """Go to the nearest time that the run has. Anything but a number is ignored."""
        if isinstance(time, int | float) and math.isfinite(time):
            self.time = min(max(time, self.start), self.end)

    def toggle(self) -> None:
        """Pause, or play. At the end, play from the start."""
        self.playing = not self.playing
        if self.playing and self.time >= self.end:
            self.time = self.start

    def advance(self, elapsed: float) -> None:
        """Let ``elapsed`` s of the wall clock pass."""
        if self.playing:
            self.seek(self.time + elapsed * self.speed)
            self.playing = self.time < self.end
