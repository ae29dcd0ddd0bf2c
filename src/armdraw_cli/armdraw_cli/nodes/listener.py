"""Listens to an arm's driver on behalf of ``teach`` and ``doctor``. It never moves the arm."""

import math
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import rclpy
from controller_manager_msgs.srv import ListControllers, SwitchController
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String
from ur_dashboard_msgs.msg import RobotMode, SafetyMode
from ur_msgs.srv import GetRobotSoftwareVersion

from armdraw_cli.diagnosis.driver import DriverState
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core import names
from armdraw_core.state_monitor import FROZEN, StateMonitor
from armdraw_model.arrays import Array
from armdraw_ros import qos
from armdraw_ros.conversions import in_chain_order, seconds
from armdraw_ros.intruders import DISCOVERY_TIME, arm_endpoints, find_intruder, state_publishers
from armdraw_ros.robot_topics import mode_name
from armdraw_schemes.driver.driver_port import Listed, keeping_targets
from armdraw_schemes.driver.robot_view import NO_DRIVER, STATES_FROZEN, readings_jitter
from armdraw_schemes.nodes.driver_link import version_in
from armdraw_schemes.nodes.manager_link import listed_in, switch_request

LATCHED_TIME = 1.0
"""How long a topic that may be silent is given to speak, s."""

RESEND_TIME = 1.0
"""A server that has yet to discover a new client drops its answer, so ask again this often, s."""


class Listener:
    """A node that runs only while one of its methods waits.

    ``patience`` is how long the driver may take to answer, s. ``death`` names a node of our own
    that has ended, and how. With ``steady``, readings that repeat exactly are not frozen ones.
    """

    def __init__(
        self,
        joint_names: Sequence[str],
        patience: float,
        death: Callable[[], tuple[str, str] | None] = lambda: None,
        steady: bool = False,
    ) -> None:
        self._monitor, self._steady = StateMonitor(may_stand=False), steady
        self._joint_names, self._patience, self._death = joint_names, patience, death
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = node = rclpy.create_node(f"listener_{os.getpid()}", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(node)
        self._states: list[tuple[float, list[float]]] = []
        self._heard: dict[str, Any] = {}
        self._service_clients: dict[str, Any] = {}
        node.create_subscription(JointState, names.JOINT_STATES, self._hear_state, qos.NEWEST)
        self._keep(String, names.ROBOT_DESCRIPTION, qos.LATCHED)

    def close(self) -> None:
        """Leave the graph."""
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def description(self, timeout: float) -> str:
        """Wait for the arm to appear, for at most ``timeout``, s, and return its URDF."""
        if not self._until(lambda: self._states and self._heard, timeout):
            missing = names.ROBOT_DESCRIPTION if self._states else names.JOINT_STATES
            raise Refusal(f"Nothing publishes this arm's /{missing}. {NO_DRIVER}")
        return str(self._heard[names.ROBOT_DESCRIPTION].data)

    def watch(self, duration: float) -> Array:
        """Return the joint angles (n, dof), rad, over the next ``duration``, s of robot time."""
        self._next_state()  # It may have waited in the queue since before the call.
        start, q = self._next_state()
        stamp, seen = start, [q]
        while abs(stamp - start) < duration:
            stamp, q = self._next_state()
            seen.append(q)
        if self._frozen:
            raise Refusal(STATES_FROZEN)
        if self.node.count_services(f"/{names.SWITCH_CONTROLLER}") > 1:
            raise Refusal("There are two arms in this ROS domain. Stop one of them.")
        return np.array(seen)

    @property
    def _frozen(self) -> bool:
        description = self._heard.get(names.ROBOT_DESCRIPTION, String()).data
        return self._monitor.frozen and readings_jitter(description, self._steady)

    def switch(self, on: Sequence[str] = (), off: Sequence[str] = ()) -> bool:
        """Activate some controllers, and deactivate others."""
        request = switch_request(on, off, strict=False)
        answer = self._call(SwitchController, names.SWITCH_CONTROLLER, request)
        return bool(answer and answer.ok)

    def release(self) -> list[str]:
        """Deactivate every controller that keeps a target for the joints, and name them.

        The scheme's ``Controllers.release`` also reloads the controllers that it used. These
        belong to somebody else, so they stay loaded and configured.
        """
        if stale := keeping_targets(self._controllers()):
            self.switch(off=stale)
            if keeping_targets(self._controllers()):
                raise Refusal(
                    f"{stale[0]} could not be deactivated, and would pull a jogged arm back at "
                    "Play. Restart the driver with activate_joint_controller:=false."
                )
        return stale

    def software(self) -> tuple[int, int] | None:
        """Ask for the major and minor version of the robot's software, if the driver tells it."""
        if not self.node.count_services(f"/{names.SOFTWARE_VERSION}"):
            return None
        kind = GetRobotSoftwareVersion
        return version_in(self._call(kind, names.SOFTWARE_VERSION, kind.Request()))

    def _controllers(self) -> dict[str, Listed]:
        answer = self._call(ListControllers, names.LIST_CONTROLLERS, ListControllers.Request())
        return listed_in(answer, self._joint_names) or {}

    def jog_plant(self, q: Array) -> None:
        """Put the simulated arm at ``q``, rad, by a parameter that no robot has."""
        if intruder := find_intruder(self.node):
            raise RunFailure(intruder)
        jog = Parameter("jog", value=",".join(map(repr, q.tolist()))).to_parameter_msg()
        request = SetParameters.Request(parameters=[jog])
        answer = self._call(SetParameters, f"/{names.PLANT}/set_parameters", request)
        if answer is None or not answer.results[0].successful:
            reason = answer.results[0].reason if answer else "It does not answer."
            raise RunFailure(f"The plant could not be jogged. {reason}")
        while np.abs(self._next_state()[1] - q).max() > 0.01:
            pass  # A state from before the jog.

    def survey(self) -> DriverState | None:
        """Return what the driver says of itself, or None if there is none."""
        self._keep(RobotMode, names.ROBOT_MODE, qos.LATCHED)
        self._keep(SafetyMode, names.SAFETY_MODE, qos.LATCHED)
        self._keep(Bool, names.PROGRAM_RUNNING, qos.LATCHED)
        self._keep(Float64, names.SPEED_SCALING, qos.NEWEST)
        if not self._until(lambda: any(arm_endpoints(self.node).values()), DISCOVERY_TIME):
            return None
        heard = self._heard
        self._until(lambda: len(self._states) > 1 and names.ROBOT_DESCRIPTION in heard)
        listed, first = self._controllers(), self._states[-1:]
        self._until(lambda: not first or self._states[-1][0] > first[0][0] + FROZEN, LATCHED_TIME)
        self._until(lambda: len(heard) == 5, LATCHED_TIME)
        told: dict[str, Any] = {
            topic: message.data if hasattr(message, "data") else mode_name(message)
            for topic, message in heard.items()
        }
        return DriverState(
            joint_states=len(self._states) > 1,
            managers=self.node.count_services(f"/{names.SWITCH_CONTROLLER}"),
            simulated=names.PLANT in state_publishers(self.node),
            description=told.get(names.ROBOT_DESCRIPTION, ""),
            controllers=listed or None,
            program_running=told.get(names.PROGRAM_RUNNING),
            robot_mode=told.get(names.ROBOT_MODE),
            safety_mode=told.get(names.SAFETY_MODE),
            speed_percent=told.get(names.SPEED_SCALING),
            frozen=self._frozen,
            holding=tuple(keeping_targets(listed)),
            software=self.software(),
        )

    def _keep(self, kind: Any, topic: str, profile: Any) -> None:
        self.node.create_subscription(kind, topic, partial(self._heard.__setitem__, topic), profile)

    def _hear_state(self, state: JointState) -> None:
        q, stamp = in_chain_order(state, self._joint_names), seconds(state.header.stamp)
        readings = (state.position, state.velocity, state.effort)
        if q is not None and math.isfinite(sum(q)) and self._monitor.hear(stamp, readings):
            self._states = [*self._states[-1:], (stamp, q)]

    def _next_state(self) -> tuple[float, list[float]]:
        before = self._states[-1:]
        if not self._until(lambda: self._states[-1:] != before):
            raise Refusal(
                "The arm's joint states stopped coming. Check the driver and its network."
            )
        return self._states[-1]

    def _call(self, kind: Any, service: str, request: Any) -> Any:
        if service not in self._service_clients:
            self._service_clients[service] = self.node.create_client(kind, service)
        client = self._service_clients[service]
        if not self._until(client.service_is_ready):
            return None
        for _ in range(math.ceil(self._patience / RESEND_TIME)):
            answer = client.call_async(request)
            if self._until(answer.done, RESEND_TIME):
                return answer.result()
        return None

    def _until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (timeout or self._patience)
        while not condition():
            if death := self._death():
                raise RunFailure(death[1])
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(0.02)
        return True
