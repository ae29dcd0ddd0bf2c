"""What turns one driver cycle's command into a torque for each of its 1 ms steps.

A *span* is a cycle's reference, (4, dof): position and velocity at its start, then at its end.
Each drive's ``cycle`` steps the physics and returns each step's applied torque, (dof,), N m.
"""

import math
import time
from collections import deque

import numpy as np

from armdraw_controllers.controller import TorqueController
from armdraw_core.spline import Spline
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.dynamics import Dynamics
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings

VELOCITY_GAIN = 700.0
POSITION_GAIN = 200.0
INTEGRAL_GAIN = 25.0
"""The servo's cascade, each in 1/s. The mass matrix scales it, so every joint behaves alike."""

SMALL_ERROR = 0.0015
"""Within this, rad, the cascade is linear. A larger error it would close too fast to stop."""

BRAKING_SHARE = 0.5
"""So it closes that at the speed from which this share of its spare torque can stop the arm."""

SAME_POSE = 0.01
"""The servo keeps its mass matrix until the joints have turned this far, rad."""

FASTEST_COMMAND = 20.0
"""The robot ignores a position that it could reach only faster than this, rad/s."""


def _within(values: Array, bound: float) -> bool:
    """Tell whether all of a few values are within ±``bound``, faster than NumPy can."""
    listed = values.tolist()
    return math.hypot(*listed) <= bound or all(abs(value) <= bound for value in listed)


def _span_weights(steps: int) -> Array:
    """Return (3, steps + 1, 4): what makes positions, rates and accelerations from a span."""
    unit = np.eye(4)
    times = STEP * np.arange(steps + 1.0)
    return np.array(Spline(times[[0, -1]], unit[[0, 2]], unit[[1, 3]]).sample(times))


def _servo_weights(steps: int, lag: float, settings: PlantSettings) -> Array:
    """Return (7 + steps, 7): what a servo's state becomes in a cycle, and each step's demand.

    The state is the span, the lag's output, and the last two setpoints. A demand is the
    acceleration that the cascade would ask of a joint which stood at zero. The lag is exact for a
    command that is linear within each step, and the resonance is in central differences.
    """
    state = np.eye(7)
    commands = _span_weights(steps)[0] @ state[:4]
    decay = math.exp(-STEP / lag) if lag else 0.0
    newer = 1 - lag * (1 - decay) / STEP
    turn = 2 * math.pi * (settings.servo_resonance_hz or 0.0) * STEP
    drag = settings.damping * turn
    lagged, setpoints = state[4], [*state[5:]]
    for step in range(steps):
        before, now = setpoints[-2:]
        rung = (turn**2 * (lagged - now) + 2 * now - (1 - drag) * before) / (1 + drag)
        lagged = decay * lagged + (1 - decay - newer) * commands[step] + newer * commands[step + 1]
        setpoints.append(rung if turn else lagged)
    # These differences are the velocity and acceleration that semi-implicit Euler sees.
    velocities = np.diff(setpoints, axis=0) / STEP
    wanted = velocities[:-1] + POSITION_GAIN * np.array(setpoints[1:-1])
    demands = np.diff(velocities, axis=0) / STEP + VELOCITY_GAIN * wanted
    return np.vstack([state[2:4], state[2:4], lagged, setpoints[-2:], demands])


class Servo:
    """The robot's own position loop: delay, lag, resonance, and a stiff law on the nominal model.

    Attributes:
        ignoring: Whether the last command was too far from the one before it to be obeyed.
        lagging: The lag is that of ``servoj``. Clear this while the robot plays points itself.
    """

    def __init__(
        self, arm: Arm, physics: Physics, dynamics: Dynamics, settings: PlantSettings, steps: int
    ) -> None:
        self._arm, self._physics, self._dynamics, self._steps = arm, physics, dynamics, steps
        self._delay = settings.servo_delay_cycles
        self._weights = [_servo_weights(steps, lag, settings) for lag in (0, settings.servo_lag_s)]
        self.lagging = True
        self._cascade = VELOCITY_GAIN * np.kron([POSITION_GAIN, 1.0], np.eye(dynamics.dof))
        self._integral = np.zeros(dynamics.dof)
        self._integral_step = np.full(
            dynamics.dof, INTEGRAL_GAIN * POSITION_GAIN * VELOCITY_GAIN * steps * STEP
        )
        self.reset(physics.measure()[0])

    def reset(self, q: Array) -> None:
        """Forget earlier commands and stand at ``q``."""
        rest = np.zeros_like(q)
        self._state = np.array([q, rest, q, rest, q, q, q])
        self._accepted = self._state[:2].copy()
        self._delayed = deque([self._accepted] * self._delay)
        self.ignoring = False
        self._model(q)

    def _model(self, q: Array) -> None:
        self._modelled_at, self._mass = q.tolist(), self._dynamics.mass_matrix(q)
        self._feedback = self._mass.dot(self._cascade)

    def cycle(self, span: Array) -> list[Array]:
        """Head for the end of ``span`` from the end of the last one."""
        reach = FASTEST_COMMAND * self._steps * STEP
        self.ignoring = not _within(span[2] - self._accepted[0], reach)
        self._accepted = self._accepted * [[1.0], [0.0]] if self.ignoring else span[2:]
        self._delayed.append(self._accepted)
        self._state[2:4] = self._delayed.popleft()
        q, v = self._physics.measure()
        if math.dist(q.tolist(), self._modelled_at) > SAME_POSE:
            self._model(q)
        error, mass = self._state[-1] - q, self._mass
        rows = self._weights[self.lagging].dot(self._state)
        before, self._state, demands = self._state, rows[:7], rows[7:]
        if _within(error, SMALL_ERROR):
            self._integral += self._integral_step * error
        else:
            demands -= VELOCITY_GAIN * POSITION_GAIN * self._excess(error, q, mass, before)
        torques = demands.dot(mass) + self._dynamics.inverse_dynamics(q, v, self._integral)
        feedback, read, step = self._feedback.dot, self._physics.read, self._physics.step
        return [step(torque - feedback(read())) for torque in torques]

    def _excess(self, error: Array, q: Array, mass: Array, before: Array) -> Array:
        """Return how much of a large error each step leaves for later, (steps, dof), rad.

        ``before`` is the state at the cycle's start. The setpoint's own speed counts too.
        """
        spare = np.maximum(self._arm.max_torque - np.abs(self._dynamics.gravity(q)), 1e-9)
        # Braking along the error at ``braking`` times it, 1/s², takes that share of a motor.
        braking = BRAKING_SHARE / max((np.abs(mass.dot(error)) / spare).max(), 1e-9)
        elapsed = STEP * np.arange(self._steps)[:, None]
        speeds = (math.sqrt(2 * braking) - braking * elapsed) * np.abs(error)
        first, last = (np.abs(state[-1] - state[-2]) / STEP for state in (before, self._state))
        own = np.linspace(first, last, self._steps, endpoint=False)
        speeds = np.minimum(speeds, self._arm.max_velocity) - own
        speeds = np.maximum(speeds, SMALL_ERROR * POSITION_GAIN)
        closed = speeds / POSITION_GAIN + STEP * (speeds.cumsum(axis=0) - speeds)
        return error - np.clip(error, -closed, closed)


class PluginDrive:
    """A torque plugin in the servo's place. ``computing`` is its time in the last cycle, s."""

    def __init__(self, physics: Physics, plugin: TorqueController, steps: int) -> None:
        self._physics, self._plugin, self._steps = physics, plugin, steps
        self._weights = _span_weights(steps)[:, :-1]
        self.computing = 0.0

    def cycle(self, span: Array) -> list[Array]:
        """Follow the cubic through ``span``."""
        applied, self.computing = [], 0.0
        for reference in zip(*(self._weights @ span), strict=True):
            state, began = self._physics.measure(), time.perf_counter()
            torque = self._plugin.torque(*state, *reference)
            self.computing += time.perf_counter() - began
            applied.append(self._physics.step(torque))
        return applied


class EffortDrive:
    """Torques from outside, which come late, plus the gravity that the robot adds itself."""

    def __init__(
        self, physics: Physics, dynamics: Dynamics, settings: PlantSettings, steps: int
    ) -> None:
        self._physics, self._dynamics, self._steps = physics, dynamics, steps
        self._settings = settings
        self.reset()

    def reset(self) -> None:
        """Forget earlier commands."""
        longest = self._settings.effort_delay_cycles + self._settings.effort_jitter_cycles
        self._recent = deque([np.zeros(self._dynamics.dof)] * (longest + 1), longest + 1)
        self._age = longest
        self._random = np.random.default_rng(self._settings.seed)

    def cycle(self, command: Array) -> list[Array]:
        """Apply an earlier ``command``, N m, but none from before the one applied last."""
        self._recent.appendleft(command)
        jitter = int(self._random.integers(self._settings.effort_jitter_cycles + 1))
        self._age = min(self._age + 1, self._settings.effort_delay_cycles + jitter)
        late, physics, gravity = self._recent[self._age], self._physics, self._dynamics.gravity
        return [physics.step(late + gravity(physics.measure()[0])) for _ in range(self._steps)]
