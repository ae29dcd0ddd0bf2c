"""The dashboard server: a line of text in, a line out, in the words that UR's clients expect."""

from armdraw_common.errors import Refusal
from armdraw_virtual.control_box import ControlBox, State

GREETING = "Connected: Universal Robots Dashboard Server"
PROGRAM = "external_control.urp"


def answer(box: ControlBox, line: str) -> str:
    """Act on a request, and return the reply."""
    request = line.strip().lower()
    buttons = {
        "play": (box.play, "Starting program"),
        "pause": (box.pause, "Pausing program"),
        "stop": (box.stop, "Stopped"),
        "unlock protective stop": (box.unlock, "Protective stop releasing"),
    }
    if request in buttons:
        press, reply = buttons[request]
        try:
            press()
        except Refusal as refusal:
            box.say(str(refusal))
            return f"Failed to execute: {request}"
        return reply
    return _facts(box).get(request, f"could not understand: {line.strip()!r}")


def _facts(box: ControlBox) -> dict[str, str]:
    """Return the replies to requests that change nothing."""
    safety = "PROTECTIVE_STOP" if box.protective_stopped else "NORMAL"
    state = {State.PAUSING: State.PLAYING, State.RESUMING: State.PAUSED}.get(box.state, box.state)
    return {
        "polyscopeversion": f"URSoftware {'.'.join(map(str, box.identity.version))} (Jan 01 2026)",
        "get robot model": box.identity.model,
        "robotmode": "Robotmode: RUNNING",
        "safetymode": f"Safetymode: {safety}",
        "safetystatus": f"Safetystatus: {safety}",
        "running": f"Program running: {str(state == State.PLAYING).lower()}",
        "programstate": f"{state.name} {PROGRAM}",
        "get loaded program": f"Loaded program: /programs/{PROGRAM}",
        "is in remote control": "true",
        "power on": "Powering on",
        "brake release": "Brake releasing",
        "close popup": "closing popup",
        "close safety popup": "closing safety popup",
        "quit": "Disconnected",
    }
