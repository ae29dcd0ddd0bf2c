"""A UR driver with its robot, without ROS: controllers, speed scaling, stops and faults."""

import contextlib
import math
from collections.abc import Sequence

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_controllers.following import Code, Follower, GoalEnd
from armdraw_controllers.gains import GainsSource
from armdraw_core.driver_timing import (
    IDLE_TIMEOUT,
    PLAYBACK_RATE,
    PLAYBACK_TIMEOUT,
    STREAMING_TIMEOUT,
)
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_plant.controller_manager import (
    EFFORT,
    MOTION_CONTROLLERS,
    PASSTHROUGH,
    PLAIN,
    POSITION,
    SCALED,
    after_step,
    after_switch,
)
from armdraw_plant.driver_loop import DriverLoop
from armdraw_plant.passthrough import Passthrough
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.point_queue import PointQueue
from armdraw_plant.rehearsal import Fault
from armdraw_plant.robot import SimulatedRobot
from armdraw_plant.stopper import Stopper

FIRST_STAMP = 1.0
"""Where the clock starts, s. To ROS, a stamp of zero means none."""

RESUME_STEP = 0.01
"""After a stop, speed scaling rises by this much in each of the driver's cycles."""

FAULTY_SLIDER = 0.3
"""Where the fault ``speed-slider`` puts the slider."""

QUEUE_CYCLES = 5
"""Under the passthrough controller, the robot waits so many cycles for the driver."""

FREEZE, BETWEEN_FREEZES = 0.11, 1.03
"""How long the fault ``late-driver`` holds the driver up, and how often, s."""

JITTER = 1e-9
"""The efforts change by this from cycle to cycle, N m, as a robot's currents never repeat."""

_DEACTIVATED = GoalEnd(Code.INVALID_GOAL, "The controller was deactivated.")


class SimulatedDriver:
    """Between cycles, ``robot`` holds the state that is stamped ``time``.

    Args:
        for_playback: The driver has the rate and the script that armdraw gives it for that.

    Attributes:
        period: Of the robot's cycle, s.
        loop: The driver's. Nothing is to be published after a cycle unless that ``runs``.
        followers: The trajectory controllers, by name.
        active: The name of the active motion controller, or None.
        slider: The speed slider, 0 to 1.
        protective_stop: While it is set, the arm stands still and scaling is 0.
        paused: Likewise, for the pendant's Pause. The program still counts as running.
        played: Whether the program has ever run. Until then, the driver says nothing of it.
        loaded: Each loaded motion controller's state when not active: inactive or unconfigured.
        states_lost: While it is set, the joint states are not to be published.
    """

    def __init__(
        self,
        cell: Cell,
        settings: PlantSettings,
        controller: str = "servo",
        start: Array | None = None,
        fault: Fault | None = None,
        gravity: bool = True,
        gains: GainsSource = None,
        active: str | None = SCALED,
        played: bool = True,
        for_playback: bool = False,
    ) -> None:
        self.arm = cell.arm
        self.period = 1 / self.arm.rate_hz
        start = np.array(self.arm.home if start is None else start, dtype=float)
        self.robot = SimulatedRobot(cell, settings, controller, start, gravity, gains)
        self.followers = {n: Follower(self.arm.joint_names, self.period) for n in (SCALED, PLAIN)}
        self.loop = DriverLoop(PLAYBACK_RATE if for_playback else self.arm.rate_hz, self.period)
        self._passthrough = Passthrough(self.arm.joint_names, 1 / self.loop.rate_hz)
        self._queue_timeout = PLAYBACK_TIMEOUT if for_playback else QUEUE_CYCLES * self.period
        self.followers[PASSTHROUGH] = self._passthrough
        self._queue = self._empty_queue()
        self.active: str | None = None
        self.slider = 1.0
        self.protective_stop = self.paused = False
        self.program_running = self.played = played
        self.loaded = dict.fromkeys(MOTION_CONTROLLERS, "inactive")
        self.stopper = Stopper(lambda: self.active, self._switch_for_stopper)
        self.states_lost = False
        self._can_lift = cell.can_lift
        self._fault, self._fault_time = fault, math.inf
        self._cycles = 0
        self._resumed = 1.0
        self._stop_outcome: GoalEnd | None = _DEACTIVATED
        self._frozen: tuple[tuple[Array, Array, Array], float] | None = None
        self._streamed = np.zeros((4, self.arm.dof))
        self._activate(active)

    @property
    def time(self) -> float:
        """The robot's clock, s."""
        return FIRST_STAMP + self._cycles * self.period

    @property
    def scaling(self) -> float:
        """The speed scaling of the next cycle, 0 to 1."""
        if self._frozen:
            return self._frozen[1]
        return 0.0 if self._halted else min(self.slider, self._resumed)

    @property
    def _halted(self) -> bool:
        return self.protective_stop or self.paused or not self.program_running

    @property
    def stopped(self) -> bool:
        """Whether the robot would obey no command."""
        return not self.scaling or bool(self._frozen) or bool(self.robot.failure)

    @property
    def readings(self) -> tuple[Array, Array, Array]:
        """The positions, velocities and efforts that the driver has read last, each (dof,)."""
        robot, old = self.robot, self._frozen[0] if self._frozen else self.loop.stale
        return old or (robot.q, robot.v, robot.torque + JITTER * (self._cycles % 3))

    @property
    def _state(self) -> tuple[Array, Array]:
        """The positions and velocities of ``readings``."""
        old = self._frozen or self.loop.stale
        return self.readings[:2] if old else (self.robot.q, self.robot.v)

    @property
    def following(self) -> bool:
        """Whether a trajectory is under way."""
        return self.active in self.followers and self.followers[self.active].moving

    def switch(self, activate: Sequence[str], deactivate: Sequence[str], strict: bool) -> None:
        """Switch controllers, or raise a ``Refusal`` and change nothing."""
        wanted = after_switch(self.active, activate, deactivate, strict, self.arm.robot)
        if wanted and self.loaded.get(wanted) != "inactive":
            raise Refusal(f"{wanted} is not loaded and configured.")
        if wanted != self.active or self.active in deactivate:
            self._activate(wanted)

    def change(self, step: str, name: str) -> None:
        """Load, configure or unload a controller, or raise a ``Refusal`` and change nothing."""
        state = "active" if name == self.active else self.loaded.get(name)
        if state := after_step(name, state, step):
            self.loaded[name] = state
        else:
            del self.loaded[name]

    def command(self, controller: str, values: Sequence[float]) -> None:
        """Give a forward controller the command that it repeats until the next."""
        if controller != self.active or not all(map(math.isfinite, values)):
            return
        if len(values) == self.arm.dof:
            self._command: Array | None = np.array(values, dtype=float)
        else:
            self._activate(None)

    def stop_program(self, with_result: bool = True) -> None:
        """Press Stop on the pendant. Old drivers left the running goal without a result."""
        if self.program_running:
            self.program_running = self.paused = False
            self._stop_outcome = _DEACTIVATED if with_result else None
            self._queue = self._empty_queue()
            self.stopper.program_stopped()

    def start_program(self) -> None:
        """Press Play. After a stop, the stopper brings back the controller that it took away."""
        self.paused = False
        if not self.program_running:
            self.program_running = self.played = True
            self.stopper.program_started()

    def freeze(self, duration: float) -> None:
        """Hold the driver up for ``duration``, s. A long freeze ends the robot's program."""
        self.loop.freeze(duration, self.readings)

    def pull_cable(self) -> None:
        """Cut the robot off. It stops, and the driver repeats its last readings."""
        self._frozen = self._frozen or (self.readings, self.scaling)

    def plug_cable(self) -> None:
        """Connect the robot again. The driver then learns that the program has ended."""
        if self._frozen:
            self._frozen = None
            self.stop_program()

    def jog(self, q: Array) -> None:
        """Move the arm by hand. An active controller keeps its target, and Play goes back to it.

        A person cannot jog a robot while its program plays. If it does play, this call just places
        the simulated arm, and a controller that is only holding a position holds the new one.
        """
        self.robot.place(q)
        if self.active and self.stopped:
            return
        self._stand()
        for follower in self.followers.values():
            if follower.goal is None:
                follower.hold(None)

    def cycle(self) -> None:
        """Let the active controller act on the current state, and simulate one period."""
        robot = self.robot
        self._talk_to_robot()
        span = self._reference()
        if self._queue.busy and not (self._halted or self._frozen or robot.failure):
            robot.follow(self._played_span())
        elif self.stopped or (self.active is None and robot.plugin):
            robot.brake()
            self._queue.stand()
            if self.active in (None, PASSTHROUGH):
                self._stand()
        elif self.active == EFFORT:
            robot.push(np.zeros(self.arm.dof) if self._command is None else self._command)
        else:
            robot.follow(span)
        if robot.failure and self.active in self.followers:
            self.followers[self.active].hold(GoalEnd(Code.INVALID_GOAL, robot.failure))
        self.stopper.cycle()
        self._cycles += 1
        self.loop.advance()
        self._resumed = min(1.0, self._resumed + RESUME_STEP * self.loop.runs) * (not self._halted)
        if self._fault:
            self._watch_for(self._fault)

    def _talk_to_robot(self) -> None:
        """Let the driver's loop run, if it does, and the robot notice if it is late."""
        if self._halted or self._frozen:
            return
        timeout = STREAMING_TIMEOUT if self.active else IDLE_TIMEOUT
        if self.active == PASSTHROUGH:
            timeout = self._queue_timeout
        if self.loop.runs:
            self._passthrough.exchange(self._queue, *self._state)
        elif self.loop.silence > timeout - 1e-9:
            self.stop_program()

    def _empty_queue(self) -> PointQueue:
        return PointQueue(self.arm.dof, self.period, lambda popup: None)

    def _played_span(self) -> Array:
        """Return the span (4, dof) that the robot makes of its queued points in this cycle."""
        shift, velocity = self._queue.cycle(self.robot.q, self.slider)
        self._streamed = np.array([*self._streamed[2:], self._streamed[2] + shift, velocity])
        self.robot.servo.lagging = False
        return self._streamed

    def _switch_for_stopper(self, name: str, on: bool) -> None:
        if on:
            with contextlib.suppress(Refusal):
                self.switch([name], [], strict=True)
        elif name == self.active:
            self._activate(None, self._stop_outcome)

    def _activate(self, name: str | None, outcome: GoalEnd | None = _DEACTIVATED) -> None:
        self.active, self._command = name, None
        for follower_name, follower in self.followers.items():
            follower.hold(outcome)
            follower.active = follower_name == name
        self._passthrough.reset()
        if not self._queue.busy:
            self._stand()

    def _stand(self) -> None:
        q = self.readings[0] if self.active else self.robot.q  # With none, the robot holds itself.
        rest = np.zeros(self.arm.dof)
        self._streamed = np.array([q, rest, q, rest])

    def _reference(self) -> Array:
        """Return the span (4, dof) that the active controller asks for in this cycle."""
        self.robot.servo.lagging |= self.active not in (None, PASSTHROUGH)
        if self.active in (SCALED, PLAIN):
            scaling = self.scaling if self.active == SCALED else 1.0
            follower = self.followers[self.active]
            now, ahead = follower.update(self.time, *self._state, scaling)
            if not self.loop.frozen:
                self._streamed = np.concatenate((now[:2], ahead[:2]))
        if self.loop.frozen and self.active in (SCALED, PLAIN, POSITION):
            q, v = self._streamed[2:]  # With no command, the robot carries on at its speed.
            self._streamed = np.array([q, v, q + v * self.period, v])
        elif self.active == POSITION and self._command is not None:
            # Streamed commands have no velocities. Estimate them from the parabola through the last
            # three positions.
            before, _, q, v = self._streamed
            ahead = (3 * self._command - 4 * q + before) / (2 * self.period)
            self._streamed = np.array([q, v, self._command, ahead])
        return self._streamed

    def _watch_for(self, fault: Fault) -> None:
        """Note when the pen first touches the paper, and cause the fault once it is due."""
        if self._fault_time == math.inf and self.robot.has_moved:
            physics = self.robot.physics
            low = physics.link_pose("pen_tip", "paper")[2, 3] < INK_HEIGHT
            if low or (physics.pen and physics.pen.depth) or not self._can_lift:
                self._fault_time = self.time + fault.after
        if self.time < self._fault_time:
            return
        self._fault = None
        match fault.kind:
            case "protective-stop":
                self.protective_stop = True
            case "speed-slider":
                self.slider = FAULTY_SLIDER
            case "lost-states":
                self.states_lost = True
            case "lost-force":
                self.robot.sensor.silent = True
            case "frozen-force":
                self.robot.sensor.frozen = True
            case "program-stop":
                self.stop_program()
            case "cable":
                self.pull_cable()
            case "late-driver":
                self.freeze(FREEZE)
                self._fault, self._fault_time = fault, self.time + BETWEEN_FREEZES
            case "stall":
                self.robot.physics.seize(0)
