"""What the driver's External Control script does on a robot: its modes, limits and time-outs."""

import math
import struct
from collections.abc import Callable, Iterator
from enum import IntEnum

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_plant.drives import FASTEST_COMMAND
from armdraw_plant.point_queue import Point, PointQueue
from armdraw_virtual.motion import ScriptMotion
from armdraw_virtual.script import Address, driver_addresses, queue_timeout

MESSAGE = struct.Struct(">8i")
"""On the reverse socket: the next read's time-out in ms, six values, and the mode."""

SCRIPT_COMMAND = struct.Struct(">28i")
"""On the script command socket: the command, then its values."""

POINT = struct.Struct(">21i")
"""On the trajectory socket: positions, velocities, accelerations, duration, and two types."""

REPLY = struct.Struct(">i")
"""On the trajectory socket, from the robot: how a trajectory ended."""

SPLINE, CUBIC, QUINTIC = 51, 1, 2
"""The type of a point's motion, and those of its spline."""

START, CANCEL = 1, -1
"""What a message in the mode ``FORWARD`` can ask for."""

SCALE = 1e6
"""Values travel as whole numbers, multiplied by this."""

SPEEDJ_ACCELERATION = 40.0
"""In rad/s²."""

FRICTION_COMPENSATION = np.array([[0.9, 0.9, 0.8, 0.9, 0.9, 0.9], [0.8, 0.8, 0.7, 0.8, 0.8, 0.8]])
"""The shares of viscous and of dry friction that a robot cancels under torque, by default."""


class Mode(IntEnum):
    """The control modes that the virtual robot has, by their numbers on the reverse socket."""

    STOPPED = -2
    IDLE = 0
    SERVOJ = 1
    SPEEDJ = 2
    FORWARD = 3
    FREEDRIVE = 6
    TORQUE = 8


class Command(IntEnum):
    """The script commands that the virtual robot takes."""

    ZERO_FORCE_SENSOR = 0
    SET_PAYLOAD = 1
    SET_FRICTION_SCALES = 11
    SET_TARGET_PAYLOAD = 12


class ExternalControl:
    """One run of the program. A ``RunFailure`` from any method ends it.

    A ``timeout`` (s) above zero lengthens the driver's own. The arm then waits for a late
    command, where a real one would carry on at its speed. Each wait that a real robot would not
    have survived is reported to ``say``.

    Attributes:
        addresses: Where the script connects, or None until the driver has sent the script.
        connected: Whether its connections are open.
        freedrive: Whether a person may move the arm by hand.
        settings: What script commands have set, by its name in RTDE.
        stalls: Each such wait, s.
    """

    def __init__(
        self,
        arm: Arm,
        motion: ScriptMotion,
        timeout: float,
        say: Callable[[str], None],
    ) -> None:
        self._arm, self._motion, self._say = arm, motion, say
        self.addresses: dict[str, Address] | None = None
        self.connected = False
        self.mode = Mode.IDLE
        self.freedrive = False
        self.settings: dict[str, list[float]] = {}
        self.stalls: list[float] = []
        self._longer_timeout = timeout
        self._drivers_timeout = math.inf  # The first read waits for ever.
        self._queue_timeout = self._silence = 0.0
        self._owed_cycles = 0
        self._target = motion.plant.q
        self._values = np.zeros(arm.dof)
        self._compensation = FRICTION_COMPENSATION
        self._fresh = self._commanded = self._ignoring = False
        self._unread_messages, self._unread_commands = bytearray(), bytearray()
        self._queue, self._unread_points = PointQueue(arm.dof, motion.period, say), bytearray()

    def load(self, script: bytes) -> None:
        """Take what differs between External Control scripts, or refuse another script."""
        self.addresses, self._queue_timeout = driver_addresses(script), queue_timeout(script)

    def hear(self, data: bytes) -> None:
        """Take bytes from the reverse socket."""
        for timeout_ms, *values, mode in _records(self._unread_messages, data, MESSAGE):
            if self._silence > self._drivers_timeout + 1e-9:
                self.stalls.append(self._silence)
                self._say(
                    f"The driver sent nothing for {1000 * self._silence:.0f} ms. A real robot "
                    f"would have ended its program after {1000 * self._drivers_timeout:g} ms."
                )
            self._silence = 0.0
            self._drivers_timeout = timeout_ms / 1000 if timeout_ms > 0 else math.inf
            if mode == Mode.FORWARD:
                self._drivers_timeout = max(self._drivers_timeout, self._queue_timeout)
            self._fresh = True
            if mode != self.mode:
                self._enter(mode)
            if mode == Mode.SERVOJ:
                self._aim_at(np.array(values) / SCALE)
            elif mode == Mode.FORWARD and values[0] == START:
                self._queue.start(values[1])
            elif mode == Mode.FORWARD and values[0] == CANCEL:
                self._queue.cancel()
            elif mode == Mode.FREEDRIVE and values[0] in (1, -1):
                self.freedrive = values[0] == 1
                self._say(f"Freedrive is {'on' if self.freedrive else 'off'}.")
            elif mode in (Mode.SPEEDJ, Mode.TORQUE):
                self._values, self._commanded = np.array(values) / SCALE, True

    def hear_points(self, data: bytes) -> None:
        """Take bytes from the trajectory socket."""
        for *values, duration, spline, motion in _records(self._unread_points, data, POINT):
            if motion != SPLINE or spline not in (CUBIC, QUINTIC):
                raise RunFailure("The virtual robot plays only cubic and quintic joint splines.")
            state = np.reshape(values, (3, -1)) / SCALE
            self._queue.points.append(Point(duration / SCALE, state, spline == QUINTIC))

    def take_reply(self) -> bytes:
        """Return what is to be sent on the trajectory socket, if anything."""
        return REPLY.pack(self._queue.replies.popleft()) if self._queue.replies else b""

    def hear_command(self, data: bytes) -> None:
        """Take bytes from the script command socket."""
        for command, *whole in _records(self._unread_commands, data, SCRIPT_COMMAND):
            values = [value / SCALE for value in whole]
            if command in (Command.SET_PAYLOAD, Command.SET_TARGET_PAYLOAD):
                inertia = values[4:10] if command == Command.SET_TARGET_PAYLOAD else [0.0] * 6
                self.settings.update(
                    payload=values[:1], payload_cog=values[1:4], payload_inertia=inertia
                )
            elif command == Command.SET_FRICTION_SCALES:
                self._compensation = np.clip(np.reshape(values[:12], (2, 6)), 0, 1)
            elif command == Command.ZERO_FORCE_SENSOR:
                self._motion.plant.zero_sensor()
            else:
                self._say(f"The virtual robot has no script command {command}, and ignores it.")

    def suspend(self) -> None:
        """Spend a cycle paused. The time-out does not run, and the last command is dropped."""
        self._queue.stand()
        self._fresh = self._commanded = False
        self._silence, self._owed_cycles = 0.0, 0

    def cycle(self, missed: int, scaling: float) -> bool:
        """Move the arm as commanded, and tell whether any command was in control of it.

        ``missed`` is how many cycles the virtual robot itself was held up. They do not count
        towards the driver's time-out. ``scaling``, 0 to 1, slows commanded speeds.
        """
        fresh, self._fresh = self._fresh, False
        self._silence = 0.0 if fresh else self._silence + self._motion.period
        timeout = max(self._drivers_timeout, self._longer_timeout)
        if self._silence > timeout + 1e-9:
            raise RunFailure(
                f"The driver sent nothing for {1000 * timeout:g} ms. "
                "If this computer is busy, lengthen that with --timeout."
            )
        if self._queue.busy:
            self._motion.play(*self._queue.cycle(self._motion.plant.q, scaling))
            return True
        if not self._commanded:
            return False
        if self.mode == Mode.SERVOJ:
            self._servo(fresh, missed)
        elif self._silence > self._drivers_timeout:
            pass  # Only a longer time-out gets here. The arm waits for the next command.
        elif self.mode == Mode.TORQUE:
            self._motion.push(self._values, self._compensation)
        else:
            top = self._arm.max_velocity
            speeds = np.clip(self._values * scaling, -top, top)
            self._motion.speed_toward(speeds, SPEEDJ_ACCELERATION)
        return True

    def _enter(self, mode: int) -> None:
        if mode == Mode.STOPPED:
            raise RunFailure("The driver handed back control.")
        if mode not in tuple(Mode):
            raise RunFailure(f"The virtual robot has no control mode {mode}.")
        self._queue.leave()
        if self.freedrive:
            self._say("Freedrive is off.")
        self.mode, self._target = Mode(mode), self._motion.plant.q
        self.freedrive = self._commanded = False

    def _aim_at(self, target: Array) -> None:
        """Take a target, unless it is too far from both the last one and the arm."""
        reach = FASTEST_COMMAND * self._motion.period
        step = np.abs(target - self._target).max()
        if step > reach:
            step = min(step, np.abs(target - self._motion.plant.q).max())
        # A late target may be further off, by the arm's travel in the cycles that it waited.
        ignoring = step > reach + self._owed_cycles * self._stride()
        if ignoring and not self._ignoring:
            self._say(
                f"Speed limit: a target is {step:.3f} rad away, over the {reach:g} rad of one "
                "cycle. Targets are ignored until a nearer one comes."
            )
        self._ignoring = ignoring
        if not ignoring:
            self._target, self._commanded = target, True

    def _stride(self) -> float:
        """How far the fastest joint goes in a cycle at its present speed, rad."""
        return np.abs(self._motion.velocity).max() * self._motion.period

    def _servo(self, fresh: bool, missed: int) -> None:
        motion = self._motion
        self._owed_cycles += missed
        if not fresh and self._longer_timeout:
            self._owed_cycles += 1
            return
        if not fresh and not motion.at_rest:
            self._target = self._target + motion.velocity * motion.period
        # The driver's clock ran on while the arm's stood, so its target may be several cycles
        # ahead. The arm makes those cycles up, on a straight line and at its present speed.
        cycles = 1
        if fresh and self._owed_cycles:
            strides = np.abs(self._target - motion.aim).max() / max(self._stride(), 1e-9)
            cycles = min(max(round(strides), 1), 1 + self._owed_cycles)
            self._owed_cycles += 1 - cycles
            # If the virtual robot itself was just held up, the target may still be an old one.
            if not missed:
                self._owed_cycles //= 2
        for left in range(cycles, 1, -1):
            motion.head_for(motion.aim + (self._target - motion.aim) / left, self._arm.max_velocity)
        motion.head_for(self._target, self._arm.max_velocity)


def _records(unread: bytearray, data: bytes, layout: struct.Struct) -> Iterator[tuple[int, ...]]:
    """Add ``data`` to ``unread``, and take every whole record out of that."""
    unread += data
    whole = bytes(unread[: len(unread) - len(unread) % layout.size])
    del unread[: len(whole)]
    return layout.iter_unpack(whole)
