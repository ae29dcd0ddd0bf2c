"""The driver's passthrough controller, which hands a goal to the robot, one point in each cycle."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_controllers.following import Code, Follower, Goal, GoalEnd
from armdraw_model.arrays import Array
from armdraw_plant.point_queue import Point, PointQueue, Reply

HEAD_START = 5
"""The robot is told to start once the points that have come cover so many driver cycles."""


class Passthrough(Follower):
    """Takes one goal at a time, and gives no feedback. ``period`` is the driver's, s."""

    def __init__(self, joint_names: Sequence[str], period: float) -> None:
        super().__init__(joint_names, period)
        self._unsent: deque[Point] = deque()
        self._gathered: list[Point] = []
        self._started = self._cancelling = False
        self._stuck_size = 0

    def check(self, goal: Goal, now: float) -> None:
        if not self.active:
            raise Refusal("The controller is not active.")
        if self.goal:
            raise Refusal("A trajectory is running, and this controller cannot replace one.")
        if goal.asked and sorted(each.name for each in goal.asked) != sorted(self.joint_names):
            raise Refusal("Give goal tolerances for every joint, or for none.")

    def start(self, goal: Goal) -> None:
        times, states, orders = goal.trajectory.points
        self.goal, self._gathered, self._started = goal, [], False
        self._unsent = deque(map(Point, np.diff(times, prepend=0), states, orders == 2))
        # The driver knows a new goal by its size, so one like a half-sent one never starts.
        if len(times) == self._stuck_size:
            self._unsent.clear()
        else:
            self._stuck_size = 0

    def hold(self, outcome: GoalEnd | None) -> None:
        """End the goal at once. The robot hears of that only in the next ``exchange``."""
        if self.goal:
            self._cancelling = True
            if self._unsent:
                self._stuck_size = len(self.goal.trajectory.points[0])
        super().hold(outcome)

    def reset(self) -> None:
        """Forget a half-sent goal, as a switch of controllers does."""
        self._stuck_size = 0

    def exchange(self, queue: PointQueue, q: Array, v: Array) -> None:
        """Take one driver cycle with a robot whose program plays."""
        while queue.replies:
            self._conclude(queue.replies.popleft(), q, v)
        if not self.active:
            queue.leave()
        elif self._cancelling:
            queue.cancel()
        elif self.goal and self._unsent:
            self._send_point(queue)

    def _send_point(self, queue: PointQueue) -> None:
        self._gathered.append(self._unsent.popleft())
        covered = sum(point.duration for point in self._gathered)
        if not self._started and (covered > HEAD_START * self.period or len(self._unsent) <= 1):
            queue.start(len(self._gathered) + len(self._unsent))
            self._started = True
        if self._started:
            queue.points += self._gathered
            self._gathered = []

    def _conclude(self, reply: Reply, q: Array, v: Array) -> None:
        """End the goal. Only its tolerances tell a success from a cancel by the robot."""
        goal, self._cancelling = self.goal, False
        if goal is None:
            return
        errors = np.abs(goal.trajectory.sample(np.inf)[:2] - [q, v])
        outcome = GoalEnd(Code.SUCCESSFUL, "The trajectory was executed.")
        if reply == Reply.FAILURE:
            outcome = GoalEnd(Code.SUCCESSFUL, aborted=True)
        elif any(
            (errors[:, self.joint_names.index(name)] > (position, velocity)).any()
            for name, position, velocity, _ in goal.asked
        ):
            outcome = GoalEnd(Code.GOAL_TOLERANCE_VIOLATED, "The arm ended out of tolerance.")
        super().hold(outcome)
