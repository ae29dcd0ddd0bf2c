"""Slotine and Li's adaptive law, which learns masses and friction while it tracks."""

from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from armdraw_common.errors import Refusal
from armdraw_controllers.controller import Gain, Gains, PerJoint, TorqueController
from armdraw_controllers.physical import PhysicalLinks
from armdraw_model.arrays import Array
from armdraw_model.dynamics import LINK_PARAMETERS, Dynamics


class AdaptiveGains(Gains):
    """Λ, K_D, what is learnt and how fast (Γ), and the estimates' bounds."""

    slope: PerJoint = Field(default=10.0, description="Λ, 1/s.")
    kd: PerJoint = Field(default=5.0, description="K_D, N m s/rad.")
    adapt: Literal["all", "payload", "named"] = Field(
        default="all", description="Every link and friction, the last link, or named_rates."
    )
    link_rate: Gain = Field(default=1.0, description="Γ of each link's mass but the last.")
    payload_rate: Gain = Field(default=1.0, description="Γ of the last link's mass.")
    link_size: PositiveFloat = Field(default=0.2, description="Scales Γ to the moments, m.")
    viscous_rate: PerJoint = Field(default=1.0, description="Γ of viscous friction.")
    coulomb_rate: PerJoint = Field(default=0.0, description="Γ of Coulomb friction.")
    coulomb_speed: PositiveFloat = Field(default=0.002, description="Rounds its step, rad/s.")
    named_rates: dict[str, Gain] = Field(default={}, description="A diagonal Γ, by estimate.")
    initial: dict[str, float] = Field(default={}, description="First values other than nominal.")
    bounded: bool = Field(default=True, description="Keep the estimates bounded and physical.")
    max_extra_mass: Gain = Field(default=10.0, description="The bound on each link, kg.")
    max_friction: PerJoint = Field(default=10.0, description="The bound, N m and N m s/rad.")

    @model_validator(mode="after")
    def _check_named_rates(self) -> "AdaptiveGains":
        if (self.adapt == "named") != bool(self.named_rates):
            raise ValueError("'adapt: named' and named_rates go together")
        if self.adapt == "named" and self.bounded:
            raise ValueError("bounds move a link's ten estimates together: set 'bounded: false'")
        return self


class Adaptive(TorqueController):
    """τ = Y(q, q̇, q̇_r, q̈_r) θ̂ − K_D s and dθ̂/dt = −Γ Yᵀ s, with q̇_r = q̇_d + Λ e, s = q̇ − q̇_r.

    θ̂ holds ten parameters for each link, then each joint's viscous friction, then its Coulomb
    friction. It starts at the nominal model, without friction. The rotors' inertia is known.
    """

    gains_type = AdaptiveGains
    estimates: Array

    def __init__(self, dynamics: Dynamics, gains: AdaptiveGains, period: float) -> None:
        super().__init__(dynamics, gains, period)
        joints = dynamics.joint_names
        self.estimate_names = (
            *(f"{joint}/{name}" for joint in joints for name in LINK_PARAMETERS),
            *(f"{joint}/{name}" for name in ("viscous", "coulomb") for joint in joints),
        )
        self._links = slice(dynamics.link_parameters.size)
        self._friction = slice(dynamics.link_parameters.size, None)
        self._bodies = PhysicalLinks(
            dynamics.link_parameters, gains.link_size, gains.max_extra_mass
        )
        self._max_friction = np.tile(gains.max_friction, 2)
        self._no_friction = np.zeros_like(self._max_friction)
        self._regressor = np.zeros((dynamics.dof, len(self.estimate_names)))
        places = np.arange(self._regressor.size).reshape(dynamics.dof, -1)[:, self._friction]
        self._viscous, self._coulomb = (places.diagonal(k).copy() for k in (0, dynamics.dof))
        self.rates = self._rates()
        self._linear, self._step = self._linear_terms(), period * self.rates
        nominal = np.append(dynamics.link_parameters, np.zeros(2 * dynamics.dof))
        self.estimates = self._with_named(nominal, gains.initial)

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        terms = self._linear.dot(np.concatenate((q, v, q_d, v_d, a_d)))
        v_r, a_r, sliding, without_model, rounded = terms.reshape(5, -1)
        regressor = self._regressor
        regressor[:, self._links] = self.dynamics.regressor(q, v, v_r, a_r)
        regressor.put(self._viscous, v_r)
        regressor.put(self._coulomb, np.tanh(rounded))
        torque = regressor.dot(self.estimates) + without_model
        self.estimates = self.estimates - self._step.dot(sliding.dot(regressor))
        if self.gains.bounded:
            self._bodies.project(self.estimates[self._links])
            friction = self.estimates[self._friction]
            np.minimum(np.maximum(friction, self._no_friction), self._max_friction, out=friction)
        return torque

    def _linear_terms(self) -> Array:
        """Return the matrix that makes five of the law's terms from ``torque``'s five arguments."""
        gains, dof = self.gains, self.dynamics.dof
        q, v, q_d, v_d, a_d = np.split(np.eye(5 * dof), 5, axis=1)
        v_r = v_d + gains.slope * (q_d - q)
        a_r = a_d + gains.slope * (v_d - v)
        sliding = v - v_r
        without_model = self.dynamics.rotor_inertia * a_r - gains.kd * sliding
        return np.hstack([v_r, a_r, sliding, without_model, v_r / gains.coulomb_speed]).T

    def _rates(self) -> Array:
        """Return Γ, (12 dof, 12 dof)."""
        gains, dof = self.gains, self.dynamics.dof
        rates = np.diag(self._with_named(np.zeros(len(self.estimate_names)), gains.named_rates))
        if gains.adapt != "named":
            link_rate = gains.link_rate if gains.adapt == "all" else 0.0
            masses = np.diag([link_rate] * (dof - 1) + [gains.payload_rate])
            rates[self._links, self._links] = np.kron(masses, self._bodies.rates)
        if gains.adapt == "all":
            friction = np.append(gains.viscous_rate, gains.coulomb_rate)
            rates[self._friction, self._friction] = np.diag(friction)
        return rates

    def _with_named(self, values: Array, named: dict[str, float]) -> Array:
        for name, value in named.items():
            if name not in self.estimate_names:
                raise Refusal(
                    f"adaptive has no estimate {name!r}. Write JOINT/PARAMETER, with one of "
                    f"{', '.join(self.dynamics.joint_names)} and one of "
                    f"{', '.join(LINK_PARAMETERS)}, viscous, coulomb."
                )
            values[self.estimate_names.index(name)] = value
        return values
