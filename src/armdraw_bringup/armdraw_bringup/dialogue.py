"""The person at the terminal: what a drawing tells them, and what their keys and answers mean."""

from collections.abc import Callable

from armdraw_bringup.outcome import Arming
from armdraw_bringup.terminal import Terminal, how_to_call
from armdraw_core import names
from armdraw_core.reports import Phase

DEAF = 0.5
"""Keys are ignored for this long after a pause begins, s, so a double press does not end it."""

ASK = "Stand clear, with the emergency stop in reach. Move the arm? [y/N]"
TOO_EARLY = "The robot was started after you gave --yes, and Play must not move the arm."


class Dialogue:
    """Follows a drawing's phases, and says which service the user wants called.

    Args:
        namespace: The graph's, for the commands that are printed.

    Attributes:
        declined: Whether the user has refused to arm the robot.
    """

    def __init__(
        self, terminal: Terminal, arming: Arming, clock: Callable[[], float], namespace: str = "/"
    ) -> None:
        self._terminal, self._arming, self._clock = terminal, arming, clock
        self._prefix = namespace.rstrip("/") + "/"
        self._phase, self._message, self._since = "", "", 0.0
        self._answer, self.declined = "", False

    def show(self, phase: str, progress: float, message: str, waited: bool) -> None:
        """Take the drawing's status. With ``waited``, no earlier approval counts."""
        self._terminal.show(phase, progress)
        if message and (phase, message) != (self._phase, self._message):
            self._terminal.say(message)
        entered, self._phase, self._message = phase != self._phase, phase, message
        if entered and phase == Phase.PAUSED:
            self._since = self._clock()
            key = "press space or " if self._terminal.has_keys else ""
            call = how_to_call(self._prefix + names.CONTINUE)
            self._terminal.say(f"Paused. To continue, {key}{call}")
        if entered and phase == Phase.UNARMED:
            self._ask_for_arming(waited)

    def service_to_call(self) -> str:
        """Name the service to call now, if any."""
        if self._phase == Phase.UNARMED:
            return names.ARM if self._approves() else ""
        typed = set((self._terminal.has_keys and self._terminal.typed()) or "")
        if "t" in typed:
            return names.TOUCH
        if self._phase != Phase.PAUSED:
            return names.PAUSE if typed & set(" p\n") else ""
        return names.CONTINUE if " " in typed and self._clock() - self._since > DEAF else ""

    def _ask_for_arming(self, waited: bool) -> None:
        self._answer = ""
        if waited and self._arming != "service":
            self._terminal.typed()  # Discard anything that was typed before the question.
            if self._arming == "yes":
                self._terminal.say(TOO_EARLY)
            self._arming = "ask"
        if self._arming == "ask":
            self._terminal.say(ASK)
        if self._arming == "service":
            self._terminal.say(f"Nothing moves until you {how_to_call(self._prefix + names.ARM)}")

    def _approves(self) -> bool:
        if self._arming == "ask" and "\n" not in self._answer:
            typed = self._terminal.typed()
            self._answer += "\n" if typed is None else typed
        line, entered, _ = self._answer.lower().partition("\n")
        approved = self._arming == "yes" or bool(entered and line.strip() in ("y", "yes"))
        self.declined |= bool(entered) and not approved
        return approved
