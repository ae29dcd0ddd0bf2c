"""From each joint state to a command for forward_effort_controller, within limits. No ROS."""

import math
from collections import deque

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_controllers.following import Code, Follower, GoalEnd
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_model.arrays import Array

RATE_WINDOW = 0.5
"""The loop's rate is its mean over this long, s on the robot's clock."""

BRAKING = 25.0
"""While the arm is being handed back, its speed decays at this rate, 1/s."""

QUIETER = "Close other programs, or use a faster computer or a low-latency kernel."


class EffortLoop:
    """One period of torque control, which starts by holding the arm where it is.

    Args:
        needed_rate: The lowest loop rate, Hz. None where the robot waits for each command.

    Attributes:
        fault: Why the law was dropped, or empty. From then on the commands only brake.
        rate: The loop's rate, Hz, or None until it has run for ``RATE_WINDOW``.
    """

    def __init__(self, law: HardwareLaw, follower: Follower, needed_rate: float | None) -> None:
        self._law, self._plugin, self._limits = law, law.fresh(), law.limits
        self._follower, self._needed_rate = follower, needed_rate
        self.fault = ""
        self.rate: float | None = None
        self._stamps: deque[float] = deque()
        self._cycle_time = self._unsaturated_at = math.nan
        follower.hold(None)

    @property
    def estimates(self) -> Array | None:
        """What the law has learnt in this spell, if it learns."""
        return self._plugin.estimates

    def feel(self, force: Array) -> None:
        """Give the law the force on the pen, (3,) in the axes of ``paper``, N."""
        self._plugin.law.measured_force = force

    def stop(self, cause: str) -> None:
        """End any goal, and only brake from now on."""
        self.fault = self.fault or cause
        self._follower.active = False
        self._follower.hold(GoalEnd(Code.INVALID_GOAL, self.fault))

    def command(self, stamp: float, q: Array, v: Array, scaling: float = 1.0) -> Array:
        """Answer the state of ``stamp``, s, with torques (dof,), N m, that leave out gravity."""
        torque = None
        if not self.fault:
            try:
                self._time_the_loop(stamp)
                torque = self._control(stamp, q, v, scaling)
            except RunFailure as failure:
                self.stop(str(failure))
        if torque is None:
            torque = -BRAKING * self._law.dynamics.mass_matrix(q) @ v
        return np.minimum(np.maximum(torque, -self._limits.torque_nm), self._limits.torque_nm)

    def _time_the_loop(self, stamp: float) -> None:
        stamps = self._stamps
        if not stamps:
            self._cycle_time, self._unsaturated_at = stamp - self._law.period, stamp
        gap = stamp - stamps[-1] if stamps else 0.0
        stamps.append(stamp)
        while len(stamps) > 1 and stamp - stamps[1] >= RATE_WINDOW:
            stamps.popleft()
        if stamp - stamps[0] >= RATE_WINDOW:
            self.rate = (len(stamps) - 1) / (stamp - stamps[0])
        if self._needed_rate is None:
            return
        if not 0 <= gap <= self._limits.longest_gap_s:
            raise RunFailure(
                f"The torque loop's rate is too uneven: {1000 * gap:.0f} ms passed between two "
                f"cycles, and the limit is {1000 * self._limits.longest_gap_s:g}. {QUIETER}"
            )
        if self.rate is not None and round(self.rate) < round(self._needed_rate):
            raise RunFailure(
                f"The torque loop's rate is {self.rate:.0f} Hz, and the gains of {self._law.name} "
                f"need {self._needed_rate:.0f} Hz. {QUIETER}"
            )

    def _control(self, stamp: float, q: Array, v: Array, scaling: float) -> Array:
        limits, period = self._limits, self._law.period
        # The trajectory keeps the robot's time through any states that were missed.
        while self._cycle_time + period / 2 < stamp:
            self._cycle_time += period
            self._reference, _ = self._follower.update(self._cycle_time, q, v, scaling)
        q_d, v_d, a_d = self._reference
        self._require(v, limits.speed_rad_s, "turns at", "rad/s")
        self._require(q_d - q, limits.error_rad, "is off its reference by", "rad")
        torque = self._plugin.torque(q, v, q_d, v_d, a_d) - self._law.dynamics.gravity(q)
        if (np.abs(torque) <= limits.torque_nm).all():
            self._unsaturated_at = stamp
        elif stamp - self._unsaturated_at > limits.saturation_s:
            self._require(torque, limits.torque_nm, "keeps asking for", "N m")
        return torque

    def _require(self, values: Array, limits: Array, verb: str, unit: str) -> None:
        excess = np.abs(values) - limits
        if excess.max() > 0:
            joint = int(excess.argmax())
            raise RunFailure(
                f"Under {self._law.name}, {self._law.arm.joint_names[joint]} {verb} "
                f"{abs(values[joint]):.3g} {unit}, past the limit of {limits[joint]:g}. Check "
                "what holds the arm, the payload on the pendant, and the gains."
            )
