"""The labs' closed loop: a torque plugin driving the plant, in one process."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.controller import TorqueController
from armdraw_controllers.plugins import load_controller
from armdraw_labs.outcome import numbered
from armdraw_metrics.measuring.tracking import tracking_costs
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.dynamics import Dynamics
from armdraw_model.mounting import STANDARD_GRAVITY
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings
from armdraw_trajectories.reference import Reference

MAX_STEPS = 300_000


@dataclass(frozen=True)
class Trace:
    """What was measured and estimated at each step's start, and the torque during the step."""

    reference: Reference
    q: Array
    v: Array
    torque: Array
    estimates: Array

    @property
    def times(self) -> Array:
        """The steps' starts, (n,), s. The last is the run's end."""
        return self.reference.times

    @property
    def error(self) -> Array:
        """q_d − q, (n, dof), rad."""
        return self.reference.q - self.q

    @property
    def error_size(self) -> Array:
        """‖q_d − q‖, (n,), rad."""
        return np.linalg.norm(self.error, axis=1)

    def costs(self, weights: ArrayLike | None = None) -> dict[str, Any]:
        """Return J_e, J_max and J_tau, with ``weights`` on the diagonal of Q."""
        return tracking_costs(self.times[:-1], self.error[:-1], self.torque[:-1], weights)

    def rms_error(self, after: float = 0.0) -> float:
        """Return the rms of ‖e‖, rad, over the steps that start at ``after``, s, or later."""
        late = self.error_size[:-1][self.times[:-1] >= after - 1e-9]
        return float(np.sqrt(np.mean(late**2)))

    def columns(self) -> dict[str, Array]:
        """Return the trace as the columns of a CSV file."""
        angles = numbered("q{}", self.q) | numbered("q{}_desired", self.reference.q)
        return {"time_s": self.times} | angles | numbered("torque{}", self.torque)


@dataclass(frozen=True)
class Rig:
    """An arm to run laws on.

    Attributes:
        settings: How the plant differs from its model. The default is ideal.
        g: The acceleration of gravity, m/s².
        urdf: The model that the controllers get, if not the cell's.
        true_urdf: The plant's, if not the controllers'.
        step: The law's period and the plant's, s, whatever the reference's spacing.
    """

    cell: Cell
    settings: PlantSettings | None = None
    g: float = STANDARD_GRAVITY
    urdf: str | None = None
    true_urdf: str | None = None
    step: float = STEP

    def run(
        self,
        law: str,
        gains: Mapping[str, Any] | None,
        reference: Reference,
        start: ArrayLike | None = None,
    ) -> Trace:
        """Follow ``reference`` from rest at ``start``, or else from the reference's own state."""
        step, reference = self.step, reference.resampled(self.step)
        dynamics = Dynamics(self.cell, urdf=self.urdf, g=self.g)
        controller = load_controller(law, dynamics, self.cell.arm.name, step, gains)
        settings = self.settings or PlantSettings()
        true_urdf = self.true_urdf or self.urdf
        physics = Physics(self.cell, settings, urdf=true_urdf, step=step, g=self.g)
        if start is None:
            physics.place(reference.q[0], reference.v[0])
        else:
            physics.place(start)
        try:
            return track(physics, controller, reference)
        except RunFailure as failure:
            raise RunFailure(f"Under {law}: {failure}") from failure


def clock(duration: float, step: float = STEP) -> Array:
    """Return the times from 0 to ``duration`` inclusive, s."""
    steps = round(duration / step)
    if not 2 <= steps <= MAX_STEPS:
        raise Refusal(
            f"{duration:g} s in steps of {step:g} s is {steps} steps. "
            f"Change the duration so that it takes from 2 to {MAX_STEPS}."
        )
    return np.round(np.arange(steps + 1) * step, 12)


def track(physics: Physics, controller: TorqueController, reference: Reference) -> Trace:
    """Step the plant once for each sample of the reference."""
    angles, speeds, torques, estimates = [], [], [], []
    for q_d, v_d, a_d in zip(reference.q, reference.v, reference.a, strict=True):
        q, v = physics.measure()
        angles.append(q)
        speeds.append(v)
        if controller.estimates is not None:
            estimates.append(controller.estimates.copy())
        torques.append(physics.step(controller.torque(q, v, q_d, v_d, a_d)))
    return Trace(reference, *map(np.array, (angles, speeds, torques, estimates)))
