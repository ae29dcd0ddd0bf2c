"""The primary interface: the robot describes itself, and clients send it URScript.

A frame, and each part of one, is its size (int32), a type byte and a body, all big-endian.
"""

import struct

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model.ur import dh_table
from armdraw_virtual.control_box import ControlBox, State
from armdraw_virtual.readings import ROBOT_RUNNING

_STATE, _MESSAGE = 16, 20
_MODE_PART, _KINEMATICS_PART, _CONFIGURATION_PART = 0, 5, 6
_VERSION_MESSAGE = 3

_ALREADY_SO = (b"", b"power on", b"set robotmode run")
_DRIVERS_GREETING = b"sec urscript_interface_initialization:"
"""Starts a program that the driver sends at each start-up. It only writes to a robot's log."""


def _frame(kind: int, body: bytes) -> bytes:
    return struct.pack(">iB", 5 + len(body), kind) + body


def version_frame(box: ControlBox) -> bytes:
    """Return the frame that greets each client."""
    name = b"URControl"
    head = struct.pack(">QbBB", 0, -2, _VERSION_MESSAGE, len(name))
    version = struct.pack(">BBii", *box.identity.version)
    return _frame(_MESSAGE, head + name + version + b"01-01-2026, 00:00:00")


def state_frame(box: ControlBox) -> bytes:
    """Return the robot's mode, its limits and its nominal Denavit-Hartenberg table."""
    arm = box.cell.arm
    connected, enabled, powered, emergency = True, True, True, False
    mode = struct.pack(
        ">Q7?bB3dB",
        round(1e6 * box.time),
        *(connected, enabled, powered, emergency, box.protective_stopped),
        *(box.state == State.PLAYING, box.state == State.PAUSED),
        *(ROBOT_RUNNING, 0, box.slider, box.scaling, 1.0, 0),
    )
    a, alpha, d = dh_table(box.identity.lengths).T
    theta = np.zeros(6)
    limits = np.concatenate(
        [np.c_[arm.lower, arm.upper], np.c_[arm.max_velocity, arm.max_acceleration]]
    )
    default_speeds = np.zeros(5)
    configuration = struct.pack(
        ">53d4i",
        *np.concatenate([limits.ravel(), default_speeds, a, d, alpha, theta]),
        *(0, 0, box.identity.type_number, 0),
    )
    checksums, calibration_status = [0] * 6, 0
    kinematics = struct.pack(">6I24dI", *checksums, *theta, *a, *d, *alpha, calibration_status)
    parts = {_MODE_PART: mode, _CONFIGURATION_PART: configuration, _KINEMATICS_PART: kinematics}
    return _frame(_STATE, b"".join(_frame(kind, body) for kind, body in parts.items()))


class PrimarySession:
    """One client. It sends single lines, or programs from ``def`` to an unindented ``end``."""

    def __init__(self, box: ControlBox) -> None:
        self._box = box
        self._program: list[bytes] = []

    def hear_line(self, line: bytes) -> None:
        """Take a line, without its end. The pendant tells of whatever is not run."""
        try:
            if self._program or line.startswith((b"def ", b"sec ")):
                self._add_to_program(line)
            else:
                self._obey(line.strip())
        except Refusal as refusal:
            self._box.say(str(refusal))

    def _add_to_program(self, line: bytes) -> None:
        self._program.append(line)
        if line.rstrip() == b"end":
            lines, self._program = self._program, []
            if lines[0] != _DRIVERS_GREETING:
                self._box.run_script(b"\n".join(lines))

    def _obey(self, line: bytes) -> None:
        if line == b"stop program":
            self._box.stop()
        elif line == b"set unlock protective stop":
            self._box.unlock()
        elif line not in _ALREADY_SO:
            self._box.run_script(line)
