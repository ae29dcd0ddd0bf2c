"""The simulated arm, moved as a UR controller moves it: to targets, at speeds or by torques."""

import numpy as np
from numpy.typing import ArrayLike

from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.point_queue import BRAKING
from armdraw_plant.robot import SimulatedRobot

SMOOTHING = 0.012
"""Targets pass two moving averages of this length, s, so that a missed one jolts no motor."""

SETTLING = 0.1
"""An arm that has kept its place for this long is at rest, s."""


def _span_weights(period: float) -> Array:
    """Return (4, n): what makes a cycle's span (see ``drives``) from the last n aims."""
    length = round(SMOOTHING / period)
    average = np.full(length, 1 / length)
    smooth = np.convolve(average, average)
    end = np.array([np.convolve(smooth, [0.5, 0.5]), np.convolve(smooth, [-1, 1]) / period])
    return np.vstack([np.pad(end, ((0, 0), (0, 1))), np.pad(end, ((0, 0), (1, 0)))])


class ScriptMotion:
    """Each of ``head_for``, ``speed_toward``, ``play``, ``brake`` and ``push`` takes one cycle.

    Joint vectors are (6,), in rad, rad/s and N m.

    Attributes:
        plant: The arm, with its measured state.
        aim: Where the servo was last told to go, before smoothing.
    """

    def __init__(self, cell: Cell, settings: PlantSettings, start: Array) -> None:
        self.plant = SimulatedRobot(cell, settings, "servo", start, gravity=True)
        self.period = 1 / cell.arm.rate_hz
        self.aim = start
        self._weights = _span_weights(self.period)
        self._aims = np.tile(start, (self._weights.shape[1], 1))
        self._smooth_velocity = self._rest = np.zeros_like(start)
        self._ramped_velocity: Array | None = None
        self._near = 1e-5 + 5 * settings.position_noise_rad
        self._still_for = SETTLING
        self._pushed = False

    @property
    def at_rest(self) -> bool:
        """Whether the arm has arrived at its aim and stands."""
        return self._still_for >= SETTLING

    @property
    def velocity(self) -> Array:
        """The velocity to go on from: the smoothed aim's, or the arm's if that is slower."""
        return min(self._smooth_velocity, self.plant.v, key=lambda v: v.dot(v))

    def head_for(self, target: Array, top_speed: ArrayLike) -> None:
        """Go straight toward ``target``, with no joint over ``top_speed``."""
        self._take_over()
        self._ramped_velocity, self.plant.servo.lagging = None, True
        step = target - self.aim
        cycles = (np.abs(step) / top_speed).max() / self.period
        self._follow(target if cycles <= 1 else self.aim + step / cycles)

    def speed_toward(self, wanted: Array, acceleration: float) -> None:
        """Change the velocity toward ``wanted``, with no joint over ``acceleration``, rad/s²."""
        self._take_over()
        velocity = self.velocity if self._ramped_velocity is None else self._ramped_velocity
        cycles = np.abs(wanted - velocity).max() / (acceleration * self.period)
        self._ramped_velocity = wanted if cycles <= 1 else velocity + (wanted - velocity) / cycles
        self._follow(self.aim + self._ramped_velocity * self.period)

    def play(self, shift: Array, velocity: Array) -> None:
        """Turn the joints by ``shift`` and end at ``velocity``, with no smoothing and no lag."""
        self._take_over()
        self.plant.servo.lagging, self._still_for = False, 0.0
        q, v = self._weights[2:] @ self._aims
        self.plant.follow(np.array([q, v, q + shift, velocity]))
        self._go_on_from(q + shift, velocity)

    def brake(self) -> None:
        """Slow down to rest, and stay there."""
        if self.at_rest:
            self.plant.brake()
        else:
            self.speed_toward(self._rest, BRAKING)

    def push(self, torque: Array, compensation: Array) -> None:
        """Add ``torque`` to gravity's, and cancel the shares (2, 6) of viscous and dry friction."""
        self._pushed, self._still_for = True, 0.0
        self.plant.physics.scale_friction(*(1 - compensation))
        self.plant.push(torque)

    def _take_over(self) -> None:
        """After torques, give the arm back to the servo where it is and as it moves."""
        if self._pushed:
            self._pushed = False
            self.plant.physics.scale_friction(1.0, 1.0)
            self._go_on_from(self.plant.q, self.plant.v)

    def _go_on_from(self, q: Array, v: Array) -> None:
        """Fill the averages as if they had brought the servo to ``q`` at the velocity ``v``."""
        self._smooth_velocity = self._ramped_velocity = v
        ages = self.period * np.arange(len(self._aims))[::-1, None]
        self.aim = q + v * (self._weights[2] @ ages)  # The averages lag by that time.
        self._aims = self.aim - ages * v

    def _follow(self, aim: Array) -> None:
        if not (aim == self.aim).all():
            self._still_for = 0.0
        if self.at_rest:  # Standing needs no physics, which spares the computer.
            return self.plant.brake()
        self.aim = aim
        self._aims[:-1] = self._aims[1:]
        self._aims[-1] = aim
        span = self._weights @ self._aims
        self._smooth_velocity = span[3]
        self.plant.follow(span)
        arrived = np.abs(self.plant.q - aim).max() < self._near
        self._still_for = self._still_for + self.period if arrived else 0.0
