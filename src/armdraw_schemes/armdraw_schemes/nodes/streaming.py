"""A scheme that answers every joint state with positions for the forward controller."""

import time
from abc import abstractmethod

import numpy as np
from std_msgs.msg import Float64MultiArray

from armdraw_model.errors import Refusal, RunFailure
from armdraw_ros import names, qos
from armdraw_ros.conversions import floats
from armdraw_schemes.cartesian_law import CartesianLaw
from armdraw_schemes.joint_plan import JointPlan
from armdraw_schemes.nodes.scheme import SchemeNode
from armdraw_schemes.stream import Stream

FORWARD = names.FORWARD_POSITION_CONTROLLER


class StreamingNode(SchemeNode):
    """Reads only the newest joint state, so that it never works off a backlog in a burst."""

    def __init__(self, name: str) -> None:
        super().__init__(name, qos.NEWEST)
        self.robot.needs.append(FORWARD)
        self._commands = self.create_publisher(
            Float64MultiArray, names.commands_topic(FORWARD), qos.NEWEST
        )
        self._command = Float64MultiArray()
        self._stream: Stream | None = None
        self.make_law()  # Declares its parameters.

    @abstractmethod
    def make_law(self) -> CartesianLaw:
        """Make the scheme's law for the robot's cell."""

    async def take_control(self) -> None:
        controllers = self.robot.controllers
        active = await controllers.active()
        others = [name for name in active if name != FORWARD]
        if FORWARD not in active and not await controllers.switch([FORWARD], others, strict=True):
            raise Refusal(f"{FORWARD} could not be activated. Load it, or use --scheme ik.")
        if not await self.wait(self._commands.get_subscription_count, 10.0):
            raise Refusal(f"{FORWARD} does not listen for commands. Run `armdraw doctor`.")

    async def follow(self, plan: JointPlan) -> None:
        self._tolerances = self.bounds.joint_tolerances(plan)
        self._last = np.array(self.robot.q)
        self._stream = stream = Stream(self.robot.cell, self.make_law(), plan)
        await self.wait(lambda: self.clock >= plan.commands.duration or self.cancelled)
        if self.clock < plan.commands.duration:
            # The lead looks ahead, so the plan may only change some way on.
            self.plan = stream.plan = plan.stopped(self.robot.cell, stream.time + 0.05)
            end = self.plan.commands.duration
            await self.wait(lambda: self.clock >= end or self.crawling)

    def on_state(self, elapsed: float) -> float:
        if self._stream is None:
            return 0.0
        began = time.perf_counter()
        q = np.array(self.robot.q)
        if (behind := np.abs(q - self._last) / self._tolerances).max() > 1:
            joint = self.robot.cell.arm.joint_names[int(behind.argmax())]
            raise RunFailure(f"{joint} does not follow its commands. Check what holds the arm.")
        self.clock = self._stream.time
        self._last = self._stream.command(q, elapsed, self.robot.scaling)
        self._command.data = floats(self._last)
        self._commands.publish(self._command)
        return time.perf_counter() - began

    def halt(self) -> None:
        self._stream = None
