"""A UR control box's decisions: the program's state, the safety stop and the pendant's buttons."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal, RunFailure
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_plant.plant_settings import PlantSettings
from armdraw_virtual.external_control import ExternalControl, Mode
from armdraw_virtual.identity import identity_of
from armdraw_virtual.motion import ScriptMotion

BOOTED_FOR = 100.0
"""Where the robot's clock starts, s. The driver takes a robot under 40 s to be booting."""

START_TIME = 0.1
"""From Play until the program connects, or goes on after a pause, s."""

PAUSE_TIME = 0.2
"""After Pause, speed scaling falls to zero over this time, s."""

JOG_SPEED = 0.5
"""Of the fastest joint, rad/s."""

OVERSPEED = 1.1
"""Under torque, a joint over this multiple of its top speed causes a protective stop."""


class State(IntEnum):
    """The program's state, by its number in RTDE."""

    STOPPED = 1
    PLAYING = 2
    PAUSING = 3
    PAUSED = 4
    RESUMING = 5


class ControlBox:
    """A robot that is powered on, with External Control loaded. It has no sockets and no clock.

    Call ``tick`` once a cycle. A button that cannot act raises a ``Refusal``. ``timeout`` is
    ``ExternalControl``'s, and ``say`` is given what a pendant would show.

    Attributes:
        time: The robot's clock, s.
        program: The program's present run, or None while it is stopped.
        slider: The speed slider, 0.01 to 1.
        plugged: Whether the network cable is in.
        settings: What programs have set, such as the payload, by its name in RTDE.
        stalls: The driver's silences that only a longer ``timeout`` has survived, s.
        message: The last thing said.
    """

    def __init__(
        self,
        cell: Cell,
        plant: PlantSettings,
        start: Array,
        timeout: float = 0.0,
        say: Callable[[str], None] = print,
    ) -> None:
        self.cell = cell
        self.identity = identity_of(cell.arm)
        self.motion = ScriptMotion(cell, plant, start)
        self.time = self._since = BOOTED_FOR
        self.state = State.STOPPED
        self.program: ExternalControl | None = None
        self.protective_stopped = False
        self.slider = 1.0
        self.plugged = True
        self.settings: dict[str, list[float]] = {}
        self.stalls: list[float] = []
        self.message = ""
        self._timeout, self._say = timeout, say
        self._jog_target: Array | None = None

    @property
    def scaling(self) -> float:
        """The robot's own speed scaling, 0 to 1. The driver multiplies it by the slider."""
        if self.state == State.PAUSING:
            return max(0.0, 1 - (self.time - self._since) / PAUSE_TIME)
        return float(self.state == State.PLAYING)

    @property
    def wants_driver(self) -> bool:
        """Whether a program has started, and is now to connect to the driver."""
        waiting = self.program is not None and not self.program.connected
        return waiting and self.state == State.PLAYING and self.time >= self._since + START_TIME

    @property
    def at_rest(self) -> bool:
        """Whether the arm stands, with no jog under way."""
        return self.motion.at_rest and self._jog_target is None

    def say(self, message: str) -> None:
        """Show a message on the pendant."""
        self.message = message
        self._say(message)

    def tick(self, elapsed: float) -> None:
        """Take the cycle that is due ``elapsed`` s after the start, skipping any before it."""
        missed = max(0, round((BOOTED_FOR + elapsed - self.time) / self.motion.period) - 1)
        self.time = BOOTED_FOR + elapsed
        if self.state == State.PAUSING and not self.scaling:
            self._become(State.PAUSED)
        elif self.state == State.RESUMING and self.time >= self._since + START_TIME:
            self._become(State.PLAYING)
        if self._run_program(missed):
            self._guard_limits()
        elif self._jog_target is None:
            self.motion.brake()
        else:
            self.motion.head_for(self._jog_target, JOG_SPEED)
            if self.motion.at_rest:
                self._jog_target = None

    def play(self) -> None:
        """Start the program, which asks the driver for its script, or go on after a pause."""
        self._refuse_if_protective_stopped()
        if self.state == State.STOPPED:
            self._start(ExternalControl(self.cell.arm, self.motion, self._timeout, self.say))
        elif self.state in (State.PAUSING, State.PAUSED):
            self._jog_target = None
            self._become(State.RESUMING)
            self.say("Playing again.")

    def run_script(self, script: bytes) -> None:
        """Run a script that a headless driver sent, in place of any program."""
        program = ExternalControl(self.cell.arm, self.motion, self._timeout, self.say)
        program.load(script)
        self._refuse_if_protective_stopped()
        self._start(program)

    def pause(self) -> None:
        """Slow the program to a halt. It stays connected, so the driver takes it to be running."""
        if self.state == State.STOPPED:
            raise Refusal("No program is playing. Press Play first.")
        if self.state in (State.PLAYING, State.RESUMING):
            self._become(State.PAUSING if self.state == State.PLAYING else State.PAUSED)
            self.say("Paused.")

    def stop(self, reason: str = "") -> None:
        """End the program, which closes its connections."""
        if self.program:
            self.program = None
            self._become(State.STOPPED)
            self.say(f"Stopped. {reason}".strip())

    def protective_stop(self, reason: str = "") -> None:
        """Brake at once and pause the program, as after a collision."""
        self.protective_stopped = True
        self._jog_target = None
        if self.program:
            self._become(State.PAUSED)
        self.say(f"Protective stop. {reason}".strip())

    def unlock(self) -> None:
        """End a protective stop. The program stays paused until Play."""
        if self.protective_stopped:
            self.protective_stopped = False
            self.say("Unlocked.")

    def set_slider(self, fraction: float) -> None:
        """Move the speed slider."""
        if not 0.01 <= fraction <= 1:
            raise Refusal(f"The speed slider goes from 0.01 to 1, not to {fraction:g}.")
        if fraction != self.slider:
            self.slider = fraction
            self.say(f"The speed slider is at {fraction:.0%}.")

    def pull_cable(self) -> None:
        """Unplug the network. Nothing crosses it, not even the closing of a connection."""
        self.plugged = False
        self.say("The cable is out.")

    def plug_cable(self) -> None:
        """Plug the network in again."""
        self.plugged = True
        self.say("The cable is in.")

    def forget_stalls(self, count: int) -> None:
        """Drop the first ``count`` of ``stalls``."""
        del self.stalls[:count]

    def jog(self, q: ArrayLike) -> None:
        """Start to move the arm to the joints ``q``, (6,) in rad, as a person would."""
        by_hand = self.program is not None and self.program.freedrive
        if self.state not in (State.STOPPED, State.PAUSED) and not by_hand:
            raise Refusal("The program has the arm. Press Stop, or switch freedrive on, to jog.")
        arm, target = self.cell.arm, np.array(q, dtype=float)
        if target.shape != (arm.dof,) or not ((arm.lower <= target) & (target <= arm.upper)).all():
            raise Refusal(f"A jog needs {arm.dof} angles in radians, within the joints' limits.")
        self._jog_target = target
        x, y, z = (1000 * self.cell.pen_pose(target)[:3, 3]).round(1) + 0.0
        self.say(f"Jogging the pen to x {x:.1f}, y {y:.1f}, z {z:.1f} mm on the paper.")

    def jog_by(self, turns: ArrayLike) -> None:
        """Jog each joint by an angle, (6,) in rad."""
        self.jog(self._jog_origin() + np.asarray(turns))

    def jog_pen(self, shift: ArrayLike) -> None:
        """Jog the pen's tip by (x, y, z) along the paper's axes, m, without turning the pen."""
        origin = self._jog_origin()
        pose = self.cell.pen_pose(origin)
        pose[:3, 3] += np.asarray(shift)
        target = self.cell.joints_for(pose[None], origin)[0]
        if np.isnan(target).any():
            raise Refusal("The pen cannot reach that far. Jog it back toward the robot.")
        self.jog(target)

    def _jog_origin(self) -> Array:
        return self.motion.aim if self._jog_target is None else self._jog_target

    def _become(self, state: State) -> None:
        self.state, self._since = state, self.time

    def _start(self, program: ExternalControl) -> None:
        program.settings = self.settings  # The payload and such stay set after a program ends.
        program.stalls = self.stalls
        self.program, self._jog_target = program, None
        self._become(State.PLAYING)
        self.say("Playing.")

    def _refuse_if_protective_stopped(self) -> None:
        if self.protective_stopped:
            raise Refusal("The robot is in a protective stop. Unlock it first.")

    def _run_program(self, missed: int) -> bool:
        """Tell whether the program had the arm in this cycle."""
        if self.program is None:
            return False
        if self.state in (State.PAUSED, State.RESUMING):
            self.program.suspend()
            return False
        if not self.program.freedrive:
            self._jog_target = None
        try:
            return self.program.cycle(missed, self.scaling * self.slider)
        except RunFailure as failure:
            self.stop(str(failure))
            return False

    def _guard_limits(self) -> None:
        if self.motion.at_rest:
            return
        arm, q, v = self.cell.arm, self.motion.plant.q, self.motion.plant.v
        past = ((q > arm.upper) & (v > 0.01)) | ((q < arm.lower) & (v < -0.01))
        if self.program and self.program.mode == Mode.TORQUE:
            past |= np.abs(v) > OVERSPEED * arm.max_velocity
        if past.any():
            self.protective_stop(f"{arm.joint_names[past.argmax()]} is too far or too fast.")
