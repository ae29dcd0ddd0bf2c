"""The driver's controller stopper, with its delays, so that tests can race it."""

from collections.abc import Callable


class Stopper:
    """When the program stops, it notes the active controller and deactivates it. At the next Play
    it activates that controller again, whatever has happened to it since.

    Args:
        active: Gives the active motion controller, or None.
        switch: Activates, or else deactivates, a controller. It does nothing if it cannot.

    Attributes:
        delay: How many cycles each of its requests takes.
    """

    def __init__(
        self, active: Callable[[], str | None], switch: Callable[[str, bool], None]
    ) -> None:
        self._active, self._switch = active, switch
        self.delay = 0
        self._noted: str | None = None
        self._requests: list[Callable[[], None]] = []
        self._waited = 0

    def program_stopped(self) -> None:
        """List the controllers, and then deactivate the one that was active."""
        self._ask(self._note, lambda: self._switch_noted(False))

    def program_started(self) -> None:
        """Activate the controller that was noted."""
        self._ask(lambda: self._switch_noted(True))

    def cycle(self) -> None:
        """Let one cycle pass."""
        if self._requests:
            self._waited += 1
            self._ask()

    def _ask(self, *requests: Callable[[], None]) -> None:
        self._requests += requests
        while self._requests and self._waited >= self.delay:
            self._waited = 0
            self._requests.pop(0)()

    def _note(self) -> None:
        self._noted = self._active()

    def _switch_noted(self, on: bool) -> None:
        if self._noted:
            self._switch(self._noted, on)
