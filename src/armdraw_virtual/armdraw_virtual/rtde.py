"""The robot's side of RTDE, version 2: a client names fields, then gets or sends their values.

A frame is its size (uint16), a letter and a body. All numbers are big-endian.
"""

import struct

from armdraw_common.errors import Refusal
from armdraw_virtual.control_box import ControlBox
from armdraw_virtual.readings import INPUT_TYPES, OUTPUT_TYPES, Readings

_HEADER = struct.Struct(">Hc")
_FORMATS = {
    "BOOL": "?",
    "UINT8": "B",
    "INT32": "i",
    "UINT32": "I",
    "UINT64": "Q",
    "DOUBLE": "d",
    "VECTOR3D": "ddd",
    "VECTOR6D": "dddddd",
    "VECTOR6INT32": "iiiiii",
}


def _frame(letter: bytes, body: bytes) -> bytes:
    return _HEADER.pack(_HEADER.size + len(body), letter) + body


class Recipe:
    """A list of fields that travel together. It is ``valid`` if the robot knows them all."""

    def __init__(self, names: bytes, known: dict[str, str]) -> None:
        self.names = names.decode(errors="replace").rstrip(",").split(",")
        self.types = [known.get(name, "NOT_FOUND") for name in self.names]
        self.valid = "NOT_FOUND" not in self.types
        formats = [_FORMATS.get(kind, "") for kind in self.types]
        self._zeros = [(0,) * len(each) for each in formats]
        self._layout = struct.Struct(">" + "".join(formats))

    def pack(self, readings: Readings) -> bytes:
        """Return the fields' values, with zeros for those that ``readings`` lacks."""
        numbers: list[float] = []
        for values in map(readings.get, self.names, self._zeros):
            numbers += values
        return self._layout.pack(*numbers)

    def unpack(self, data: bytes) -> Readings:
        """Return the fields' values by name."""
        numbers = iter(self._layout.unpack(data))
        fields = zip(self.names, self._zeros, strict=True)
        return {name: [next(numbers) for _ in zeros] for name, zeros in fields}


class RtdeSession:
    """One client. A frame that makes no sense raises ``struct.error``.

    Attributes:
        streaming: Whether the client has asked for data to flow.
    """

    def __init__(self, box: ControlBox) -> None:
        self._box = box
        self._unread = b""
        self._outputs: Recipe | None = None
        self._inputs: dict[int, Recipe] = {}
        self._period = self._next_due = 0.0
        self.streaming = False

    def hear(self, data: bytes) -> bytes:
        """Take bytes from the client, and return the replies."""
        self._unread += data
        replies = b""
        while len(self._unread) >= _HEADER.size:
            size, letter = _HEADER.unpack_from(self._unread)
            if size < _HEADER.size:
                raise struct.error("A frame is shorter than its header.")
            if size > len(self._unread):
                break
            body, self._unread = self._unread[_HEADER.size : size], self._unread[size:]
            if (reply := self._answer(letter, body)) is not None:
                replies += _frame(letter, reply)
        return replies

    def data(self, readings: Readings) -> bytes:
        """Return this cycle's frame of data, or nothing if none is due."""
        now = self._box.time
        if not (self.streaming and self._outputs) or now < self._next_due - 1e-6:
            return b""
        on_time = now < self._next_due + self._period
        self._next_due = (self._next_due if on_time else now) + self._period
        return _frame(b"U", b"\1" + self._outputs.pack(readings))

    def _answer(self, letter: bytes, body: bytes) -> bytes | None:
        match letter:
            case b"V":
                return bytes([body == b"\0\2"])
            case b"v":
                return struct.pack(">4I", *self._box.identity.version)
            case b"O":
                (frequency,) = struct.unpack_from(">d", body)
                recipe = Recipe(body[8:], OUTPUT_TYPES)
                self._outputs = recipe if recipe.valid and frequency > 0 else None
                self._period = 1 / frequency if self._outputs else 0.0
                return bytes([self._outputs is not None]) + ",".join(recipe.types).encode()
            case b"I":
                recipe = Recipe(body, INPUT_TYPES)
                number = len(self._inputs) + 1 if recipe.valid else 0
                if number:
                    self._inputs[number] = recipe
                return struct.pack("B", number) + ",".join(recipe.types).encode()
            case b"S":
                self.streaming = bool(self._outputs or self._inputs)
                return bytes([self.streaming])
            case b"P":
                self.streaming = False
                return b"\1"
            case b"U" if body and body[0] in self._inputs:
                self._take(self._inputs[body[0]].unpack(body[1:]))
        return None

    def _take(self, inputs: Readings) -> None:
        """Obey the speed slider. The virtual robot has no outputs or registers to set."""
        if int(inputs.get("speed_slider_mask", [0])[0]) & 1:
            try:
                self._box.set_slider(inputs.get("speed_slider_fraction", [0.0])[0])
            except Refusal as refusal:
                self._box.say(str(refusal))
