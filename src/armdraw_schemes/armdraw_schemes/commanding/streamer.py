"""The streaming schemes' commander: it answers every joint state with joint positions."""

import math
import time
from collections.abc import Sequence

import numpy as np

from armdraw_common.errors import Refusal, RunFailure
from armdraw_core import names
from armdraw_core.stepper import Stepper
from armdraw_model.arrays import Array
from armdraw_schemes.commanding.commander import CONNECTING, Commander
from armdraw_schemes.commanding.stream import Stream
from armdraw_schemes.driver.plugin_loading import position_controller
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.laws.cartesian_law import CartesianLaw
from armdraw_schemes.laws.catalog import make_law
from armdraw_schemes.planning.backing_off import backing_off
from armdraw_schemes.planning.joint_plan import JointPlan
from armdraw_schemes.touch.admittance import Admittance
from armdraw_schemes.touch.feeling import Feeler, KeyFeeler, Stage

FORWARD = names.FORWARD_POSITION_CONTROLLER

STOP_LEAD = 0.05
"""Braking starts this long after it is asked for, s, as tuned commands look ahead."""


class Streamer(Commander):
    """Streams what the scheme's law computes to the forward position controller, or its guard."""

    def __init__(self, robot: RobotView, stepper: Stepper) -> None:
        super().__init__(robot, stepper)
        self._make_law()  # A law that cannot start is refused before any goal.
        self._controller = FORWARD
        self._stream: Stream | None = None
        self._feeler: Feeler | None = None

    def _make_law(self) -> CartesianLaw:
        parameters = self.robot.parameters
        return make_law(parameters.scheme, self.robot.cell, parameters.gains)

    def controllers(self) -> Sequence[str]:
        return [FORWARD]

    async def prepare(self) -> None:
        self._controller, self.notices = await position_controller(self.robot)

    async def take_control(self) -> None:
        if not await self.robot.controllers.take([self._controller]):
            raise Refusal(f"{self._controller} could not be activated. Use --scheme ik.")
        if not await self._stepper.until(lambda: self.robot.port.listens(FORWARD), CONNECTING):
            raise Refusal(f"{FORWARD} does not listen for commands. Run `armdraw doctor`.")

    async def follow(self, plan: JointPlan) -> None:
        self._start(plan, np.array(self.robot.q))
        await self._stepper.until(lambda: self.clock >= self.plan.commands.duration)

    def _start(self, plan: JointPlan, last: Array) -> None:
        self.plan, self._last = plan, last
        self._tolerances = self.bounds.joint_tolerances(plan)
        self._feeler = self._make_feeler(plan) if plan.braking_from == math.inf else None
        self._stream = Stream(self.robot.cell, self._make_law(), plan, self._feeler)

    def _make_feeler(self, plan: JointPlan) -> Feeler | None:
        robot, parameters = self.robot, self.robot.parameters
        if force := parameters.force:
            return Admittance(robot.cell, plan.path, force, robot.sensor, self.landing_speed)
        return KeyFeeler(robot.cell, plan.path) if parameters.by_key else None

    @property
    def lifted(self) -> bool:
        return self._feeler is not None and self._feeler.stage is not Stage.DRAWING

    def touch(self) -> bool:
        return bool(self._stream) and isinstance(self._feeler, KeyFeeler) and self._feeler.touch()

    def brake(self) -> None:
        if self._feeler:  # It goes on setting the pen's height, until the pen is at rest.
            self._feeler.stopping = True
        elif self._stream and self.clock < self.plan.commands.duration:
            stopped = self.plan.stopped(self.robot.cell, self._stream.time + STOP_LEAD)
            self.plan = self._stream.plan = stopped

    def on_state(self, elapsed: float) -> float:
        if self._stream is None:
            return 0.0
        began = time.perf_counter()
        q = np.array(self.robot.q)
        if (behind := np.abs(q - self._last) / self._tolerances).max() > 1:
            joint = self.robot.cell.arm.joint_names[int(behind.argmax())]
            raise RunFailure(f"{joint} does not follow its commands. Check what holds the arm.")
        if self._feeler and self._feeler.stopping and not self._feeler.pace:
            time_reached = self._stream.time
            self._start(
                backing_off(self.robot.cell, self.plan, self._last, time_reached), self._last
            )
        self.clock = self._stream.time
        self._last = self._stream.command(q, elapsed, self.robot.scaling, self.robot.stamp)
        self.robot.port.send_positions(self._last)
        return time.perf_counter() - began

    def stop_short(self) -> None:
        # The forward controller keeps its last target, which a lagging arm has yet to reach.
        self.robot.port.send_positions(np.array(self.robot.q))
        self.halt()

    def halt(self) -> None:
        self._stream = None
