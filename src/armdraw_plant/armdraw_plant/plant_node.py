"""The plant: a simulated arm behind the UR driver's topics, actions and services."""

import math
import time
from functools import partial

from armdraw_interfaces.msg import Lockstep
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64MultiArray

from armdraw_controllers.nodes.trajectory_server import TrajectoryServer
from armdraw_core import names
from armdraw_core.supervisor import Activity, Role
from armdraw_plant.controller_manager import EFFORT, POSITION
from armdraw_plant.nodes.broadcasters import Frames, JointStates, StatusTopics
from armdraw_plant.nodes.pendant import Pendant
from armdraw_plant.nodes.services import Services
from armdraw_plant.nodes.touch import Touch
from armdraw_plant.pacing import Readers, RealTime, Stream
from armdraw_plant.parameters import PlantParameters
from armdraw_ros import lockstep, qos
from armdraw_ros.conversions import to_time
from armdraw_ros.node import GraphNode, run_node

SLOW_PERIOD = 0.05
"""Of /tf and the estimates, and of speed scaling in a fast simulation, s on the wall clock."""

BURST = 10
"""A fast simulation looks at its messages after this many cycles."""

SETTLING = 0.3
"""A fast simulation runs flat out for this long after a motion, s on the robot's clock."""

FAST_PATIENCE = 2.0
REAL_TIME_PATIENCE = 0.1
"""How long the plant waits for the command that answers a joint state, s."""


class PlantNode(GraphNode):
    """Owns the clock. It waits for real time, for slow readers and for streamed commands."""

    def __init__(self) -> None:
        super().__init__(names.PLANT, Role.ARM)
        parameters = self.read_parameters(PlantParameters)
        self._fast = parameters.fast
        self._driver = driver = parameters.make_driver()
        followers = parameters.followers.replace(",", " ").split()
        self._readers = Readers(followers if self._fast else [], lockstep.WINDOW)
        self._stream = Stream()
        self._moved_at = -math.inf
        self._queued = False
        self._slow_time = RealTime(SLOW_PERIOD, time.monotonic())

        self._clock_publisher = self.create_publisher(Clock, "clock", 10)
        self._joint_states = JointStates(self, driver)
        self._status = StatusTopics(self, driver, self._fast)
        self._frames = Frames(self, driver)
        self._touch = Touch(self, driver, parameters.wrench)
        Services(self, driver)
        Pendant(self, driver, self._joint_states)
        for name, follower in driver.followers.items():
            TrajectoryServer(self, name, follower, lambda: driver.time)
        for name in (POSITION, EFFORT):
            # Best effort matches any publisher, as the driver does.
            hear = partial(self._hear_command, name)
            self.create_subscription(
                Float64MultiArray, names.commands_topic(name), hear, qos.UNRELIABLE
            )
        if self._fast:
            self.create_subscription(Lockstep, names.LOCKSTEP, self._hear_reader, qos.EVERY)
        self._real_time = RealTime(driver.period, time.monotonic())
        self.create_timer(driver.period, self._keep_time)

    def can_exit(self) -> bool:
        return self.supervisor.gone(Role.SCHEME)

    def tick(self) -> None:
        self._slow_time.tick(time.monotonic())
        if self._slow_time.take():
            self._status.repeat()
            self._frames.publish()
        if self._readers.holding(time.monotonic()):
            # The clock is waiting for a reader. Repeat the state, in case that reader missed it,
            # and so that the other nodes know the plant is alive.
            self._touch.publish()
            self._joint_states.publish()

    @property
    def _moving(self) -> bool:
        return self._driver.following or self._stream.flowing

    def _keep_time(self) -> None:
        self._real_time.tick(time.monotonic())
        self._run()

    def _hear_command(self, controller: str, command: Float64MultiArray) -> None:
        if controller == self._driver.active:
            self._driver.command(controller, command.data)
            self._stream.heard(time.monotonic())
            self._run()

    def _hear_reader(self, report: Lockstep) -> None:
        self._readers.report(report.node, report.time)
        self._run()

    def _run(self) -> None:
        """Take the cycles that are allowed now."""
        cycles = 0
        while cycles < BURST and self._may_cycle():
            self._driver.cycle()
            self._touch.publish_pen()
            if self._driver.loop.runs:
                self._status.publish()
                self._touch.publish()
                self._joint_states.publish()
                self._stream.asked(time.monotonic())
            cycles += 1
        if cycles:
            self._clock_publisher.publish(Clock(clock=to_time(self._driver.time)))
        if cycles == BURST and not self._queued and self.executor:
            self._queued = True
            self.executor.create_task(self._run_on)

    def _run_on(self) -> None:
        self._queued = False
        self._run()

    def _may_cycle(self) -> bool:
        driver, wall = self._driver, time.monotonic()
        if not self._stream.allows(self._patience(), wall):
            return False
        if self._fast and not driver.states_lost:
            moving = self._moving
            if not self._readers.allow(driver.time + driver.period, moving, wall):
                return False
            if moving:
                self._moved_at = driver.time
            if driver.time - self._moved_at < SETTLING and not driver.stopped:
                return True
        return self._real_time.take()

    def _patience(self) -> float:
        """Return how long to wait for a forward command, s.

        In real time only a scheme node is waited for, so that a busy machine costs it no ink.
        """
        driver = self._driver
        if driver.active not in (POSITION, EFFORT) or driver.stopped or driver.states_lost:
            return 0.0
        if self._fast:
            return FAST_PATIENCE
        drawing = (
            driver.active == POSITION and self.supervisor.activity(Role.SCHEME) is Activity.MOVING
        )
        return REAL_TIME_PATIENCE if drawing else 0.0


def main() -> None:
    """Run the plant."""
    run_node(PlantNode)


if __name__ == "__main__":
    main()
