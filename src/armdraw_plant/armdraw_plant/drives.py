"""What turns one driver cycle's command into a torque for each of its 1 ms steps.

A *span* is a cycle's reference, (4, dof): position and velocity at its start, then at its end.
Each drive's ``cycle`` steps the physics and returns the mean applied torque, (dof,), N m.
"""

import math
import time
from collections import deque
from itertools import pairwise

import numpy as np

from armdraw_controllers.controller import TorqueController
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.dynamics import Dynamics
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings

VELOCITY_GAIN = 700.0
POSITION_GAIN = 200.0
INTEGRAL_GAIN = 25.0
"""The servo's cascade, each in 1/s. The mass matrix scales it, so every joint behaves alike."""

RECOVERY_SPEED = 0.3
"""The servo closes a large error at this speed, rad/s, from which its motors can stop in time."""

FASTEST_COMMAND = 20.0
"""The robot ignores a position that it could reach only faster than this, rad/s."""


def _span_weights(steps: int) -> Array:
    """Return (3, steps + 1, 4): what makes positions, rates and accelerations from a span."""
    unit = np.eye(4)
    times = STEP * np.arange(steps + 1.0)
    return np.array(Spline(times[[0, -1]], unit[[0, 2]], unit[[1, 3]]).sample(times))


def _setpoint_weights(steps: int, lag: float) -> Array:
    """Return (steps + 2, 6): the lagged setpoints of steps -1 to ``steps``.

    They are linear in the span and in the two setpoints that the cycle before left. The lag is
    exact for a command that is linear within each step.
    """
    commands = np.pad(_span_weights(steps)[0], ((0, 0), (0, 2)))
    decay = math.exp(-STEP / lag) if lag else 0.0
    newer = 1 - lag * (1 - decay) / STEP
    setpoints = list(np.eye(6)[4:])
    for before, after in pairwise(commands):
        setpoints.append(decay * setpoints[-1] + (1 - decay - newer) * before + newer * after)
    return np.array(setpoints)


def _servo_weights(steps: int, lag: float) -> tuple[Array, Array]:
    """Return what makes the setpoints, and the accelerations that are fed forward."""
    setpoints = _setpoint_weights(steps, lag)
    # These differences are the velocity and acceleration that semi-implicit Euler sees.
    velocities = np.diff(setpoints, axis=0) / STEP
    return setpoints, np.diff(velocities, axis=0) / STEP + VELOCITY_GAIN * velocities[:-1]


class Servo:
    """The robot's own position loop: a delay, a lag, and a stiff torque law on the nominal model.

    Attributes:
        ignoring: Whether the last command was too far from the one before it to be obeyed.
        lagging: The lag is that of ``servoj``. Clear this while the robot plays points itself.
    """

    def __init__(
        self, physics: Physics, dynamics: Dynamics, settings: PlantSettings, steps: int
    ) -> None:
        self._physics, self._dynamics, self._steps = physics, dynamics, steps
        self._delay = settings.servo_delay_cycles
        self._weights = [_servo_weights(steps, lag) for lag in (0.0, settings.servo_lag_s)]
        self.lagging = True
        self._recovery = np.full(dynamics.dof, RECOVERY_SPEED / POSITION_GAIN)
        self._integral = np.zeros(dynamics.dof)
        self.reset(physics.measure()[0])

    def reset(self, q: Array) -> None:
        """Forget earlier commands and stand at ``q``."""
        rest = np.zeros_like(q)
        self._state = np.array([q, rest, q, rest, q, q])
        self._accepted = self._state[:2].copy()
        self._delayed = deque([self._accepted] * self._delay)
        self.ignoring = False

    def cycle(self, span: Array) -> Array:
        """Head for the end of ``span`` from the end of the last one."""
        reach = FASTEST_COMMAND * self._steps * STEP
        self.ignoring = not np.abs(span[2] - self._accepted[0]).max() <= reach
        self._accepted = self._accepted * [[1.0], [0.0]] if self.ignoring else span[2:]
        self._delayed.append(self._accepted)
        state = self._state
        state[:2] = state[2:4]
        state[2:4] = self._delayed.popleft()
        setpoints, accelerations = (weights @ state for weights in self._weights[self.lagging])
        state[4:] = setpoints[-2:]
        return self._track(setpoints[1:-1], accelerations)

    def _track(self, setpoints: Array, accelerations: Array) -> Array:
        measure, step = self._physics.measure, self._physics.step
        q, v = measure()
        mass = self._dynamics.mass_matrix(q)
        torques = accelerations @ mass + self._dynamics.inverse_dynamics(q, v, self._integral)
        damping = VELOCITY_GAIN * mass
        most, least = self._recovery, -self._recovery
        total = np.zeros_like(q)
        for setpoint, torque in zip(setpoints, torques, strict=True):
            q, v = measure()
            error = np.minimum(np.maximum(setpoint - q, least), most)
            total += step(torque + damping.dot(POSITION_GAIN * error - v))
        if (np.abs(error) < most).all():
            gain = INTEGRAL_GAIN * POSITION_GAIN * VELOCITY_GAIN
            self._integral += gain * self._steps * STEP * error
        return total / self._steps


class PluginDrive:
    """A torque plugin in the servo's place. ``computing`` is its time in the last cycle, s."""

    def __init__(self, physics: Physics, plugin: TorqueController, steps: int) -> None:
        self._physics, self._plugin, self._steps = physics, plugin, steps
        self._weights = _span_weights(steps)[:, :-1]
        self.computing = 0.0

    def cycle(self, span: Array) -> Array:
        """Follow the cubic through ``span``."""
        total, self.computing = np.zeros(span.shape[1]), 0.0
        for reference in zip(*(self._weights @ span), strict=True):
            state, began = self._physics.measure(), time.perf_counter()
            torque = self._plugin.torque(*state, *reference)
            self.computing += time.perf_counter() - began
            total += self._physics.step(torque)
        return total / self._steps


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

    def cycle(self, command: Array) -> Array:
        """Apply an earlier ``command``, N m, but none from before the one applied last."""
        self._recent.appendleft(command)
        jitter = int(self._random.integers(self._settings.effort_jitter_cycles + 1))
        self._age = min(self._age + 1, self._settings.effort_delay_cycles + jitter)
        total = np.zeros_like(command)
        for _ in range(self._steps):
            gravity = self._dynamics.gravity(self._physics.measure()[0])
            total += self._physics.step(self._recent[self._age] + gravity)
        return total / self._steps
