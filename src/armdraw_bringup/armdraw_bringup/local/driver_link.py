"""The simulated driver, as the scheme and the watchdog reach it in one process."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from armdraw_bringup.local.network import Member, Network
from armdraw_common.errors import Refusal
from armdraw_controllers.following import CANCELLED, Follower, Goal, JointTolerance, Tolerances
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_controllers.torque_service import TorqueService
from armdraw_core import names
from armdraw_core.supervisor import Role
from armdraw_model.arrays import Array
from armdraw_plant.controller_manager import EFFORT, POSITION
from armdraw_plant.driver import SimulatedDriver
from armdraw_schemes.driver.driver_port import ANSWERING, GOAL_TIME, Listed, TrajectoryGoal

Answer = TypeVar("Answer")


class LocalDriverLink:
    """A ``DriverPort`` for one member of the network."""

    reachable, law_status = True, ""

    def __init__(
        self,
        network: Network,
        member: Member,
        driver: SimulatedDriver,
        torque: TorqueService | None,
    ) -> None:
        self._network, self._member, self._driver, self._torque = network, member, driver, torque
        self._followers = dict(driver.followers)
        if torque:
            self._followers[names.TORQUE_CONTROLLER] = torque.follower
        self._running: tuple[Follower, Goal, TrajectoryGoal] | None = None

    async def _ask(
        self, send: Callable[[Callable[[], object]], None], request: Callable[[], Answer]
    ) -> Answer | None:
        answers: list[Answer] = []
        await self._member.stepper.until(lambda: not self._driver.loop.frozen)
        send(lambda: answers.append(request()))
        return answers[0] if await self._member.stepper.until(lambda: answers, ANSWERING) else None

    async def _succeeds(self, request: Callable[[], None]) -> bool:
        return bool(await self._ask(self._network.to_driver, partial(_is_accepted, request)))

    async def controllers(self) -> dict[str, Listed] | None:
        def listed() -> dict[str, Listed]:
            active, loaded = self._driver.active, self._driver.loaded.items()
            return {name: Listed("active" if name == active else at, True) for name, at in loaded}

        return await self._ask(self._network.to_driver, listed)

    async def switch(self, on: Sequence[str], off: Sequence[str], strict: bool) -> bool:
        return await self._succeeds(partial(self._driver.switch, on, off, strict))

    async def change(self, step: str, name: str) -> bool:
        return await self._succeeds(partial(self._driver.change, step, name))

    async def define(self, name: str, plugin: str, parameters: Mapping[str, Any]) -> bool:
        return False  # The simulated driver loads no C++.

    def cancel_goals(self) -> None:
        def cancel() -> None:
            for follower in self._followers.values():
                if follower.goal:
                    follower.hold(CANCELLED)

        self._network.to_driver(cancel)

    def send_zero_torque(self) -> None:
        self._driver.command(EFFORT, [0.0] * self._driver.arm.dof)

    def find_other_arm(self, description: str) -> str:
        return ""

    def identified(self) -> bool:
        return True

    async def software_version(self) -> tuple[int, int] | None:
        return None

    async def tcp_axes(self) -> Array | None:
        return self._driver.robot.tcp_pose()[:3, :3]

    def listens(self, controller: str) -> bool:
        return controller == POSITION or controller in self._followers

    def send_goal(self, controller: str, goal: TrajectoryGoal) -> None:
        self._network.to_driver(partial(self._start, self._followers[controller], goal))

    def _start(self, follower: Follower, sent: TrajectoryGoal) -> None:
        joints, joint_names = sent.joints, follower.joint_names
        times = sent.lead + joints.times - joints.times[0]
        rates = [*joints.rates[:-1].tolist(), [0.0] * len(joint_names)]
        points = list(map(Waypoint, times.tolist(), joints.values.tolist(), rates))
        at_goal = np.full(len(joint_names), sent.goal_tolerance)
        goal = Goal(
            JointTrajectory(joint_names, joint_names, points),
            Tolerances(sent.path_tolerances, at_goal, GOAL_TIME),
            sent.stamp,
            partial(setattr, sent, "outcome"),
            [JointTolerance(name, sent.goal_tolerance, sent.goal_speed) for name in joint_names],
        )
        sent.accepted = _is_accepted(partial(follower.check, goal, self._driver.time))
        if sent.accepted:
            follower.start(goal)
            self._running = follower, goal, sent
        if sent.accepted and sent.withdrawn:
            follower.hold(CANCELLED)

    def give_feedback(self) -> None:
        """Tell the running goal's sender where its controller is."""
        if self._running:
            follower, goal, sent = self._running
            if follower.goal is goal and (progress := follower.progress):
                sent.on_feedback(progress.stamp, progress.elapsed, progress.desired[0])

    async def set_slider(self, fraction: float) -> bool:
        return await self._succeeds(partial(setattr, self._driver, "slider", fraction))

    def send_positions(self, q: Array) -> None:
        self._driver.command(POSITION, q.tolist())

    async def engage_torque(self) -> tuple[bool, str]:
        assert self._torque is not None
        send = self._network.members[Role.TORQUE].deliver
        return await self._ask(send, self._torque.engage) or (False, "")

    async def hold_simulation(self) -> bool:
        return False

    def resume_simulation(self) -> None:
        """Do nothing: in one process a goal arrives at once, so the clock is never held."""


def _is_accepted(request: Callable[[], None]) -> bool:
    try:
        request()
    except Refusal:
        return False
    return True
