"""The torque node: a plugin behind a trajectory action, through forward_effort_controller.

It commands only from the scheme's request until the scheme's motion ends. The scheme switches the
controllers, and the watchdog switches them back if either node fails.
"""

import gc
import math
import time

import numpy as np
from armdraw_interfaces.msg import Heartbeat
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray, String
from std_srvs.srv import Trigger

from armdraw_controllers.effort_loop import EffortLoop
from armdraw_controllers.following import Follower
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_controllers.nodes.torque_names import ENGAGE, TORQUE_CONTROLLER, TORQUE_HEARTBEAT
from armdraw_controllers.nodes.trajectory_server import TrajectoryServer
from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal
from armdraw_ros import names, qos
from armdraw_ros.cell_source import configured_cell
from armdraw_ros.conversions import floats, in_chain_order, seconds
from armdraw_ros.node import GraphNode, SchemeMonitor, patience, run_node
from armdraw_ros.state_monitor import StateMonitor

BRAKING_TIME = 1.0
"""How long the node goes on braking after a motion, in case the hand-back is late, s."""


class TorqueNode(GraphNode):
    """Parameters: the cell's, controller, gains, hardware_torque, target and fast."""

    def __init__(self) -> None:
        super().__init__(TORQUE_CONTROLLER)
        if not self.setting("hardware_torque", False):
            raise Refusal("Torque control needs an explicit opt-in. Set hardware_torque to true.")
        cell = configured_cell(self)
        self._law = HardwareLaw(cell, self.setting("controller", ""), self.setting("gains", ""))
        real = self.setting("target", "robot") == "robot"
        self._lockstep = self.setting("fast", False) and not real
        self._scheme_patience = patience(self)
        self._state_patience = self._law.limits.longest_gap_s if real else patience(self)
        self._loop: EffortLoop | None = None
        self._engaged = self._alarmed = False
        self._needed_at = -math.inf
        self._states = StateMonitor(may_stand=self._lockstep)
        self._stamp, self._scaling, self._q = 0.0, 1.0, cell.arm.home
        self._scheme = SchemeMonitor(self)
        self._follower = Follower(cell.arm.joint_names, self._law.period)
        TrajectoryServer(self, TORQUE_CONTROLLER, self._follower, lambda: self._stamp)
        effort = names.commands_topic(names.FORWARD_EFFORT_CONTROLLER)
        self._commands = self.create_publisher(Float64MultiArray, effort, qos.NEWEST)
        self._heartbeat = self.create_publisher(Heartbeat, TORQUE_HEARTBEAT, qos.NEWEST)
        self._alarm = self.create_publisher(String, names.ALARM, qos.EVERY)
        self._estimates = self.create_publisher(Float64MultiArray, names.ESTIMATES, 10)
        self.create_subscription(JointState, names.JOINT_STATES, self._hear_state, qos.NEWEST)
        self.create_subscription(Float64, names.SPEED_SCALING, self._hear_scaling, qos.NEWEST)
        self.create_service(Trigger, ENGAGE, self._engage)
        gc.freeze()  # Or a full collection would stall the loop for tens of milliseconds.

    @property
    def _needed(self) -> bool:
        """Whether a scheme is moving the arm, which it does only on a checked and armed plan."""
        moving = self._scheme.last.state == Heartbeat.MOVING
        return moving and self._scheme.silence <= self._scheme_patience

    @property
    def _blind(self) -> bool:
        return self._states.silence > self._state_patience

    def can_exit(self) -> bool:
        return self._scheme.gone

    def close(self) -> None:
        self._let_go()
        self._heartbeat.publish(Heartbeat(state=Heartbeat.GONE))

    def tick(self) -> None:
        loop, now = self._loop, time.monotonic()
        if self._needed:
            self._needed_at = now
        elif loop:
            loop.stop("The motion is over.")
            self._alarmed = True
        if loop and self._engaged and self._blind:
            loop.stop("The torque node's joint states stopped coming. Check the robot's network.")
            self._send(np.zeros_like(self._q))
            self._raise_alarm(loop)
        if now - self._needed_at > BRAKING_TIME:
            self._let_go()
        commanding = self._engaged and not self._alarmed
        self._heartbeat.publish(Heartbeat(state=Heartbeat.MOVING if commanding else Heartbeat.IDLE))
        if loop and self._engaged and loop.estimates is not None:
            self._estimates.publish(Float64MultiArray(data=floats(loop.estimates)))

    def _engage(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        """Run the loop dry until its rate is known, and only then let its commands out."""
        listeners = self.get_subscriptions_info_by_topic(TORQUE_HEARTBEAT)
        watched = any(listener.node_name == "watchdog" for listener in listeners)
        connected = self._heartbeat.get_subscription_count() and (
            self._commands.get_subscription_count()
        )
        if not (self._needed and watched and connected and self._states.silence < math.inf):
            return response
        if self._engaged and self._alarmed:
            self._let_go()  # Of the last motion.
        try:
            if self._loop is None or self._alarmed:
                needed_rate = self._law.needed_rate(self._q)
                needed = None if self._lockstep else needed_rate
                self._loop, self._alarmed = EffortLoop(self._law, self._follower, needed), False
            elif self._loop.fault:
                raise Refusal(self._loop.fault)
            elif self._loop.rate is not None:
                self._engaged = self._follower.active = response.success = True
                self._heartbeat.publish(Heartbeat(state=Heartbeat.MOVING))
                response.message = f"The loop runs at {self._loop.rate:.0f} Hz."
        except Refusal as refusal:
            response.message = str(refusal)
        return response

    def _hear_state(self, state: JointState) -> None:
        joint_names, stamp = self._follower.joint_names, seconds(state.header.stamp)
        q, v = (in_chain_order(state, joint_names, field) for field in ("position", "velocity"))
        if q is None or v is None or not math.isfinite(sum(q) + sum(v)):
            return
        if not self._states.hear(stamp):
            return
        self._stamp, self._q = stamp, np.array(q)
        if self._loop:
            torque = self._loop.command(stamp, self._q, np.array(v), self._scaling)
            if self._engaged:
                self._send(torque)
                self._raise_alarm(self._loop)

    def _hear_scaling(self, percent: Float64) -> None:
        if percent.data >= 0:
            self._scaling = min(percent.data / 100, 1.0)

    def _send(self, torque: Array) -> None:
        self._commands.publish(Float64MultiArray(data=floats(torque)))

    def _raise_alarm(self, loop: EffortLoop) -> None:
        if loop.fault and not self._alarmed:
            self._alarmed = True
            self._alarm.publish(String(data=loop.fault))

    def _let_go(self) -> None:
        if self._engaged:
            self._send(np.zeros_like(self._q))
        self._loop, self._engaged, self._follower.active = None, False, False


def main() -> None:
    """Run the node."""
    run_node(TorqueNode)


if __name__ == "__main__":
    main()
