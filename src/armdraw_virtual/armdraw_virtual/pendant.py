"""The virtual robot's pendant, for Python in any process on this computer.

Each request is a line of JSON, ``[button, argument...]``, and each reply is the robot's status.
"""

import contextlib
import json
import socket
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from armdraw_common.errors import Refusal, RunFailure
from armdraw_virtual import ports

PATIENCE = 30.0
"""How long a button waits for its effect, s."""


@dataclass(frozen=True)
class PendantStatus:
    """What the pendant shows.

    Attributes:
        state: The program's: stopped, playing, pausing, paused or resuming.
        connected: Whether the program is connected to a driver.
        mode: What the driver last asked for: idle, servoj, speedj, forward, torque or freedrive.
        freedrive: Whether the arm may be jogged while the program plays.
        q: The joints' angles, rad.
        stalls: The driver's silences that would have ended a real robot's program, s.
        message: The last thing that the robot said.
    """

    state: str
    connected: bool
    mode: str
    freedrive: bool
    protective_stopped: bool
    slider: float
    plugged: bool
    at_rest: bool
    q: list[float]
    message: str
    stalls: list[float]


class Pendant:
    """Each button returns once it has taken effect, or raises a ``Refusal`` if it cannot act."""

    def __init__(self) -> None:
        try:
            self._socket = socket.create_connection((ports.HOST, ports.PENDANT), PATIENCE)
        except OSError:
            raise Refusal("No virtual robot is running. Start armdraw virtual-robot.") from None
        self._replies = self._socket.makefile("rb")

    def __enter__(self) -> "Pendant":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the pendant. The robot runs on."""
        self._replies.close()
        self._socket.close()

    def status(self) -> PendantStatus:
        """Return what the pendant shows now."""
        return self._press("status")

    def wait_until(self, condition: Callable[[PendantStatus], bool]) -> PendantStatus:
        """Return the first status that meets ``condition``. The robot answers once a cycle."""
        deadline = time.monotonic() + PATIENCE
        while not condition(status := self.status()):
            if time.monotonic() > deadline:
                raise RunFailure(f"After {PATIENCE:g} s the virtual robot still shows {status}.")
        return status

    def play(self) -> None:
        """Start the program or go on with it. Raise a ``RunFailure`` if no driver answers."""
        self._press("play")
        status = self.wait_until(lambda now: now.state != "resuming" and not _connecting(now))
        if status.state == "stopped":
            raise RunFailure(status.message)

    def pause(self) -> None:
        """Pause the program."""
        self._halt("pause")

    def stop(self) -> None:
        """Stop the program."""
        self._halt("stop")

    def protective_stop(self) -> None:
        """Cause a protective stop."""
        self._halt("protective_stop")

    def unlock(self) -> None:
        """End a protective stop. The program stays paused."""
        self._press("unlock")

    def set_slider(self, fraction: float) -> None:
        """Move the speed slider, from 0.01 to 1."""
        self._press("set_slider", float(fraction))

    def jog(self, q: Iterable[float]) -> None:
        """Move the arm to six joint angles, rad."""
        self._halt("jog", [float(angle) for angle in q])

    def jog_pen(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        """Move the pen's tip by so much along the paper's axes, m."""
        self._halt("jog_pen", [float(x), float(y), float(z)])

    def pull_cable(self) -> None:
        """Unplug the robot's network cable."""
        self._press("pull_cable")

    def plug_cable(self) -> None:
        """Plug it in again."""
        self._press("plug_cable")

    def take_stalls(self) -> list[float]:
        """Return the status's ``stalls``, and start that list afresh."""
        stalls = self.status().stalls
        self._press("forget_stalls", len(stalls))
        return stalls

    def _halt(self, button: str, *arguments: object) -> None:
        self._press(button, *arguments)
        self.wait_until(lambda now: now.at_rest and now.state != "pausing")

    def _press(self, button: str, *arguments: object) -> PendantStatus:
        self._socket.sendall(json.dumps([button, *arguments]).encode() + b"\n")
        line = self._replies.readline()
        if not line:
            raise RunFailure("The virtual robot has ended.")
        reply = json.loads(line)
        if "refused" in reply:
            raise Refusal(reply["refused"])
        return PendantStatus(**reply)


def stalls_in_words() -> str:
    """Say which of the driver's stalls a running virtual robot has sat out since it was asked."""
    with contextlib.suppress(Refusal, RunFailure, OSError), Pendant() as pendant:
        if stalls := pendant.take_stalls():
            return (
                f"The driver stalled for {', '.join(f'{1000 * each:.0f}' for each in stalls)} ms. "
                "Each of those would have ended a real robot's program. Run `armdraw doctor`."
            )
    return ""


def _connecting(status: PendantStatus) -> bool:
    return status.state == "playing" and not status.connected
