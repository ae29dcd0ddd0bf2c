"""The robot's side of its pendant: requests from ``Pendant``, and keys in a terminal."""

import dataclasses
import json

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_virtual.control_box import ControlBox
from armdraw_virtual.pendant import PendantStatus

BUTTONS = (
    "play",
    "pause",
    "stop",
    "protective_stop",
    "unlock",
    "set_slider",
    "jog",
    "jog_pen",
    "pull_cable",
    "plug_cable",
    "forget_stalls",
)

KEYS = """\
  p Play    space Pause    s Stop    ! protective stop    u unlock
  - + speed slider    c pull or plug the cable    Ctrl-C end
  To jog, choose a joint (1 to 6) or an axis of the paper (x y z), then press
  , . for 0.01 rad or 1 mm, or < > for ten times that."""

_JOG_STEPS = {",": -1, ".": 1, "<": -10, ">": 10}


def answer(box: ControlBox, line: str) -> str:
    """Act on a request from ``Pendant``, and return the reply."""
    try:
        button, *arguments = json.loads(line)
        if button in BUTTONS:
            getattr(box, button)(*arguments)
        elif button != "status":
            raise Refusal(f"The pendant has no button {button!r}.")
    except (TypeError, ValueError) as error:
        return json.dumps({"refused": str(error)})
    program = box.program
    status = PendantStatus(
        state=box.state.name.lower(),
        connected=bool(program and program.connected),
        mode=program.mode.name.lower() if program else "idle",
        freedrive=bool(program and program.freedrive),
        protective_stopped=box.protective_stopped,
        slider=box.slider,
        plugged=box.plugged,
        at_rest=box.at_rest,
        q=box.motion.plant.q.tolist(),
        message=box.message,
        stalls=box.stalls,
    )
    return json.dumps(dataclasses.asdict(status))


class Keyboard:
    """Presses buttons as ``KEYS`` lists them."""

    def __init__(self, box: ControlBox) -> None:
        self._box = box
        self._axis = "z"

    def press(self, key: str) -> None:
        """Act on one key. The pendant tells why it cannot."""
        try:
            self._press(key.lower())
        except Refusal as refusal:
            self._box.say(str(refusal))

    def _press(self, key: str) -> None:
        box = self._box
        plain = {
            "p": box.play,
            " ": box.pause,
            "s": box.stop,
            "!": box.protective_stop,
            "u": box.unlock,
            "c": box.pull_cable if box.plugged else box.plug_cable,
        }
        if key in plain:
            plain[key]()
        elif key in "-+=":
            tenths = round(10 * box.slider) + (-1 if key == "-" else 1)
            box.set_slider(min(max(tenths / 10, 0.01), 1.0))
        elif key in "xyz":
            self._axis = key
            box.say(f"The jog keys move the pen along the paper's {key}.")
        elif key in "123456":
            self._axis = key
            box.say(f"The jog keys turn {box.cell.arm.joint_names[int(key) - 1]}.")
        elif key in _JOG_STEPS and self._axis in "xyz":
            box.jog_pen(0.001 * _JOG_STEPS[key] * np.eye(3)["xyz".index(self._axis)])
        elif key in _JOG_STEPS:
            box.jog_by(0.01 * _JOG_STEPS[key] * np.eye(6)[int(self._axis) - 1])
