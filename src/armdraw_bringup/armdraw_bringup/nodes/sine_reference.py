"""Has the plant follow (A sin ωt, A cos ωt), and the logger measure how well it does."""

from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from armdraw_interfaces.msg import Reference
from armdraw_interfaces.srv import FinishRun, StartRun
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectoryPoint

from armdraw_common.errors import RunFailure
from armdraw_core import names
from armdraw_core.parameters import CellOptions
from armdraw_model.arrays import Array
from armdraw_ros import qos
from armdraw_ros.conversions import floats, seconds, to_duration
from armdraw_ros.intruders import UNNAMED, find_intruder, state_publishers
from armdraw_ros.lockstep import LockstepReader
from armdraw_ros.node import GraphNode, run_node

SPACING = 0.05
"""Between the goal's points, s. The controller joins them with quintics."""

COAST = 0.5
"""The goal comes to rest this long after the measured time, as the controller demands, s."""

STARTUP = 60.0
"""How long the other nodes may take to appear or to answer, s."""


class SineParameters(CellOptions):
    """A in rad, ω in rad/s and the duration in s; the run's folder, and its settings as JSON."""

    amplitude: float = 0.5
    frequency: float = 0.5
    duration: float = 10.0
    out: str = ""
    settings: str = "{}"


class SineReference(GraphNode):
    """Its goal has no tolerances and begins with a step, so never use it on a real robot."""

    def __init__(self) -> None:
        super().__init__("sine_reference")
        self._given = given = self.read_parameters(SineParameters)
        self._joints = given.load_cell().arm.joint_names
        self._stamps: list[float] = []  # Of the joint states that have no reference yet.
        self._began: float | None = None
        self._finished = False
        self._lockstep = LockstepReader(self)
        action = names.trajectory_action(names.TRAJECTORY_CONTROLLERS[0])
        self._follow = ActionClient(self, FollowJointTrajectory, action)
        self._start_run = self.create_client(StartRun, names.START_RUN)
        self._finish_run = self.create_client(FinishRun, names.FINISH_RUN)
        self._reference = self.create_publisher(Reference, names.REFERENCE, qos.EVERY)
        self.create_subscription(JointState, names.JOINT_STATES, self._hear_state, qos.EVERY)
        self.start(self._run())

    def can_exit(self) -> bool:
        return self._finished

    def _sample(self, times: Array) -> tuple[Array, Array, Array]:
        """Return the positions, velocities and accelerations, each (n, 2), at ``times``, s."""
        amplitude, frequency = self._given.amplitude, self._given.frequency
        phases = frequency * times[:, None] + [0, np.pi / 2]
        q = amplitude * np.sin(phases)
        return q, amplitude * frequency * np.cos(phases), -(frequency**2) * q

    def _goal(self) -> FollowJointTrajectory.Goal:
        times = np.arange(0, self._given.duration + SPACING, SPACING)
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names = list(self._joints)
        rows = list(zip(times, *self._sample(times), strict=True))
        rows.append((times[-1] + COAST, rows[-1][1], np.zeros(2), np.zeros(2)))
        goal.trajectory.points = [
            JointTrajectoryPoint(
                time_from_start=to_duration(time),
                positions=floats(q),
                velocities=floats(v),
                accelerations=floats(a),
            )
            for time, q, v, a in rows
        ]
        unlimited = [JointTolerance(name=name, position=-1.0) for name in self._joints]
        goal.path_tolerance = goal.goal_tolerance = unlimited
        return goal

    def _hear_state(self, state: JointState) -> None:
        self._stamps.append(seconds(state.header.stamp))
        self._lockstep.reached(self._stamps[-1])

    def _hear_feedback(self, update: Any) -> None:
        feedback = update.feedback
        self._began = seconds(feedback.header.stamp) - seconds(feedback.desired.time_from_start)

    def tick(self) -> None:
        if self._began is None:
            return
        times, self._stamps = np.round(np.array(self._stamps) - self._began, 6), []
        times = times[(times >= 0) & (times < self._given.duration)]
        if len(times):
            positions = floats(self._sample(times)[0])
            self._reference.publish(
                Reference(
                    times=floats(self._began + times),
                    plan_times=floats(times),
                    positions=positions,
                    pen_down=[False] * len(times),
                )
            )

    def _ready(self) -> bool:
        return bool(
            self._stamps
            and UNNAMED not in state_publishers(self)
            and self._follow.server_is_ready()
            and self._start_run.service_is_ready()
            and self._reference.get_subscription_count()
        )

    async def _run(self) -> None:
        await self.until(lambda: self.stopping or self._ready(), STARTUP)
        if not self.stopping:
            await self._open_run()
            status, reason = await self._move()
            request = FinishRun.Request(status=status, reason=reason)
            answer = await self.call(self._finish_run, request, 5.0 if self.stopping else STARTUP)
            if not self.stopping and (status == "aborted" or not (answer and answer.ok)):
                raise RunFailure(reason or (answer.message if answer else "The logger is gone."))
        self.stopping = self._finished = True

    async def _open_run(self) -> None:
        if not self._ready():
            raise RunFailure("The plant and the logger did not both start.")
        if find_intruder(self) or state_publishers(self) != {names.PLANT}:
            raise RunFailure("Another arm is in this ROS domain. Set ROS_DOMAIN_ID to a free one.")
        request = StartRun.Request(directory=self._given.out, settings_json=self._given.settings)
        answer = await self.call(self._start_run, request, STARTUP)
        if not (answer and answer.ok):
            raise RunFailure(answer.message if answer else "The logger does not answer.")

    async def _move(self) -> tuple[str, str]:
        """Follow the reference to its end, and return the run's status and its reason."""
        answer = self._follow.send_goal_async(self._goal(), self._hear_feedback)
        await self.until(lambda: answer.done() or self.stopping, STARTUP)
        if self.stopping:
            return "cancelled", ""
        if not answer.done() or not answer.result().accepted:
            return "aborted", "The plant did not accept the reference."
        outcome = answer.result().get_result_async()
        await self.until(lambda: outcome.done() or self.stopping)
        if not outcome.done():
            return "cancelled", ""
        if outcome.result().status != GoalStatus.STATUS_SUCCEEDED:
            return "aborted", outcome.result().result.error_string
        await self.stepper.sleep(0.2)  # Let the logger get the last references first.
        return "done", ""


def main() -> None:
    """Run the node."""
    run_node(SineReference)


if __name__ == "__main__":
    main()
