"""When a torque plugin may command the effort controller, and what happens when it must stop.

It commands only from the scheme's request until the scheme's motion ends. The scheme switches the
controllers, and the watchdog releases them if the scheme is lost.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_controllers.effort_loop import EffortLoop
from armdraw_controllers.following import Follower
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_controllers.parameters import TorqueParameters
from armdraw_core.robot_status import RobotStatus
from armdraw_core.state_monitor import StateMonitor
from armdraw_core.stepper import Stepper
from armdraw_core.supervisor import Activity, Role, Supervisor
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

BRAKING_TIME = 1.0
"""How long the loop goes on braking after a motion, in case its controller is released late, s."""

SIMULATED_PATIENCE = 2.0
"""How long a simulation's joint states may be silent, s."""

ZERO_READINGS = 15
"""The force sensor's zero is the median of so many readings, from before the first motion."""

BLIND = "The torque node's joint states stopped coming. Check the robot's network."


class TorqueService:
    """A plugin behind a trajectory follower.

    Args:
        send: Commands the effort controller, (dof,), N m.
        alarm: Stops the motion, for a cause.

    Attributes:
        follower: Takes the scheme's goals.
        status: Give it the speed scaling.
        stamp: The newest joint state's time, s.
    """

    def __init__(
        self,
        parameters: TorqueParameters,
        cell: Cell,
        supervisor: Supervisor,
        stepper: Stepper,
        send: Callable[[Array], None],
        alarm: Callable[[str], None],
    ) -> None:
        self._supervisor, self._clock = supervisor, stepper.clock
        self._send, self._alarm = send, alarm
        if not parameters.hardware_torque:
            raise Refusal("Torque control needs an explicit opt-in. Set hardware_torque to true.")
        if parameters.law_in_driver:
            raise Refusal(
                f"On a robot, {parameters.controller} runs as a C++ plugin in the driver. Give "
                "these parameters to ik_scheme, and start no torque node."
            )
        self._law = law = HardwareLaw(
            cell, parameters.controller, parameters.gains, bool(parameters.wrench)
        )
        self._cell, self._readings = cell, deque[Array](maxlen=ZERO_READINGS)
        self._zero: Array | None = None
        self._lockstep = parameters.fast and not parameters.real
        self._patience = law.limits.longest_gap_s if parameters.real else SIMULATED_PATIENCE
        self._states = StateMonitor(self._lockstep, stepper.clock)
        self.follower = Follower(law.arm.joint_names, law.period)
        self.status = RobotStatus()
        self.stamp, self._q = 0.0, law.arm.home
        self._loop: EffortLoop | None = None
        self._engaged = self._ended = False
        self._needed_at = -math.inf

    @property
    def estimates(self) -> Array | None:
        """What the law has learnt in this motion, if it learns."""
        return self._loop.estimates if self._loop and self._engaged else None

    @property
    def _needed(self) -> bool:
        """Whether a scheme is moving the arm, which it does only on a checked and armed plan."""
        return self._supervisor.activity(Role.SCHEME) is Activity.MOVING

    def engage(self) -> tuple[bool, str]:
        """Run the loop without sending commands until its rate is known, then start to send them.

        Returns:
            Whether it now commands, and a message. A failure with none means "not yet".
        """
        watched = not self._supervisor.gone(Role.WATCHDOG)
        if not (self._needed and watched and self._states.silence < math.inf):
            return False, ""
        if self._engaged:
            self.let_go()  # End the last motion's loop, or this motion's loop from before a pause.
        if self._loop is None or self._ended:
            try:
                rate = self._law.needed_rate(self._q)
            except Refusal as refusal:
                return False, str(refusal)
            self._loop = EffortLoop(self._law, self.follower, None if self._lockstep else rate)
            self._ended = False
        if self._loop.fault or self._loop.rate is None:
            return False, self._loop.fault
        if self._law.has_sensor and self._zero is None:
            if not self._readings:
                return False, "The force sensor is silent. Check the --wrench topic."
            self._zero = np.median(self._readings, axis=0)
        self._engaged = self.follower.active = True
        self._supervisor.tell(Activity.MOVING)
        return True, f"The loop runs at {self._loop.rate:.0f} Hz."

    def hear_state(self, stamp: float, q: list[float], v: list[float]) -> None:
        """Answer the joint state of ``stamp``, s, with a torque."""
        if not math.isfinite(sum(q) + sum(v)) or not self._states.hear(stamp):
            return
        self.stamp, self._q = stamp, np.array(q)
        if self._loop:
            torque = self._loop.command(stamp, self._q, np.array(v), self.status.scaling)
            if self._engaged:
                self._send(torque)
                self._raise_alarm(self._loop)

    def hear_force(self, force: Sequence[float]) -> None:
        """Take an outside sensor's reading of the force on the pen, N, in the axes of ``tool0``."""
        if not (self._law.has_sensor and math.isfinite(sum(force))):
            return
        self._readings.append(np.array(force))
        if self._loop and self._zero is not None:
            tool = self._cell.paper_in_base[:3, :3].T @ self._cell.arm.fk(self._q)[:3, :3]
            self._loop.feel(tool @ (self._readings[-1] - self._zero))

    def tick(self) -> None:
        """Stop the loop once it is not needed, or cannot see the arm."""
        loop, now = self._loop, self._clock()
        if self._needed:
            self._needed_at = now
        if loop and (not self._needed or self.status.paused):
            loop.stop("The motion is over.")
            self._ended = True
        if loop and self._engaged and self._states.silence > self._patience:
            loop.stop(BLIND)
            self._send(np.zeros_like(self._q))
            self._raise_alarm(loop)
        if now - self._needed_at > BRAKING_TIME:
            self.let_go()
        self._supervisor.tell(
            Activity.MOVING if self._engaged and not self._ended else Activity.IDLE
        )

    def let_go(self) -> None:
        """Command no more, and leave no torque behind."""
        if self._engaged:
            self._send(np.zeros_like(self._q))
        self._loop, self._engaged, self.follower.active = None, False, False

    def _raise_alarm(self, loop: EffortLoop) -> None:
        if loop.fault and not self._ended:
            self._ended = True
            self._alarm(loop.fault)
