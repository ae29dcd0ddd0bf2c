"""A torque plugin as it runs on an e-Series: its own gains, its limits, and what is refused."""

from typing import Any

import numpy as np
from pydantic import PositiveFloat

from armdraw_common.errors import Refusal, RunFailure
from armdraw_common.yaml_file import read_shipped
from armdraw_controllers.controller import Gains, PerJoint
from armdraw_controllers.delay_margin import delay_margin, linearise
from armdraw_controllers.gains import REFERENCE_UR, GainsSource, for_robot, scaled_gains
from armdraw_controllers.plugins import Guarded, controller_type, load_controller
from armdraw_core.spline import Spline
from armdraw_model import load_arm
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.dynamics import Dynamics
from armdraw_model.resources import package_file

ROBOT_DELAY = 0.004
"""Assumed of the driver and the robot, from a command to the motors, s."""

SAFETY_FACTOR = 1.3
"""The delay that would make the loop unstable must be this many times the expected one."""

PLANNED_SHARE = 0.8
"""A plan may use this much of the speed and torque limits. The rest is for feedback."""

SAG = 0.05
"""The share of the arm's weight that a law may leave uncarried."""


class Limits(Gains):
    """The keys of config/hardware_torque/limits.yaml."""

    torque_nm: PerJoint
    saturation_s: PositiveFloat
    speed_rad_s: PerJoint
    error_rad: PerJoint
    lowest_rate_hz: PositiveFloat
    longest_gap_s: PositiveFloat


def _shipped(name: str) -> Any:
    return read_shipped(package_file("armdraw_controllers", f"config/hardware_torque/{name}.yaml"))


def load_limits(dof: int) -> Limits:
    """Read the shipped limits."""
    return Limits.model_validate(_shipped("limits"), context={"dof": dof})


class HardwareLaw:
    """The plugin ``name``, with the hardware's gains under the user's ``gains``.

    Args:
        has_sensor: An outside sensor gives it ``measured_force``.

    Raises:
        Refusal: The arm takes no torques, or the law would let it sag or oscillate.
    """

    def __init__(
        self, cell: Cell, name: str, gains: GainsSource = "", has_sensor: bool = False
    ) -> None:
        self.has_sensor = has_sensor
        self.arm, self.mounting, self.name = cell.arm, cell.mounting, name
        self.arm.robot.require(
            "takes_torque",
            "The driver offers them only on a UR5e or another e-Series (PolyScope 5.23 or 10.11 "
            "and later). Use --controller servo, or try the plugin in simulation without "
            "--hardware-torque.",
        )
        self.dynamics = Dynamics(cell)
        limits = load_limits(self.arm.dof)
        strength = self.arm.max_torque / load_arm(REFERENCE_UR).max_torque
        self.limits = limits.model_copy(update={"torque_nm": strength * limits.torque_nm})
        self.period = 1 / self.arm.rate_hz
        robot = self.arm.name
        if shipped := scaled_gains(name, _shipped("gains").get(name, {}), robot):
            gains = shipped | for_robot(name, controller_type(name).gains_type, robot, gains)
        self._plugin = load_controller(name, self.dynamics, robot, self.period, gains)
        self.needed_rate(self.arm.home)

    def fresh(self) -> Guarded:
        """Return the law as it is before it has learnt anything."""
        law_type = type(self._plugin.law)
        law = law_type(self.dynamics, self._plugin.gains, self.period)
        law.measured_force = np.zeros(3) if self.has_sensor else None
        return Guarded(self.name, law)

    def needed_rate(self, q: Array) -> float:
        """Return the lowest loop rate, Hz, at which the gains hold the pose ``q`` with a margin."""
        try:
            holding, stiffness, damping = linearise(self.fresh, q)
        except RunFailure as failure:
            raise Refusal(str(failure)) from failure
        weight = self.dynamics.gravity(q)
        if np.abs(holding - weight).max() > 1.0 + SAG * np.abs(weight).max():
            raise Refusal(
                f"{self.name} does not carry the arm's weight, so the arm would sag into the "
                "table. Use pd-gravity, computed-torque or adaptive."
            )
        margin = delay_margin(self.dynamics.mass_matrix(q), stiffness, damping)
        # A loop of period T answers up to T late, and holds that answer for T: 1.5 T on average.
        longest_period = (margin / SAFETY_FACTOR - ROBOT_DELAY) / 1.5
        if longest_period < self.period:
            raise Refusal(
                f"With these gains {self.name} is unstable once its torque is {1000 * margin:.1f} "
                f"ms late, so not even the robot's {self.arm.rate_hz:g} Hz is a high enough loop "
                "rate. Give lower or better damped ones with --gains."
            )
        return max(self.limits.lowest_rate_hz, 1 / longest_period)


def check_motion(dynamics: Dynamics, limits: Limits, motion: Spline) -> None:
    """Refuse a motion of the joints that would itself come near the speed or torque limits."""
    middles = (motion.times[:-1] + motion.times[1:]) / 2
    q, v, a = motion.sample(middles)
    torques = [
        dynamics.inverse_dynamics(*state) - dynamics.gravity(state[0])
        for state in zip(q, v, a, strict=True)
    ]
    for planned, limit, unit, option in (
        (motion.rates, limits.speed_rad_s, "rad/s", "--speed"),
        (np.array(torques), limits.torque_nm, "N m", "--accel"),
    ):
        most, allowed = np.abs(planned).max(axis=0), PLANNED_SHARE * limit
        if (most > allowed).any():
            joint = int(np.argmax(most - allowed))
            raise Refusal(
                f"{dynamics.joint_names[joint]} would need {most[joint]:.3g} {unit}, and torque "
                f"control allows a plan {allowed[joint]:.3g}. Lower {option}, or the cell's "
                "speed cap."
            )
